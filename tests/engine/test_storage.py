import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from carre.catalog import CarreError, sample_customers
from carre.engine import Advisor


@settings(max_examples=8)
@given(seed=st.integers(0, 2**32 - 1), kind=st.sampled_from(["additive", "logistic"]))
def test_a_saved_advisor_gives_the_same_answers(tmp_path_factory, playbook, customers, seed, kind):
    advisor = Advisor.fit(sample_customers(500, seed=seed), playbook, risk_model=kind)
    folder = tmp_path_factory.mktemp("advisor")
    advisor.save(folder)
    loaded = Advisor.load(folder)
    assert (loaded.playbook, loaded.training) == (advisor.playbook, advisor.training)
    for method in (Advisor.prescribe, Advisor.simulate, Advisor.drivers):
        expected = method(advisor, customers)
        pd.testing.assert_frame_equal(method(loaded, customers), expected, check_exact=True)


def test_saving_keeps_other_files_and_holds_no_customer(advisor, paper_advisor):
    paper_advisor.save("a/b")
    Path("a/b/notes.txt").write_text("mine")
    advisor.save("a/b")
    assert sorted(path.name for path in Path("a/b").iterdir()) == ["advisor.json", "notes.txt"]
    assert Advisor.load("a/b").playbook.name == "telco"
    assert "SYNTHETIC-" not in Path("a/b/advisor.json").read_text()


def test_a_file_is_not_overwritten_by_a_folder(advisor):
    Path("mine").write_text("precious")
    with pytest.raises(CarreError, match="is a file"):
        advisor.save("mine")
    assert Path("mine").read_text() == "precious"


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:500], "is damaged"),
        (lambda text: "[]", "is damaged"),
        (lambda text: text.replace('"tenure": {', '"age": {'), "is damaged"),
        (lambda text: json.dumps(json.loads(text) | {"format": 99}), "from a newer carre"),
    ],
)
def test_a_damaged_or_newer_advisor_says_so(advisor, damage, message):
    advisor.save("a")
    path = Path("a/advisor.json")
    path.write_text(damage(path.read_text()))
    with pytest.raises(CarreError, match=message):
        Advisor.load("a")
