"""Runs the command line as `python -m carre.app.cli`."""

from . import main

main()
