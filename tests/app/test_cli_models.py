import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from provider import Says

from carre.catalog import sample_customers
from carre.engine import prescribe_table

pytestmark = pytest.mark.usefixtures("files")

PRESCRIBE = ["prescribe", "customers.csv", "--advisor", "advisor", "-o", "out.csv"]


def truthful(prompt):
    return Says(f"They pay {re.search(r'monthly charge: (.*)', prompt)[1]} a month.", stall=0.02)


@pytest.fixture
def few(customers, advisor):
    """Write 40 customers, and give how many of them get an offer."""
    customers.head(40).to_csv("customers.csv", index=False)
    return (prescribe_table(advisor, customers.head(40))["action"] != "NONE").sum()


def test_a_batch_is_concurrent_counted_and_cached(carre, provider, few, customers):
    provider.says(truthful)
    ran = carre(*PRESCRIBE, *provider.options, "--concurrency", 3)
    assert 1 < provider.busiest <= 3
    assert f"{2 * few} calls, {few * 200:,} tokens in" in ran.err
    table = pd.read_csv("out.csv").assign(charge=customers["MonthlyCharges"])
    offered = table[table["action"] != "NONE"]
    assert [*offered["explanation"]] == [f"They pay ${x:.2f} a month." for x in offered["charge"]]
    assert set(offered["wording"]) == {"model"}

    first = Path("out.csv").read_bytes()
    carre(*PRESCRIBE, *provider.options)
    assert (len(provider.requests), Path("out.csv").read_bytes()) == (few, first)


def test_a_spent_quota_keeps_the_prescriptions_and_resumes(carre, provider, few):
    provider.says(*[truthful] * 5, Says(status=429, code="insufficient_quota"))
    assert "Run the command again" in carre(*PRESCRIBE, *provider.options, "--concurrency", 1).err
    assert (pd.read_csv("out.csv")["wording"] == "replaced").sum() == few - 5
    provider.says(truthful)
    carre(*PRESCRIBE, *provider.options)
    assert len(provider.requests) == few + 1


def test_a_wrong_key_stops_the_batch(carre, provider):
    provider.says(Says(status=401))
    assert "refused the key" in carre(*PRESCRIBE, *provider.options, status=2).err
    # Eight were under way, and each thread may take one more before the refusal is noted.
    assert len(provider.requests) <= 16
    assert not Path("out.csv").exists()


def test_many_calls_need_a_yes(carre, provider):
    sample_customers(3_000).to_csv("customers.csv", index=False)
    assert "Pass --yes" in carre(*PRESCRIBE, *provider.options, status=2).err
    assert provider.requests == []


@pytest.mark.parametrize("trace", [False, True])
def test_traces_are_sent_only_when_asked_for(provider, record, trace):
    pd.DataFrame([record]).to_csv("customers.csv", index=False)
    provider.says("Offer 8% off.")
    tracing = {
        "LANGSMITH_TRACING": "true",
        "LANGSMITH_API_KEY": "k",
        "LANGSMITH_ENDPOINT": provider.url,
    }
    show = ["show", "0042-ABCDE", "--advisor", "advisor", "--customers", "customers.csv"]
    command = [
        sys.executable,
        "-m",
        "carre.app.cli",
        *show,
        *provider.options,
        *["--trace"] * trace,
    ]
    ran = subprocess.run(
        command, env=os.environ | tracing, capture_output=True, text=True, check=True
    )
    assert "Worded by the model, and checked" in ran.stdout
    assert any("runs" in path for path in provider.paths) == trace
