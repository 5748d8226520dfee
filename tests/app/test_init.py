from pathlib import Path

import jsonschema
import numpy as np
import pandas as pd
import pytest
import yaml
from businesses import small_playbook

from carre.catalog import Playbook, PlaybookError
from carre.catalog.loading import playbook_file
from carre.engine import Advisor, read_table


@pytest.fixture
def export():
    rng, rows = np.random.default_rng(0), 800
    visits, plan = rng.poisson(6, rows), rng.choice(["None", "Basic", "Plus: {gold} #1"], rows)
    left = rng.logistic(size=rows) < 1.5 - 0.6 * visits + 1.5 * (plan == "None")
    return pd.DataFrame(
        {
            "Row": range(1, rows + 1),
            "Member No": [f"{n:06}" for n in rng.permutation(rows)],
            "Surname": [f"name{chr(97 + n % 26)}" for n in range(rows)],
            "E-mail": [f"m{n}@example.com" for n in range(rows)],
            "Sexo": rng.choice([*"MF"], rows),
            "CustomerAge": rng.integers(18, 80, rows),
            "AccountAge": rng.integers(0, 80, rows),
            "Country": "PT",
            "Joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
            "Visits": visits,
            "Plan": plan,
            "App": rng.choice(["Y", "yes", "N", "no", "n/a"], rows),
            "Fee": rng.uniform(10, 60, rows).round(2),
            "Survey": np.where(left & (rng.random(rows) < 0.3), "moved", None),
            "Refund": np.where(left, rng.uniform(1, 9, rows).round(), 0),
            "Next bill": np.where(left, np.nan, rng.uniform(10, 60, rows).round(2)),
            "Model": (left + rng.normal(0, 0.1, rows)).round(3),
            "Status": np.where(left, "Cancelled", "Member"),
        }
    )


@pytest.fixture
def drafted(carre):
    def draft(frame, *options, target="Status", status=0):
        Path("mine.yaml").unlink(missing_ok=True)
        frame.to_csv("export.csv", index=False)
        ran = carre(
            "init", "export.csv", "--target", target, "-o", "mine.yaml", *options, status=status
        )
        return ran.err if status else Playbook.load("mine.yaml")

    return draft


def test_a_draft_sorts_the_columns_and_says_why(drafted, export):
    playbook = drafted(export)
    assert (playbook.id, playbook.target.left) == ("Member No", ("Cancelled",))
    assert [*playbook.inputs] == ["AccountAge", "Visits", "Plan", "App", "Fee"]
    assert [each.name for each in playbook.columns if each.protected] == ["Sexo", "CustomerAge"]
    assert playbook.column("Plan").levels == ("Basic", "None", "Plus: {gold} #1")
    assert len(playbook.column("App").levels) == 2
    assert playbook.reasons[0].when[0].column == "Visits"
    text = Path("mine.yaml").read_text()
    for why in [
        "'Row': it is an identifier",
        "'E-mail': it names a person",
        "'Country': it has only one value",
        "'Joined': it is a date",
        "'Survey': it gives the answer away: it is filled only for those who left",
        "'Refund': it gives the answer away",
        "'Next bill': it gives the answer away",
        "'Model': it gives the answer away",
    ]:
        assert why in text


def test_three_commands_give_a_ranking_with_no_money_and_no_script(drafted, export, carre):
    drafted(export.drop(columns=["Row", "Member No"]))
    fitted = carre("fit", "export.csv", "--playbook", "mine.yaml", "-o", "advisor", "--json").json
    assert (fitted["model"], fitted["columns"][0]) == ("additive", "AccountAge")
    assert fitted["roc_auc"] > 0.8
    assert [each["group"] for each in fitted["groups"]][:2] == ["F", "M"]
    assert "Offer rates by protected group" in Path("advisor/report.html").read_text()

    summary = carre("prescribe", "export.csv", "--advisor", "advisor", "-o", "out.csv")
    table = pd.read_csv("out.csv")
    assert table["row"].tolist() == [*range(1, 801)]
    table = table[table["held_back"].isna()]
    assert table.sort_values("risk")["score"].is_monotonic_increasing
    options = [
        table["row"][table["risk"].idxmax()],
        "--advisor",
        "advisor",
        "--customers",
        "export.csv",
    ]
    shown = carre("show", *options, "--json").json
    assert (shown["customer_id"], shown["script"]) == (str(options[0]), None)
    assert (shown["action"], shown["offers"][0]["cost"]) == ("RETENTION_CALL", None)
    assert "net value" not in (summary.out + carre("show", *options).out).lower()

    export.assign(Fee=export["Fee"] * 100).drop(columns="Row").to_csv("cents.csv", index=False)
    said = carre("prescribe", "cents.csv", "--advisor", "advisor", "-o", "out.csv").err
    assert "Far from the training data: Fee" in said


@pytest.mark.parametrize(
    ("header", "left", "stayed", "is_clear"),
    [
        ("Churned", "1", "0", True),
        ("IsActive", "False", "True", True),
        ("Retained", "N", "Y", True),
        ("Flag", "Attrited", "Existing", True),
        ("Flag", "Churn", "No churn", True),
        ("Flag", "not renewed", "renewed", True),
        ("Churn (Yes/No)", "Yes", "No", True),
        ("LeaveOrNot", "1", "0", True),
        ("not_churned", "0", "1", True),
        ("Gekündigt", "ja", "nein", True),
        ("Churn?", "True.", "False.", True),
        ("Churn (0=left)", "0", "1", False),
        ("renewal_declined", "1", "0", False),
        ("AutoRenewOff", "1", "0", False),
        ("current_status", "1", "0", False),
        ("Flag", "On Leave", "Active", False),
        ("Flag", "1", "0", False),
        ("Churn", "B", "A", False),
        ("Churn", "2", "1", False),
    ],
)
def test_leaving_is_read_from_words_and_never_from_order(
    drafted, export, header, left, stayed, is_clear
):
    frame = export[["Visits"]].assign(
        **{header: np.where(export["Status"] == "Member", stayed, left)}
    )
    if not is_clear:
        assert "--positive" in drafted(frame, target=header, status=2)
    options = [] if is_clear else ["--positive", left.lower()]
    assert drafted(frame, *options, target=header).target.left == (left,)


def test_noisy_leaks_and_odd_columns(drafted, export):
    rng, left, rows = np.random.default_rng(1), export["Status"] == "Cancelled", len(export)

    def among(leavers, stayers):
        return rng.random(rows) < np.where(left, leavers, stayers)

    aside = {
        "account_state": np.where(among(0.8, 0.03), "Closed", "Open"),
        "is_active": among(0.15, 0.9),
        "final_bill": np.where(among(0.9, 0.03), rng.random(rows), np.nan),
        "mrr": np.where(among(1, 0.15), 0, rng.integers(5, 50, rows)),
        "fee_type": np.where(among(0.2, 0), "early", "standard"),
        "last_invoice_id": rng.permutation(rows),
        "Telefon": rng.integers(10**9, 10**10, rows),
        "signup": rng.choice(["2024-11", "2024-12"], rows),
        "since": 20240100 + rng.integers(1, 29, rows),
    }
    kept = {
        "Member #": rng.permutation(rows) * 77,
        "data": rng.choice(["5", "10", "50", "Unlimited"], rows, p=[0.3, 0.3, 0.32, 0.08]),
        "usage": [f"{x:.1f}%" for x in rng.uniform(0, 99, rows)],
        "term": [f"{x} months" for x in rng.integers(2, 80, rows)],
        "region": rng.choice(["NA", "EU", "APAC"], rows),
        "age_of_car": rng.integers(0, 9, rows),
        "independent_agent": among(0.5, 0.5),
    }
    private = {"driver_age": rng.integers(18, 80, rows), "Title": rng.choice(["Mr", "Mrs"], rows)}
    playbook = drafted(export[["Status"]].assign(**aside, **kept, **private))
    assert [playbook.id, *playbook.inputs] == [*kept]
    assert [each.name for each in playbook.columns if each.protected] == [*private]
    assert playbook.column("region").levels == ("APAC", "EU", "NA")
    assert [playbook.column(name).unit for name in ("usage", "term")] == ["%", "month"]
    assert Advisor.fit(read_table("export.csv", playbook), playbook).training.skipped == 0


def test_a_doubled_file_keeps_its_id(drafted, export):
    assert drafted(pd.concat([export] * 2)).id == "Member No"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda x: x.head(15), "at least 10 rows"),
        (lambda x: x.assign(Status="Member"), "holds only 'Member'"),
        (lambda x: x.rename(columns={"Status": "Statu"}), "Did you mean 'Statu'"),
        (lambda x: x.rename(columns={"Fee": "visits"}), "more than once"),
        (lambda x: x[["Status", "Sexo", "Country"]], "No column is left"),
        (lambda x: x.join(pd.DataFrame(np.zeros((len(x), 600))).add_prefix("c")), "limit is 500"),
    ],
)
def test_a_file_that_cannot_be_drafted_from_is_refused(drafted, export, change, said):
    assert said in drafted(change(export), status=2)
    assert not Path("mine.yaml").exists()


def test_init_never_overwrites(drafted, export, carre):
    drafted(export)
    again = carre("init", "export.csv", "--target", "Status", "-o", "mine.yaml", status=2)
    assert "may hold your edits" in again.err


def test_the_schema_passes_real_playbooks_and_catches_a_slip(drafted, export, carre):
    drafted(export)
    schema = carre("playbook", "schema").json
    for name in ["telco", "telco-paper", "attrition", "mine.yaml"]:
        declared = yaml.safe_load(playbook_file(name).read_text())
        jsonschema.validate(declared, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(declared | {"colums": []}, schema)


def test_a_playbook_past_a_limit_is_refused():
    def category(name, levels):
        return {"name": name, "type": "category", "levels": [*range(levels)]}

    for columns, said in [
        ([category("c", 1_001)], "limit of 1,000"),
        ([category(f"c{n}", 900) for n in range(6)], "limit is 5,000"),
        ([category(f"c{n}", 1) for n in range(501)], "limit of 500"),
        ([category("c" * 5_000_000, 1)], "too large"),
    ]:
        with pytest.raises(PlaybookError, match=said):
            small_playbook(*columns)


@pytest.mark.parametrize(
    ("name", "target", "leaks", "boosting"),
    [
        ("bank_Churn_Modelling.csv", "Exited", ["RowNumber", "Surname"], 0.80),
        ("card_BankChurners.csv", "Attrition_Flag", ["Naive"], 0.99),
        ("ecommerce.xlsx", "Churn", [], 0.97),
        ("Telco_customer_churn.xlsx", "Churn Label", ["Churn"], 0.85),
    ],
)
def test_public_exports(public_data, carre, name, target, leaks, boosting):
    from sklearn.metrics import roc_auc_score

    if not (path := public_data / "own" / name).exists():
        pytest.skip(f"{name} is not under CARRE_DATA")
    carre("init", path, "--target", target, "-o", "mine.yaml")
    playbook = Playbook.load("mine.yaml")
    assert not [each for each in playbook.inputs if each.startswith(tuple(leaks))]
    frame = read_table(path, playbook).sample(frac=1, random_state=0)
    held = Advisor.fit(frame[1_500:], playbook).prescribe(frame[:1_500])
    assert held["problem"].isna().all()
    assert roc_auc_score(held["already_left"].astype(bool), held["risk"]) > boosting - 0.03
