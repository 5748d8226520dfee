import json
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from provider import Says

from carre.catalog import Playbook
from carre.evals.suites.splits import Study

# Two cases for each of five reasons. The sample's test split has no LOW_ENGAGEMENT customer here.
SMALL = ["eval", "reasons", "--data", "data.csv", "--per-reason", 2, "--k", "all", "--json"]


@pytest.fixture(autouse=True)
def data(training, advisor):
    training[advisor.prescribe(training)["reason"] != "LOW_ENGAGEMENT"].to_csv(
        "data.csv", index=False
    )


@pytest.fixture
def obedient(oracle):
    return lambda prompt: f"Reason: {oracle(prompt)}\nPlan: NONE"


def test_the_dev_split_is_the_papers_and_heldout_shares_nobody(telco):
    study = Study.of(telco, Playbook.load("telco-paper"))
    dev, heldout, thirty = study.cases("dev"), study.cases("heldout"), study.cases("dev", 5)
    counts = pd.Series([case.group for case in dev]).value_counts()
    assert (len(dev), counts["LOW_ENGAGEMENT"], counts.max(), len(thirty)) == (136, 11, 25, 30)
    assert {case.id for case in thirty} < {case.id for case in dev} <= {*study.test["customerID"]}
    assert {case.group for case in heldout} == set(counts.index)
    assert not {case.id for case in dev} & {case.id for case in heldout}


def test_every_metric_by_hand(carre, provider, oracle):
    answers = {
        "PRICE_SENSITIVE": "Reason: PRICE_SENSITIVE\nPlan: A_PRICE_DISCOUNT",
        "CONTRACT_RISK": "Reason: PRICE_SENSITIVE\nPlan: A_FREE_PHONE",
        "PAYMENT_FRICTION": "I would rather not say.",
        "SUPPORT_DEFICIT": "Reason: SUPPORT_DEFICIT\nPlan: NONE",
        "OTHER": Says(status=400),
    }
    provider.says(lambda prompt: answers[oracle(prompt)])
    found = carre(*SMALL, *provider.options).json
    assert (found["n"], found["errors"], found["scored"], found["agreement"]) == (10, 2, 8, 0.5)
    assert found["agreement_interval"] == pytest.approx([0.2152, 0.7848], abs=1e-4)
    assert found["macro_f1"] == pytest.approx((2 / 3 + 0 + 0 + 1) / 4)
    assert found["violation_rate"] == 0.5
    assert found["violations"] == {"plan outside the retrieved set": 2, "malformed reply": 2}
    assert found["confusion"]["CONTRACT_RISK"]["PRICE_SENSITIVE"] == 2
    assert found["confusion"]["PAYMENT_FRICTION"]["(no label)"] == 2
    assert found["by_reason"]["OTHER"] == {"n": 0, "agreement": None, "interval": None, "f1": None}
    assert (found["usage"]["input_tokens"], found["usage"]["output_tokens"]) == (800, 80)


def test_a_run_is_saved_with_all_that_made_it(carre, provider, obedient, monkeypatch):
    monkeypatch.setenv("CARRE_API_KEY", "local-secret")
    provider.says(obedient)
    found = carre(*SMALL, *provider.options).json
    text = Path(f"home/runs/{found['id']}/run.json").read_text()
    saved = json.loads(text)
    assert len(saved["settings"]["prompt"]["hash"]) == len(saved["data"]) == 12
    assert saved["settings"]["model"]["temperature"] == 0
    [exchange] = saved["records"][0]["exchanges"]
    assert "Step 1" in exchange["request"]
    assert exchange["reply"].startswith("Reason:")
    assert exchange["seconds"] > 0
    assert "local-secret" not in text


def test_a_rerun_sends_nothing_and_an_edit_sends_everything(carre, provider, obedient):
    provider.says(obedient)
    Path("mine.txt").write_text(carre("eval", "prompt", "v3").out)
    for prompt, sent in [("v3", 10), ("v3", 10), ("mine.txt", 10), ("v2", 20)]:
        assert carre(*SMALL, *provider.options, "--prompt", prompt).json["agreement"] == 1
        assert len(provider.requests) == sent


def test_a_killed_run_resumes_without_repeating_a_reply(carre, provider, obedient):
    provider.says(*[obedient] * 4, Says(stall=60), obedient)
    arguments = [*map(str, SMALL), *provider.options, "--concurrency", "1"]
    with subprocess.Popen([sys.executable, "-m", "carre.app.cli", *arguments]) as process:
        while len(provider.requests) < 5 and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    found = carre(*arguments).json
    assert (found["agreement"], found["usage"]["cached"], len(provider.requests)) == (1, 4, 11)


def test_a_spent_quota_leaves_cases_unscored_until_the_next_run(carre, provider, obedient):
    provider.says(*[obedient] * 3, Says(status=429, code="insufficient_quota"), obedient)
    gated = [*SMALL, *provider.options, "--concurrency", 1, "--fail-under", 0.9]
    first = carre(*gated, status=1).json
    assert (first["agreement"], first["errors"]) == (1, 7)
    assert (carre(*gated).json["errors"], len(provider.requests)) == (0, 11)


def test_a_low_score_fails_the_gate_and_a_wrong_key_stops_the_run(carre, provider):
    provider.says("Reason: OTHER\nPlan: NONE")
    assert (
        "agreement is 0.2" in carre(*SMALL, *provider.options, "--fail-under", 0.21, status=1).err
    )
    provider.says(Says(status=401))
    assert "refused the key" in carre(*SMALL, *provider.options, "--no-cache", status=2).err


@pytest.mark.downloads
def test_one_command_runs_every_prompt_model_and_depth(carre, provider, obedient):
    provider.says(obedient)
    more = ["--prompt", "v2", "--prompt", "v3", "--model", "groq:other", "--k", 3]
    runs = carre(*SMALL, *provider.options, *more).json["runs"]
    settings = [run["settings"] for run in runs]
    assert len({(s["prompt"]["name"], s["model"]["name"], s["k"]) for s in settings}) == 8
    assert {prompt.count("Action: ") for prompt in provider.prompts} == {3, 6}


def test_compare_pairs_the_cases(carre, provider, oracle):
    def labeller(right):
        return lambda p: f"Reason: {oracle(p) if oracle(p) in right else 'X'}\nPlan: NONE"

    provider.says(labeller({"OTHER"}))
    carre(*SMALL, *provider.options, "--prompt", "v2", "--name", "old")
    provider.says(labeller({"PRICE_SENSITIVE", "CONTRACT_RISK", "PAYMENT_FRICTION"}))
    carre(*SMALL, *provider.options)
    found = carre("eval", "compare", "old", "latest", "--json").json
    assert (found["n"], len(found["fixed"]), len(found["broken"])) == (10, 6, 2)
    assert found["difference"] == pytest.approx(0.4)
    assert found["interval"][0] <= 0 < 0.4 < found["interval"][1]
    assert found["p_value"] == pytest.approx(2 * (1 + 8 + 28) / 256)
    assert (found["verdict"], found["differs_in"]) == ("no clear difference", ["prompt"])
    assert found["by_group"]["OTHER"] == {"fixed": 0, "broken": 2}
    assert "No clear difference: +40.0%" in carre("eval", "compare", "previous", "latest").out

    carre(*SMALL, *provider.options, "--split", "heldout")
    assert "cannot be paired" in carre("eval", "compare", "old", "latest", status=2).err
    assert "no run 'new'" in carre("eval", "compare", "old", "new", status=2).err
    assert carre("eval", "list").out.count("reasons") == 3


@pytest.mark.parametrize("given", [["three.csv"], ["--data", "three.csv"]])
def test_a_few_customers_are_scored_with_your_advisor(
    carre, provider, obedient, advisor, customers, given
):
    advisor.save("advisor")
    customers.head(3).drop(columns="Churn", errors="ignore").to_csv("three.csv", index=False)
    provider.says(obedient)
    command = ["eval", "reasons", *given, "--advisor", "advisor", "--k", "all", "--json"]
    found = carre(*command, *provider.options).json
    assert (found["n"], found["agreement"]) == (3, 1)
    assert found["usage"]["per_case"]["input_tokens"] == 100
