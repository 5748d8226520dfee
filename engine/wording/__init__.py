"""The words for staff and for customers."""
