"""What each offer would do for each customer, and which one to make."""
