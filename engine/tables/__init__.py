"""Tables in, tables out, and the coded form that the engine works on."""
