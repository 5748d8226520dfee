"""Setting up a chat model, and calling it so that a failure is slight and has a name."""
