"""The suites: each has cases, a way to score one, and a way to sum them up."""
