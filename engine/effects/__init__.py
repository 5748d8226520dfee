"""What a randomized experiment shows: each arm's effect, and who responds to it."""
