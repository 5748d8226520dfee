import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from carre.catalog import CarreError
from carre.engine import summarise


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("Contract", "trial"),
        ("Contract", 3),
        ("tenure", "soon"),
        ("tenure", -1),
        ("tenure", 5000),
        ("MonthlyCharges", np.inf),
        ("TotalCharges", "1.2.3"),
        ("TotalCharges", "12 34"),
    ],
)
def test_a_bad_value_stops_its_own_row_only(advisor, record, column, value):
    frame = pd.DataFrame([record, record | {column: value}, record])
    table = advisor.prescribe(frame)
    assert table["problem"].notna().tolist() == [False, True, False]
    bad = table.iloc[1]
    assert bad["action"] == "NONE"
    assert bad[["risk", "reason", "score", "explanation"]].isna().all()
    assert f"{column} is '{value}'" in bad["problem"]
    assert advisor.advise(record | {column: value}).problem == bad["problem"]
    assert np.isnan(advisor.risk(frame)).tolist() == [False, True, False]
    assert advisor.drivers(frame).isna().all(axis=1).tolist() == [False, True, False]
    assert len(advisor.simulate(frame)) == 12


def test_an_unknown_level_lists_the_known_ones(advisor, record):
    assert advisor.advise(record | {"Contract": "trial", "tenure": "x"}).problem == (
        "tenure is 'x', not a number of at least 0 and at most 1200; "
        "Contract is 'trial', not one of: Month-to-month, One year, Two year"
    )


@pytest.mark.parametrize(
    "respelt",
    [
        {"Contract": " MONTH-TO-MONTH\N{NO-BREAK SPACE}", "PaymentMethod": "electronic  check"},
        {"TechSupport": False, "PhoneService": "y", "StreamingTV": 1.0, "MultipleLines": "TRUE"},
        {"MonthlyCharges": "$95.50", "tenure": "2.0", "TotalCharges": " 1.91e2 "},
        {"MonthlyCharges": "95,5 €", "tenure": np.int8(2), "TotalCharges": "191"},
    ],
)
def test_spelling_never_changes_a_result(advisor, record, respelt):
    assert advisor.advise(record | respelt) == advisor.advise(record)
    table = advisor.prescribe(pd.DataFrame([record, record | respelt]))
    assert table.iloc[0].equals(table.iloc[1])


@given(st.integers(0, 10**9), st.sampled_from([",.", ".,", " ,", "'.", ("", "."), ("", ",")]))
def test_a_number_reads_the_same_in_any_convention(paper_advisor, customers, cents, marks):
    written = f"{cents / 100:,.2f}".translate({ord(","): marks[0], ord("."): marks[1]})
    frame = customers.iloc[[0, 0]].assign(TotalCharges=[cents / 100, written])
    drivers = paper_advisor.drivers(frame)["TotalCharges"]
    assert drivers.iloc[0] == drivers.iloc[1]


def test_a_comma_that_could_be_either_is_not_guessed(advisor, customers):
    table = advisor.prescribe(customers.head(3).assign(TotalCharges=["29,85", "1,234", "1.234"]))
    assert table["problem"].fillna("").tolist() == [
        "",
        "TotalCharges is '1,234', which could be 1234 or 1.234",
        "TotalCharges is '1.234', which could be 1.234 or 1234",
    ]


def test_column_types_and_headers_never_change_a_result(advisor, customers):
    expected = advisor.prescribe(customers).iloc[:, 1:]
    for retyped in [
        customers.astype(object),
        customers.astype("category"),
        customers.astype("str"),
        customers.convert_dtypes(dtype_backend="pyarrow"),
        customers.rename(columns=lambda name: f" {name.upper()} "),
    ]:
        pd.testing.assert_frame_equal(advisor.prescribe(retyped).iloc[:, 1:], expected)


def test_a_value_beyond_the_training_range_is_fine(advisor, record):
    assert advisor.advise(record | {"tenure": 400, "MonthlyCharges": 900}).problem is None


def test_a_whole_number_may_be_written_as_a_float(paper_advisor, customers):
    risk = paper_advisor.risk(customers.iloc[[0, 0, 0]].assign(SeniorCitizen=[1, "1.0", 0.5]))
    assert risk[0] == risk[1]
    assert np.isnan(risk[2])


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA, "", " ", "N/A"])
def test_a_blank_meets_no_condition_and_is_never_quoted(advisor, record, blank):
    unknown = dict.fromkeys(["Contract", "PaymentMethod", "InternetService", "tenure"], blank)
    prescription = advisor.advise(record | unknown)
    assert (prescription.problem, prescription.reason) == (None, "OTHER")
    assert {offer.action for offer in prescription.offers} == {
        "A_TECH_SUPPORT",
        "A_ONLINE_SECURITY",
        "A_PRICE_DISCOUNT",
    }
    assert prescription.explanation.startswith("This customer fits none of the known patterns")


def test_a_blank_is_a_problem_only_where_money_depends_on_it(advisor, paper_advisor, record):
    frame = pd.DataFrame([record | {"MonthlyCharges": None}])
    assert "MonthlyCharges is blank" in advisor.prescribe(frame)["problem"][0]
    assert 0 < paper_advisor.risk(frame)[0] < 1


def test_a_row_of_blanks_is_nobody(paper_advisor, record):
    table = paper_advisor.prescribe(pd.DataFrame([dict.fromkeys(record)]), candidates="all")
    assert table["problem"][0] == "19 of 19 values are blank"


def test_a_missing_or_repeated_column_stops_the_run(advisor, customers):
    with pytest.raises(CarreError, match="lacks the columns tenure, Contract"):
        advisor.prescribe(customers.drop(columns=["tenure", "Contract"]))
    with pytest.raises(CarreError, match="lacks the column customerID"):
        advisor.prescribe(customers.drop(columns="customerID"))
    with pytest.raises(CarreError, match="tenure more than once: 'tenure', 'Tenure'"):
        advisor.prescribe(customers.assign(Tenure=1))


def test_an_unlabelled_total_is_no_customer(advisor, record):
    total = dict.fromkeys(record) | {"tenure": 900, "MonthlyCharges": 45_000, "TotalCharges": 1e6}
    assert advisor.advise(total).problem == "12 of 15 values are blank"


def test_an_unknown_status_is_scored_but_in_no_total(advisor, customers):
    frame = customers.head(4).assign(Churn=["Churned", "Yes", "no", None])
    table = advisor.prescribe(frame)
    assert table["already_left"].tolist() == [pd.NA, True, False, False]
    assert table["risk"].notna().all()
    summary = summarise(table, advisor)
    assert (summary.current, summary.already_left, summary.status_unknown) == (2, 1, 1)
