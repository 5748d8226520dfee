import json
import os
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hypothesis import settings
from sklearn.model_selection import train_test_split

from carre.app.cli import main
from carre.catalog import Playbook, sample_customers
from carre.catalog.loading import playbook_file
from carre.engine import Advisor

pytest_plugins = ["browser", "businesses", "databases", "provider", "proxy", "smollm"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "downloads: may download a model on its first run")
    config.addinivalue_line("markers", "real: starts a real service; `make test-all` runs these")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("downloads"):
            item.add_marker(pytest.mark.enable_socket)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [*os.environ]:
        if name.startswith(
            (
                "OPENAI_",
                "GROQ_",
                "ANTHROPIC_",
                "LANGSMITH_",
                "LANGCHAIN_",
                "CARRE_LEDGER",
                "CARRE_TOKEN",
                "CARRE_API",
            )
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CARRE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture(scope="session")
def public_data():
    folder = os.environ.get("CARRE_DATA")
    if not folder:
        pytest.skip("set CARRE_DATA to a folder with the files of `carre data fetch`")
    return Path(__file__).parent.parent / folder


@pytest.fixture(scope="session")
def telco(public_data):
    return pd.read_csv(public_data / "telco.csv")


@pytest.fixture(scope="session")
def paper_split(telco):
    return train_test_split(telco, test_size=0.2, stratify=telco["Churn"], random_state=42)


@pytest.fixture(scope="session")
def playbook():
    return Playbook.load("telco")


@pytest.fixture(scope="session")
def training():
    return sample_customers(4_000, seed=1)


@pytest.fixture(scope="session")
def customers():
    return sample_customers(400, seed=2)


@pytest.fixture(scope="session")
def advisor(training, playbook):
    return Advisor.fit(training, playbook)


@pytest.fixture(scope="session")
def paper_advisor(training):
    return Advisor.fit(training, Playbook.load("telco-paper"))


@pytest.fixture
def record():
    """A new customer with a high bill, who is eligible for every offer."""
    add_ons = ["OnlineSecurity", "OnlineBackup", "DeviceProtection", "TechSupport"]
    return {
        "customerID": "0042-ABCDE",
        "gender": "Female",
        "SeniorCitizen": 0,
        "Partner": "No",
        "Dependents": "No",
        "tenure": 2,
        "PhoneService": "Yes",
        "MultipleLines": "Yes",
        "InternetService": "Fiber optic",
        **dict.fromkeys(add_ons, "No"),
        "StreamingTV": "Yes",
        "StreamingMovies": "Yes",
        "Contract": "Month-to-month",
        "PaperlessBilling": "Yes",
        "PaymentMethod": "Electronic check",
        "MonthlyCharges": 95.5,
        "TotalCharges": 191.0,
    }


@pytest.fixture
def edited(tmp_path):
    """Load the `telco` playbook after a function has edited its YAML data."""

    def load(edit):
        data = yaml.safe_load(playbook_file("telco").read_text())
        edit(data)
        (tmp_path / "edited.yaml").write_text(yaml.safe_dump(data))
        return Playbook.load(tmp_path / "edited.yaml")

    return load


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def carre(capsys):
    """Run a command line in this process."""

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        ran = Ran(ended.value.code, *capsys.readouterr())
        assert ran.status == status, ran.err
        return ran

    return run
