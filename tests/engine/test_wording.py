import re

import pytest

from carre.catalog.spelling import percent
from carre.engine import Advisor


@pytest.mark.parametrize(
    ("changes", "reason", "conditions"),
    [
        (
            {"MonthlyCharges": 80},
            "PRICE_SENSITIVE",
            ["MonthlyCharges is at least 80 ($80.00)", "Contract is Month-to-month"],
        ),
        (
            {"MonthlyCharges": 79.99, "tenure": 6},
            "CONTRACT_RISK",
            ["Contract is Month-to-month", "tenure is at most 6 (6 months)"],
        ),
        ({"Contract": "One year"}, "PAYMENT_FRICTION", ["PaymentMethod is Electronic check"]),
        (
            {"Contract": "One year", "PaymentMethod": "Mailed check"},
            "SUPPORT_DEFICIT",
            [
                "InternetService is not No (Fiber optic)",
                "TechSupport is No",
                "OnlineSecurity is No",
            ],
        ),
        (
            {"Contract": "One year", "PaymentMethod": "Mailed check", "TechSupport": "Yes"},
            "LOW_ENGAGEMENT",
            ["tenure is at most 3 (2 months)"],
        ),
    ],
)
def test_the_first_rule_that_holds_gives_the_reason(advisor, record, changes, reason, conditions):
    prescription = advisor.advise(record | changes)
    assert (prescription.reason, prescription.conditions) == (reason, conditions)


def test_an_explanation_quotes_the_customer_and_the_kind_of_evidence(advisor, record):
    prescription = advisor.advise(record)
    before, after = percent(prescription.risk), percent(prescription.risk * 0.85)
    assert prescription.explanation == (
        "This customer pays $95.50 a month and is on a month-to-month contract, a pattern that "
        "suggests price sensitivity. Offer 8% off the monthly bill for 12 months: the playbook "
        f"assumes a fall in their risk of leaving from {before} to {after}."
    )
    assert "from $95.50 down to $87.86" in prescription.script


def test_an_offer_that_misses_the_reason_says_so(advisor, record):
    explanation = advisor.advise(record, declined=["A_PRICE_DISCOUNT"]).explanation
    assert "That does not address the size of the bill" in explanation
    assert "8%" not in explanation.replace("78%", "").replace("88%", "")


def test_every_explanation_is_honest_about_its_offer(advisor, training, playbook):
    table = advisor.prescribe(training)
    for reason, action, text in table[["reason", "action", "explanation"]].to_numpy():
        assert len(re.findall(r"\.(?: |$)", text)) in {2, 3}
        assert not re.search(r"nan|None|[{}_]", text)
        offered = action != "NONE"
        assert ("Offer " in text) == offered
        misses = (
            offered and playbook.action(action).family not in playbook.reason(reason).answered_by
        )
        assert ("does not address" in text) == (misses and reason != "OTHER")


def test_no_script_speaks_of_risk(advisor, customers):
    scripts = {advisor.advise(record).script for record in customers.to_dict("records")} - {None}
    assert len(scripts) > 4
    assert not any(re.search("risk|churn|score|leav", script) for script in scripts)


def test_a_playbook_with_no_words_of_its_own_still_explains(edited, training, record):
    def strip(data):
        data["noun"] = "member"
        for part in data["columns"] + data["reasons"]:
            for key in ("says", "label", "concern"):
                part.pop(key, None)

    explanation = Advisor.fit(training, edited(strip)).advise(record).explanation
    assert explanation.startswith(
        "This member has MonthlyCharges of $95.50 and has Contract “Month-to-month”, a pattern "
        "that suggests price sensitive."
    )
