"""Spending a budget: who gets which offer, with a control group, and what was learned from it."""
