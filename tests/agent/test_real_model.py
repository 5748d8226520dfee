import pytest

from carre.agent import ModelClient, create_model, create_prescription_chain
from carre.engine import FactChecker

pytestmark = [pytest.mark.real, pytest.mark.downloads]


def test_a_real_small_model_changes_only_words_that_pass_the_check(smollm, advisor, customers):
    name, url = smollm
    client = ModelClient(create_model(name, base_url=url, timeout=240, max_tokens=90))
    chain = create_prescription_chain(advisor, client, reason_by="llm")
    best = advisor.prescribe(customers)["score"].nlargest(3).index
    for record in customers.loc[best].to_dict("records"):
        worded, plain = chain.invoke(record), advisor.advise(record)
        assert (worded.reason, worded.offers, worded.script) == (
            plain.reason,
            plain.offers,
            plain.script,
        )
        assert (worded.wording == "replaced") == (worded.explanation == plain.explanation)
        figures = [plain.risk, plain.offer.risk_drop]
        checker = FactChecker(advisor.playbook)
        assert checker.check(
            worded.explanation, customer=record, action=plain.action, figures=figures
        ).ok
        assert worded.model_reason.error is None
    assert client.usage.failed == 0
    assert client.usage.output_tokens > 0
