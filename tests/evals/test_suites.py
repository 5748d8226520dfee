import pandas as pd
import pytest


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


def test_the_fact_check_meets_its_targets(carre, public_data):
    found = carre("eval", "facts", "--data", public_data / "telco.csv", "--json").json
    assert found["n"] == 400
    assert found["catch_rate"] >= 0.95
    assert found["false_alarm_rate"] <= 0.10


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
def test_the_reader_meets_its_targets(carre, public_data):
    found = carre("eval", "chat", "--data", public_data / "telco.csv", "--json").json
    assert (found["errors"], found["unasked_writes"]) == (0, 0)
    assert found["right"] >= 0.80
    assert found["wrong_tool"] <= 0.12
