"""Requests and notes, model-labelled, with placeholders for what differs between businesses."""
