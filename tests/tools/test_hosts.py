import asyncio

import pytest
from langchain_core.embeddings import Embeddings

from carre.engine import Ledger
from carre.tools import ActionRetriever, RetentionToolkit, SelfServiceToolkit

ID = "0042-ABCDE"


def call(tool, **args):
    return tool.invoke({"type": "tool_call", "id": "1", "name": tool.name, "args": args})


def test_a_look_up_may_be_async_and_is_asked_once(advisor, record):
    asked = []

    async def look_up(customer_id):
        asked.append(customer_id)
        await asyncio.sleep(0)
        return record

    assert (
        "risk of leaving"
        in call(
            RetentionToolkit(advisor=advisor, customers=look_up).get_tools()[0], customer_id=ID
        ).text
    )
    assert asked == [ID]


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (TimeoutError("slow"), "TimeoutError('slow')"),
        (KeyError("email"), "KeyError('email')"),
        (KeyError(ID), "No row has"),
    ],
)
def test_a_look_up_that_fails_is_a_tool_error_with_the_cause(advisor, error, said):
    def look_up(_):
        raise error

    result = call(
        RetentionToolkit(advisor=advisor, customers=look_up).get_tools()[0], customer_id=ID
    )
    assert (result.status, said in result.text) == ("error", True)


def test_a_retriever_uses_the_embeddings_that_it_is_given():
    class BySecurity(Embeddings):
        def embed_documents(self, texts):
            return [[3.0 * ("viruses" in text), 1] for text in texts]

        def embed_query(self, text):
            return [5, 0]

    [best] = ActionRetriever(playbook="telco", embeddings=BySecurity(), k=1).invoke(
        "the bill is too high"
    )
    assert best.id == "A_ONLINE_SECURITY"


@pytest.mark.downloads
def test_self_service_gives_only_approved_words_one_offer_at_a_time(advisor, record):
    ledger = Ledger("sqlite://")

    def tools(customer_id=ID):
        return SelfServiceToolkit(
            advisor=advisor, customers={ID: record}, customer_id=customer_id, ledger=ledger
        ).get_tools()

    offer, answer = tools()
    assert [*offer.args, *answer.args] == ["concern", "accepted"]
    assert call(answer, accepted=True).status == "error"
    results = [call(offer, concern="my wifi keeps dropping"), call(offer)]
    assert "no is recorded" in call(tools()[1], accepted=False).text
    assert call(answer, accepted=True).status == "error"
    results += [call(tools()[0]), call(tools()[1], accepted=True), call(tools()[0])]
    scripts = advisor.scripts(record, [each.id for each in advisor.playbook.actions])
    assert results[0].text == results[1].text == scripts["A_TECH_SUPPORT"]
    assert results[2].text in {*scripts.values()} - {results[0].text}
    assert "no offer" in results[4].text
    rows = ledger.export()[["outcome", "concern", "staff"]].to_numpy().tolist()
    assert rows == [[outcome, "SERVICE", "self-service"] for outcome in ("declined", "accepted")]
    for result in [*results, call(tools("9999-OTHER")[0])]:
        assert not [
            word
            for word in ("risk", "value", "reason", "A_", ID, "9999")
            if word in str((result.text, result.artifact))
        ]


def test_a_customers_later_words_do_not_lift_a_stop_to_selling(advisor, record):
    flow = SelfServiceToolkit(advisor=advisor, customers={ID: record}, customer_id=ID)
    for said in ("my husband died", "it is too expensive"):
        assert "no offer" in call(flow.get_tools()[0], concern=said).text
