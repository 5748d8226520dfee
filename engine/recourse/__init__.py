"""What it would take to keep a customer: the cheapest changes that bring their risk down."""
