"""Set CARRE_TEST_MODEL to a `provider:name`, and that provider's key, to run this."""

import os

import pytest

from carre.agent import create_prescription_chain

MODEL, ENVIRONMENT = os.environ.get("CARRE_TEST_MODEL"), dict(os.environ)
pytestmark = [pytest.mark.skipif(not MODEL, reason="set CARRE_TEST_MODEL"), pytest.mark.downloads]


def test_the_chain_and_a_call(advisor, book, record, chat_with, monkeypatch):
    for name, value in ENVIRONMENT.items():
        if name.endswith("_API_KEY"):
            monkeypatch.setenv(name, value)
    worded = create_prescription_chain(advisor, MODEL).invoke(record)
    assert worded.wording in {"model", "repaired"}, worded.wording_note
    chat = chat_with(advisor, book, MODEL, patience=60)
    assert chat("0042-ABCDE quiere darse de baja", "aceptó el descuento").endswith(
        "Read by the model."
    )
    assert chat.pending == [["0042-ABCDE", "A_PRICE_DISCOUNT", "accepted"]]
