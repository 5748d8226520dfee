import pytest


@pytest.fixture
def files(advisor, customers):
    """A saved advisor in `advisor`, and customers in `customers.csv`."""
    advisor.save("advisor")
    customers.to_csv("customers.csv", index=False)
