from pathlib import Path

import pytest

from carre.catalog import Playbook, PlaybookError
from carre.catalog.loading import playbook_file

TELCO = playbook_file("telco").read_text()


def load(text, encoding="utf-8"):
    Path("mine.yaml").write_text(text, encoding=encoding)
    return Playbook.load("mine.yaml")


def test_the_built_ins_differ_in_policy_and_not_in_their_rules():
    telco, paper = Playbook.load("telco"), Playbook.load("telco-paper")
    assert len(paper.inputs) == 19
    assert paper.inputs.keys() - telco.inputs.keys() == {
        "gender",
        "SeniorCitizen",
        "Partner",
        "Dependents",
    }
    assert (telco.reasons, telco.phrases) == (paper.reasons, paper.phrases)
    assert [(each.id, each.eligible, each.changes) for each in telco.actions] == [
        (each.id, each.eligible, each.changes) for each in paper.actions
    ]


def test_unquoted_yes_and_no_are_levels(playbook):
    assert load(TELCO.replace('"Yes"', "Yes").replace('"No"', "No")) == playbook


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_playbook_saved_on_windows_reads_the_same(encoding):
    text = TELCO.replace("currency: $", "currency: €").replace("\n", "\r\n")
    assert load(text, encoding).policy.currency == "€"


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("{column: tenure, at_most: 6}", "{column: tenur, at_most: 6}", "Did you mean 'tenure'?"),
        ("to: Two year}", "to: Two years}", "Did you mean 'Two year'?"),
        ("is: Electronic check}", "is: Electronic cheque}", "Did you mean 'Electronic check'?"),
        ("acceptance: 0.35", "aceptance: 0.35", "Did you mean 'acceptance'?"),
        ("acceptance: 0.35", "acceptance: 35", "less than or equal to 1"),
        ("acceptance: 0.35", "acceptance: 0,35", "should be a valid number, but it is '0,35'"),
        ("id: A_CONTRACT_24M", "id: a_contract_12m", "repeats an earlier action's id"),
        ("id: A_CONTRACT_24M", "id: None", "stands for no offer"),
        ("id: LOW_ENGAGEMENT", "id: CONTRACT_RISK  # again", "repeats an earlier reason's id"),
        ("{column: tenure, at_most: 6}", "{column: gender, is: Male}", "gender is protected"),
        ("{column: tenure, at_most: 6}", "{column: Contract, above: 6}", "Use 'is' or 'is_not'"),
        ("{column: tenure, at_most: 6}", "{column: tenure}", "Give exactly one of: is, is_not"),
        ("to: Two year}", "times: 2}", "Give its new level with 'to'"),
        ("answered_by: price", "answered_by: prices", "Did you mean 'price'?"),
        ("direction: lowers", "direction: down", "'raises' or 'lowers'"),
        ("maximum: 1200", "maximum: -1", "Swap them"),
        ("contact_cost: 2", "contact_cost: .nan", "valid number"),
        ("candidates: all", "candidates: some", "'all' or a whole number"),
        ("contact_cost: 2", "currency: EUR\n  currency: USD", "stands twice"),
        ("label: a two-year contract", "label: a: b", "put quotes around"),
        ('levels: [DSL, Fiber optic, "No"]', "levels: DSL", "Write a list here"),
    ],
)
def test_a_mistake_is_refused_with_its_line_and_fix(right, wrong, advice):
    text = TELCO.replace(right, wrong, 1)
    line = text[: text.index(wrong) + len(wrong)].count("\n") + 1
    with pytest.raises(PlaybookError) as refusal:
        load(text)
    assert f"mine.yaml, line {line}" in str(refusal.value)
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    ("right", "wrong", "advice"),
    [
        ("times: 0.92", "times: 0.9", "says 8%, but the change is 10%"),
        ("{new MonthlyCharges}", "{tenure}", "tenure may be blank"),
        ("{new MonthlyCharges}", "{gender}", "gender is protected"),
        ("{new MonthlyCharges}", "{tenure.__class__}", "Unknown column"),
        ("share: 0.08", "share: 0.2", "gives up 0.08 of MonthlyCharges"),
        ("{new MonthlyCharges}", "{new MonthlyCharges", "A brace has no partner"),
        ("id: customerID", "id: Churn", "This is the target"),
        ("    price: 50\n", "", "Add 'price'"),
        ("    family: price\n", "", "Add the key 'family'"),
        ("type: number", "type: numeric", "Did you mean 'number'?"),
        ("name: TotalCharges", "name: Churn", "Churn is the target"),
        ("    mention: [tenure, Contract]", "    when: {column: tenure, above: 3}", "id: OTHER"),
    ],
)
def test_parts_that_disagree_are_refused(right, wrong, advice):
    with pytest.raises(PlaybookError, match=r"line \d+") as refusal:
        load(TELCO.replace(right, wrong, 1))
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["", "just words", "a: &a [*a]", "a: " + "[" * 5000, "a: \0", "{[1]: 2}", "a: 1\n---\n"]
)
def test_a_file_that_is_no_playbook_is_refused(text):
    with pytest.raises(PlaybookError, match=r"mine\.yaml"):
        load(text)


def test_aliases_cannot_make_a_small_file_huge():
    layers = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 10)}]" for n in range(1, 10)]
    with pytest.raises(PlaybookError, match="500,000 values"):
        load("\n".join(["k0: &k0 x", *layers]))


def test_a_misspelt_name_gets_a_hint():
    with pytest.raises(PlaybookError, match="Did you mean 'telco-paper'"):
        Playbook.load("telco_paper")
