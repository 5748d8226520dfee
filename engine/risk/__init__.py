"""Calibrated models of who will leave."""
