from pathlib import Path

import pytest


@pytest.fixture
def tables(training, employees):
    training.head(500).to_csv("telco.csv", index=False)
    employees.head(400).to_csv("staff.csv", index=False)
    return ["--data", "telco.csv", "--data", "staff.csv"]


def test_the_models_suite_covers_baselines_ablations_and_the_pool(carre, tables):
    run = carre("eval", "models", *tables, "--seeds", 2, "--trials", 1, "--json").json
    means = run["telco"]["mean"]
    assert {"XGBoost", "random forest", "plain network", "without dropout"} < {*means}
    assert means["logistic regression"]["shap_fidelity"] == pytest.approx(1)
    assert all(each["roc_auc"] > 0.65 for each in means.values())
    assert [*run["attrition"]["by_seed"]["XGBoost"]] == ["42", "123"]
    assert 0 <= run["pooled"]["paired_tests"]["without the domain indicator"]["roc_auc"]["p"] <= 1
    assert Path(f"home/runs/{run['id']}/report.html").read_text().count("<img") == 12


def test_the_recourse_suite_finds_the_exact_search_cheapest(carre, tables):
    run = carre("eval", "recourse", *tables[:2], "--customers", 4, "--json").json
    logistic, network = (run[f"telco, {kind}"] for kind in ("logistic", "network"))
    assert logistic["default"]["scikit-learn scan"]["exact_saves"] == pytest.approx(0, abs=1e-3)
    for setting in ["lower", "default", "higher"]:
        assert network[setting]["exact"]["validity"] == 1
        assert network[setting]["gradient, K = 3"]["exact_saves"] >= -1e-9
        assert logistic[setting]["DiCE"]["validity"] > 0.5


def test_the_models_suite_falls_when_the_labels_are_shuffled(carre, training):
    rows = training.head(600)
    rows.assign(Churn=rows["Churn"].sample(frac=1, random_state=0).to_numpy()).to_csv(
        "t.csv", index=False
    )
    run = carre("eval", "models", "--data", "t.csv", "--seeds", 1, "--trials", 1, "--json").json
    assert run["telco"]["mean"]["logistic regression"]["roc_auc"] < 0.65


def test_the_recourse_suite_falls_when_a_search_changes_nothing(carre, tables, monkeypatch):
    monkeypatch.setattr("carre.evals.cfxai.recourse.scan", lambda *given: [{}] * len(given[-1]))
    run = carre("eval", "recourse", *tables[:2], "--customers", 2, "--json").json
    assert run["telco, logistic"]["default"]["scikit-learn scan"]["validity"] == 0
