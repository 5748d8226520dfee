import json
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from carre.app.web import create_app
from carre.engine import Ledger
from carre.tools import RetentionToolkit

pytestmark = pytest.mark.downloads

ID = "0042-ABCDE"


@pytest.fixture
def desk(advisor, record, ledger_url):
    def start(**options):
        toolkit = RetentionToolkit(
            advisor=advisor, customers={ID: record}, ledger=Ledger(ledger_url)
        )
        app = create_app(toolkit, "t", **options)
        client = TestClient(app, base_url="http://localhost", headers={"Authorization": "Bearer t"})
        return lambda path, **body: client.post(f"/api/{path}", json=body).json()

    return start


def work(post):
    post("chat", message=f"{ID} wants to cancel, the bill is too high")
    post("call", customer_id=ID, concern="HARDSHIP")
    said = post("chat", message="she took autopay, card 4111 1111 1111 1234, mail a.b@mail.org")
    post("call/discard", proposals=said["pending"])
    post("chat", message="no answer")
    post("chat", message="confirm")
    return post("chat/thumbs-down", turn=post("chat", message="why")["turn"] or "none")


def test_marked_turns_become_cases_once_and_masked(desk, carre, ledger_url):
    work(desk(keep_text=True))
    command = ["eval", "cases", "-o", "cases.jsonl", "--ledger", ledger_url]
    carre(*command)
    text = Path("cases.jsonl").read_text()
    concern, discarded, thumbed = map(json.loads, text.splitlines())
    assert concern["turns"][0]["concern"] == discarded["call"]["concern"] == "HARDSHIP"
    assert discarded["turns"][0]["user"].endswith("0000 0000 0000 0000, mail name@example.com")
    assert (discarded["turns"][0]["writes"], thumbed["turns"][0]["user"]) == ([], "why")
    assert [each["split"] for each in (concern, discarded, thumbed)] == ["dev", "dev", "heldout"]
    Path("cases.jsonl").write_text(text.replace("why", "edited"))
    assert "No new turn" in carre(*command).err
    assert "edited" in Path("cases.jsonl").read_text()
    Path("cases.jsonl").write_text("id,name\n")
    assert "not a file of chat cases" in carre(*command, status=2).err


def test_nothing_typed_is_kept_unless_the_operator_asks(desk, ledger_url):
    assert "--keep-text" in work(desk())["detail"]
    ledger = Ledger(ledger_url)
    with ledger.engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT count(*) FROM carre_turns").scalar() == 0
