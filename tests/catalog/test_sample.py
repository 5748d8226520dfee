import pandas as pd

from carre.catalog import sample_customers


def test_a_seed_fixes_the_customers():
    pd.testing.assert_frame_equal(sample_customers(50, seed=3), sample_customers(50, seed=3))
    assert not sample_customers(50, seed=3).equals(sample_customers(50, seed=4))


def test_every_customer_is_labelled_synthetic(training):
    assert training["customerID"].is_unique
    assert training["customerID"].str.startswith("SYNTHETIC-").all()


def test_no_customer_is_impossible(training):
    offline = training["InternetService"] == "No"
    assert (offline == (training["TechSupport"] == "No internet service")).all()
    no_phone = training["PhoneService"] == "No"
    assert (no_phone == (training["MultipleLines"] == "No phone service")).all()
    assert not (offline & no_phone).any()
    assert ((training["tenure"] == 0) == training["TotalCharges"].isna()).all()


def test_the_sample_resembles_the_real_table(telco):
    sample = sample_customers(20_000)
    assert list(sample.columns) == list(telco.columns)
    for column in ["Contract", "InternetService", "PaymentMethod", "TechSupport"]:
        real, made = ((t["Churn"] == "Yes").groupby(t[column]).mean() for t in (telco, sample))
        assert (real - made).abs().max() < 0.09
        real, made = (t.groupby(column)["MonthlyCharges"].mean() for t in (telco, sample))
        assert (real - made).abs().max() < 8
