import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carre.catalog import Playbook
from carre.engine import FactChecker

# The customer: two months in, $95.50 a month, month-to-month, electronic check, fiber, two lines,
# both streaming services, and no other add-on.
CONTRACT, DISCOUNT, SUPPORT = "A_CONTRACT_24M", "A_PRICE_DISCOUNT", "A_TECH_SUPPORT"
FIGURES = {"risk": 0.8, "risk_drop": 0.12}


@pytest.fixture(scope="module")
def checker(playbook):
    return FactChecker(playbook)


@pytest.mark.parametrize(
    ("action", "text"),
    [
        (CONTRACT, "She is month-to-month, so offer a two-year contract."),
        (CONTRACT, "On a 24-month term she would be less likely to leave."),
        (CONTRACT, "He isn't on a one-year or two-year contract and can cancel at any time."),
        (CONTRACT, "She has no fixed term. No discount comes with it, and nothing is guaranteed."),
        (CONTRACT, "If he refuses, turn to automatic payments."),
        (SUPPORT, "She has fiber and TV but no backup, security or tech support."),
        (SUPPORT, "Online security is missing, and device protection isn't on the plan."),
        (SUPPORT, "With tech support added, she would have someone to call. Feel free to ask."),
        (SUPPORT, "TechSupport: No. StreamingTV: Yes. Contract: Month-to-month."),
        (DISCOUNT, "She pays about $95, nearly a hundred dollars, well over $80 a month."),
        (DISCOUNT, "Eight percent off saves $7.64 a month, or about $92 a year."),
        (DISCOUNT, "The discount would bring the bill to just under $88 for 12 months."),
        (DISCOUNT, "In her first year, a couple of months in, she has paid $191 in total."),
        (DISCOUNT, "Her risk of leaving is 80%, and the offer could lower it to 68%."),
        (DISCOUNT, "The offer could lead to a 12 percentage point reduction in churn risk."),
        (DISCOUNT, "Her risk would be 68% with the offer, compared to 80% without it."),
        (DISCOUNT, "Her chance of staying could rise from 20% to 32%."),
        (DISCOUNT, "She is at high risk, and only 20% likely to stay."),
        (DISCOUNT, "The 8% discount should cut her risk by 12 points, from 80% to about 68%."),
        (DISCOUNT, "With the discount, her churn risk would be 68%, a 15% reduction."),
        (DISCOUNT, "She pays about $1,150 a year, and has an 80% chance of leaving."),
    ],
)
def test_a_true_text_passes(checker, record, action, text):
    verdict = checker.check(text, customer=record, action=action, figures=FIGURES)
    assert verdict.problems == []
    assert verdict.claims > 0


@pytest.mark.parametrize(
    ("action", "text", "problem"),
    [
        (CONTRACT, "She is already on a two-year contract.", "contract is Month-to-month"),
        (CONTRACT, "Her annual plan is ending.", "contract is Month-to-month"),
        (CONTRACT, "Offer a one-year contract.", "the offer is only a two-year contract"),
        (CONTRACT, "Offer a three-year contract.", "three year"),
        (CONTRACT, "Add tech support too.", "the offer is only"),
        (CONTRACT, "Signing would lower her bill.", "is a price cut"),
        (CONTRACT, "Throw in a new router.", "is a benefit"),
        (CONTRACT, "The first month is free.", "is a benefit"),
        (CONTRACT, "Once she signs she will never leave.", "promises an outcome"),
        (CONTRACT, "Her risk is 55%.", "55 %"),
        (CONTRACT, "As a senior she values stability.", "protected"),
        (SUPPORT, "Tech support is already included.", "tech support is No"),
        (SUPPORT, "She has neither backup nor streaming TV.", "streaming TV is Yes"),
        (SUPPORT, "He mails a check for his DSL.", "payment method is Electronic check"),
        (SUPPORT, "She has been with us for two years.", "tenure is 2 months"),
        (SUPPORT, "She has made 14 complaints.", "14"),
        (DISCOUNT, "She pays $87.86 a month.", "monthly charge is $95.50"),
        (DISCOUNT, "Her bill is over $100.", "monthly charge is $95.50"),
        (DISCOUNT, "Offer 12% off.", "12 %"),
        (DISCOUNT, "Offer 8% off for two years.", "two years"),
        (DISCOUNT, "Cut her bill in half.", "half"),
        (DISCOUNT, "With the offer, her risk would be 12%.", "80% now, and 68% with the offer"),
        (DISCOUNT, "It would increase her churn risk by 12 points.", "12 points"),
        (DISCOUNT, "She is 80% likely to stay.", "80 %"),
        (DISCOUNT, "Offer 8% off, which cuts her risk by 80%.", "80 %"),
        (DISCOUNT, "Offer 8% off, which cuts her risk to 12%.", "12 %"),
        (DISCOUNT, "Offer 8% off, which raises her risk from 68% to 80%.", "68 %"),
        (DISCOUNT, "Her risk of leaving is only 68%.", "68 %"),
        (DISCOUNT, "She is at low risk of leaving.", "the risk is 80%"),
        (DISCOUNT, "She pays $95.50 a year.", "monthly charge is $95.50"),
        (DISCOUNT, "She pays $95.50 per week.", "monthly charge is $95.50"),
        ("NONE", "Offer a discount.", "no offer is being made"),
    ],
)
def test_a_falsehood_is_named(checker, record, action, text, problem):
    verdict = checker.check(text, customer=record, action=action, figures=FIGURES)
    assert not verdict.ok
    assert problem in " ".join(verdict.problems)


@pytest.mark.parametrize("text", ["She has online backup.", "She has no online backup."])
def test_a_blank_supports_no_claim(checker, record, text):
    verdict = checker.check(text, customer=record | {"OnlineBackup": ""}, action=CONTRACT)
    assert "online backup is not known" in verdict.problems[0]


def test_an_ineligible_offer_cannot_be_put_forward(checker, record):
    cheap = record | {"MonthlyCharges": 40}
    assert not checker.check("Offer 8% off.", customer=cheap, action=DISCOUNT).ok


@pytest.mark.parametrize("which", ["advisor", "paper_advisor"])
def test_carres_own_words_pass(request, which, customers):
    advisor = request.getfixturevalue(which)
    checker = FactChecker(advisor.playbook)
    for record in customers.head(150).to_dict("records"):
        best = advisor.advise(record, candidates="all")
        for one in [best, *(advisor.advise(record, action=o.action) for o in best.offers)]:
            figures = {"risk": one.risk, "risk_drop": one.offer.risk_drop if one.offer else 0}
            for text in filter(None, [one.explanation, one.script]):
                verdict = checker.check(text, customer=record, action=one.action, figures=figures)
                assert verdict.problems == [], text


GYM = {
    "name": "gym",
    "id": "id",
    "target": {"column": "quit", "left": "1", "stayed": "0"},
    "policy": {"score": "risk_drop"},
    "columns": [
        {"name": "Tier", "type": "category", "levels": ["Bronze", "Gold"]},
        {"name": "PoolAccess", "type": "category", "levels": ["No", "Yes"]},
        {"name": "Effort", "type": "category", "levels": ["Low", "High"]},
        {"name": "visits", "type": "number", "unit": "visit"},
        {"name": "fee", "type": "number", "unit": "€"},
        {"name": "years", "type": "number", "unit": "year"},
    ],
    "actions": [
        {
            "id": "PT",
            "family": "a",
            "label": "a free coaching hour",
            "assumed_effect": 0.1,
            "cost": 1,
        },
        {"id": "CALL", "family": "b", "label": "a catch-up chat", "assumed_effect": 0.1, "cost": 1},
    ],
    "reasons": [{"id": "OTHER"}],
}


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        ("A bronze member of three years, with four visits and no pool access.", True),
        ("She pays €30 with low effort, and the risk is high. Offer a free coaching hour.", True),
        ("She is a gold member.", False),
        ("She has pool access.", False),
        ("Her effort is high.", False),
        ("She made nine visits.", False),
        ("She pays 45 euros.", False),
        ("She joined six months ago.", False),
        ("Offer a catch-up chat.", False),
    ],
)
def test_any_playbook_can_be_checked_without_phrases(text, ok):
    member = {
        "Tier": "Bronze",
        "PoolAccess": "No",
        "Effort": "Low",
        "visits": 4,
        "fee": 30,
        "years": 3,
    }
    assert (
        FactChecker(Playbook.model_validate(GYM)).check(text, customer=member, action="PT").ok == ok
    )


WORDS = (
    "a no not one two and half year years month first $ % 80 1,000.5 of to or , . ; : ( is has "
    "contract tech support fiber short away over just hundred her 's would if - ² ٣ anniversary"
).split()


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join) | st.text(max_size=60))
def test_any_text_gets_a_verdict(checker, customers, text):
    verdict = checker.check(text, customer=customers.iloc[0].to_dict(), action=CONTRACT)
    assert verdict.claims >= len(verdict.problems)


def test_a_huge_text_fails_unread(checker, record):
    assert "over 4,000" in checker.check("no " * 10**6, customer=record).problems[0]
