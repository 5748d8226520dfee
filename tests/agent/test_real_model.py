import pytest

from carre.agent import ModelClient, create_model, create_prescription_chain

pytestmark = [pytest.mark.real, pytest.mark.downloads]


def test_a_real_model_too_small_to_verify_changes_nothing(smollm, advisor, customers):
    name, url = smollm
    client = ModelClient(create_model(name, base_url=url, timeout=240, max_tokens=60))
    chain = create_prescription_chain(advisor, client, reason_by="llm")
    record = customers.loc[advisor.prescribe(customers)["score"].idxmax()].to_dict()
    worded, plain = chain.invoke(record), advisor.advise(record)
    kept = {"reason", "offers", "script", "explanation"}
    assert worded.model_dump(include=kept) == plain.model_dump(include=kept)
    assert worded.wording == "replaced"
    assert worded.model_reason.error is None
    assert client.usage.output_tokens > 0
