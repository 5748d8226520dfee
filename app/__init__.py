"""The ways in: the command line and its views. No decisions are made here."""
