import subprocess
import sys
from contextlib import ExitStack

import pandas as pd
import pytest


@pytest.fixture
def files(advisor, customers):
    """A saved advisor in `advisor`, and customers in `customers.csv`."""
    advisor.save("advisor")
    customers.to_csv("customers.csv", index=False)


@pytest.fixture
def serve(files, customers, record):
    """Start `carre serve` with some options, and give its process and its link."""
    hostile = record | {"customerID": "<img src=x onerror=alert(1)>/1", "tenure": 1}
    pd.concat([customers, pd.DataFrame([record, hostile])]).to_csv("customers.csv", index=False)
    command = [sys.executable, "-m", "carre.app.cli", "serve", "--port", "0"]
    command += ["--advisor", "advisor", "--customers", "customers.csv"]
    with ExitStack() as stack:

        def start(*options):
            server = subprocess.Popen([*command, *options], stdout=subprocess.PIPE, text=True)
            stack.enter_context(server)
            stack.callback(server.kill)
            return server, server.stdout.readline().strip()

        yield start
