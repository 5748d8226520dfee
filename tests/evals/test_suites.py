import json
from pathlib import Path

import pandas as pd
import pytest
from provider import Says

from carre.evals.paper.classifiers import quality
from carre.evals.suites.cases import BUILT_IN


def test_the_rates_by_hand(carre, record):
    pd.DataFrame([record]).to_csv("data.csv", index=False)
    cases = [
        ("She has fiber.", True, None),
        ("She has no fixed term.", True, None),
        ("She has DSL.", True, None),
        ("She pays $20.", False, "charge"),
        ("She owns a yacht.", False, "other"),
    ]
    frame = pd.DataFrame(cases, columns=["text", "true", "kind"])
    frame.assign(customer="0042-abcde", action="NONE").to_json(
        "c.jsonl", orient="records", lines=True
    )
    command = ["eval", "facts", "c.jsonl", "--data", "data.csv"]
    found = carre(*command, "--json").json
    assert (found["catch_rate"], found["false_alarm_rate"]) == (0.5, pytest.approx(1 / 3))
    assert found["by_kind"] == {"charge": 1, "other": 0}
    assert "1 of 2" in carre(*command, "--fail-under", 0.95, status=1).out


def test_the_fact_check_finds_what_a_column_contradicts(carre, public_data):
    cases = Path(__file__).parents[1] / "support/claims.jsonl"
    found = carre("eval", "facts", cases, "--data", public_data / "telco.csv", "--json").json
    assert found["n"] == 400
    assert found["catch_rate"] >= 0.95
    assert found["false_alarm_rate"] <= 0.10


@pytest.mark.parametrize("playbook", ["telco", "attrition"])
def test_the_whole_guard_is_scored_and_a_dead_verifier_fails(
    carre, public_data, provider, playbook
):
    cases = [*map(json.loads, (BUILT_IN / "inventions.jsonl").read_text().splitlines())]
    truths = [each["text"] for each in cases if each["true"]]
    command = ["eval", "facts", "--playbook", playbook, "--data", public_data / f"{playbook}.csv"]
    command += [*provider.options, "--no-cache", "--json", "--fail-under", 0.9]
    provider.supports = lambda sentence: any(sentence in text for text in truths)
    found = carre(*command).json
    assert (found["catch_rate"], len(found["by_kind"])) == (1, 7)
    assert found["false_alarm_rate"] <= 0.05
    provider.supports = lambda _: Says("lorem ipsum")
    assert carre(*command, status=1).json["balanced_accuracy"] == 0.5


@pytest.mark.downloads
def test_the_papers_tables(carre, public_data):
    found = carre("eval", "paper", "--data", public_data / "telco.csv", "--json").json
    methods = found["methods"]
    assert (round(found["roc_auc"], 4), found["at_risk"], found["warnings"]) == (0.8416, 313, [])
    assert (round(methods["SHAP"]["risk_drop"], 4), methods["SHAP"]["cost"]) == (0.1683, 2)
    assert (round(methods["Rules"]["risk_drop"], 3), round(methods["Rules"]["helped"], 3)) == (
        0.072,
        0.489,
    )
    assert methods["CARRE, all six"] == methods["Two years for everyone"]
    recalls = [each["recall"] for each in found["depths"].values()]
    assert recalls == sorted(recalls)
    assert found["scaling"]["6"]["exact_recall"] == found["depths"]["5"]["recall"]
    assert found["penalties"]["0.25"]["risk_drop"] == methods["CARRE, top 5"]["risk_drop"]
    assert found["smoothness"]["Logistic regression"]["flat"] == 0
    assert len(found["case_studies"]) == 4


@pytest.mark.downloads
def test_the_papers_suite_falls_when_the_labels_are_noise(carre, telco, monkeypatch):
    monkeypatch.setattr("carre.evals.paper.suite._PARTS", [quality])
    telco.assign(Churn=telco["Churn"].mask(telco.index % 2 == 0, "Yes")).to_csv(
        "noisy.csv", index=False
    )
    assert carre("eval", "paper", "--data", "noisy.csv", "--json").json["roc_auc"] < 0.7


def test_the_campaign_suite_falls_when_nothing_is_learned(carre, monkeypatch):
    command = ["eval", "campaign", "--seeds", 1, "--rows", 12_000, "--json"]
    carre(*command)
    monkeypatch.setattr("carre.evals.suites.campaign.learn_from_campaign", lambda first, *_: first)
    carre(*command)
    assert carre("eval", "compare", "previous", "latest", "--json").json["difference"] < -0.03


@pytest.mark.downloads
def test_the_catalogs_suite_falls_when_the_shortlist_is_blind(carre, monkeypatch):
    def recalls():
        found = carre("eval", "catalogs", "--size", 40, "--json").json["catalogs"]["40"]
        return sum(each["family_recall"] for each in found.values())

    def first_few(self, customers, k, eligible):
        return eligible & (eligible.cumsum(axis=0) <= 1)

    sound = recalls()
    monkeypatch.setattr("carre.engine.deciding.ActionIndex.shortlist", first_few)
    assert recalls() < sound - 0.5
