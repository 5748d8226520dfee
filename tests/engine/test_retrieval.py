import numpy as np
import pandas as pd
import pytest

from carre.engine.deciding import retrieval
from carre.engine.deciding.retrieval import ActionIndex

pytestmark = pytest.mark.downloads


@pytest.mark.parametrize(
    ("query", "action"),
    [
        ("the bill is too expensive", "A_PRICE_DISCOUNT"),
        ("worried about viruses and scams", "A_ONLINE_SECURITY"),
        ("keeps forgetting to pay by check", "A_PAYMENT_AUTOPAY"),
    ],
)
def test_free_text_finds_the_offer_that_answers_it(playbook, query, action):
    _, [[nearest]] = ActionIndex(playbook).search([query], 1)
    assert playbook.actions[nearest].id == action


def test_scores_are_similarities_and_a_filter_loses_nothing(playbook):
    index, query = ActionIndex(playbook), playbook.actions[0].document
    [scores], [order] = index.search([query], 10)
    assert (order[0], scores[0]) == (0, pytest.approx(1, abs=1e-5))
    assert (np.diff(scores) <= 0).all()
    _, [farthest] = index.search([query], 2, among=order[-2:])
    assert list(farthest) == list(order[-2:])


def test_each_distinct_query_is_embedded_once(paper_advisor, customers, monkeypatch):
    embedded, embed = [], retrieval.embed
    monkeypatch.setattr(retrieval, "embed", lambda t, model: embedded.extend(t) or embed(t, model))
    fresh = type(paper_advisor).fit(customers, paper_advisor.playbook)
    for _ in range(2):
        fresh.prescribe(pd.concat([customers.head(50)] * 4))
    assert 6 < len(embedded) == len(set(embedded)) <= 6 + 50


def test_a_shortlist_limits_the_offers_alike_in_a_batch_and_alone(paper_advisor, customers, record):
    assert len(paper_advisor.advise(record).offers) == 5
    some = customers.head(60)
    alone = [paper_advisor.advise(row).action for row in some.to_dict("records")]
    assert paper_advisor.prescribe(some)["action"].tolist() == alone
    narrow, wide = (paper_advisor.prescribe(some, candidates=k)["risk_drop"] for k in (1, "all"))
    assert narrow.sum() < wide.sum()
