import io
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
import pandas as pd
import pytest
from fastapi.testclient import TestClient

from carre.app.web import create_app
from carre.engine import Ledger
from carre.engine.desk import Calling, Desk, Proposal, Seat
from carre.engine.ledger.staff import Staff
from carre.tools import RetentionToolkit

pytestmark = pytest.mark.downloads

ID = "0042-ABCDE"
OUTCOME = {"customer_id": ID, "action": "A_TECH_SUPPORT", "outcome": "declined"}


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def ledger():
    return Ledger("sqlite://")


@pytest.fixture
def client(advisor, customers, record, ledger):
    book = pd.concat([customers, pd.DataFrame([record])])
    app = create_app(RetentionToolkit(advisor=advisor, customers=book, ledger=ledger), "shared")
    with TestClient(app, base_url="http://localhost", headers=bearer("shared")) as client:
        yield client


def test_every_route_with_data_needs_a_token(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert len(paths) == 18
    for path, methods in paths.items():
        for method in methods:
            for token in ["", "Bearer wrong"]:
                url = path.format(customer_id=ID, entry_id=1)
                assert (
                    client.request(method, url, headers={"Authorization": token}).status_code == 401
                )


def test_the_link_moves_its_token_into_a_cookie(client):
    del client.headers["Authorization"]
    assert "set-cookie" not in client.get("/?token=wrong", follow_redirects=False).headers
    cookie = client.get("/?token=shared", follow_redirects=False).headers["set-cookie"]
    assert "HttpOnly" in cookie
    assert client.get("/api/desk").json()["staff"] == "desk"


def test_a_card_is_the_prescription_and_more(client, advisor, record):
    response = client.get("/api/customers/0042-abcde")
    card = response.json()
    assert advisor.advise(record).model_dump().items() <= card.items()
    assert card["scripts"][card["action"]] == card["script"]
    assert "Female" not in response.text


@pytest.mark.parametrize(
    ("path", "options", "status", "detail"),
    [
        ("customers/nobody", {}, 404, "No row has the id"),
        ("desk", {"headers": {"Host": "evil.example"}}, 400, "host name"),
        (
            "outcomes",
            {"json": OUTCOME, "headers": {"Origin": "http://localhost:1"}},
            403,
            "other sites",
        ),
        ("chat", {"json": {"message": "x" * 200_000}}, 413, "at most"),
        ("chat", {"content": iter([b"{}"])}, 411, "Content-Length"),
        ("chat", {"json": {"message": "x" * 30_000}}, 422, "at most 20000 characters"),
        ("outcomes", {"json": OUTCOME | {"action": "GIFT"}}, 422, "Unknown action"),
        ("outcomes/99999999999999999999/undo", {"json": {}}, 422, "no outcome"),
        ("what-if", {"json": {"customer_id": ID, "changes": {"gender": "Male"}}}, 422, "protected"),
    ],
)
def test_a_bad_request_gets_a_clear_refusal(client, path, options, status, detail):
    method = "POST" if {"json", "content"} & {*options} else "GET"
    response = client.request(method, f"/api/{path}", **options)
    assert (response.status_code, detail in response.json()["detail"]) == (status, True)


def test_staff_have_their_own_names_and_conversations(client, ledger):
    staff = Staff(ledger)
    mine, yours = bearer(staff.add("a")), bearer(staff.add("b"))

    def chat(who, message):
        return client.post("/api/chat", json={"message": message}, headers=who).json()

    assert chat(mine, f"{ID} wants to cancel")["customer_id"] == ID
    assert chat(yours, "she took it")["reply"].startswith("Which customer?")
    assert len(chat(mine, "she took it")["pending"]) == 1
    assert chat(yours, "confirm")["reply"].startswith("Nothing is waiting")
    assert chat(mine, "confirm")["reply"].startswith("Recorded")
    assert [entry.staff for entry in ledger.history(ID)] == ["a"]
    staff.revoke("a")
    assert client.get("/api/desk", headers=mine).status_code == 401


def test_killing_the_server_loses_no_acknowledged_outcome(serve, ledger_url, advisor, customers):
    server, link = serve("--ledger", ledger_url)
    base, _, token = link.partition("?token=")
    offers, acknowledged = advisor.simulate(customers)[["customerID", "action"]].to_numpy(), []

    def write(offer):
        try:
            response = http.post(
                "api/outcomes", json=OUTCOME | {"customer_id": offer[0], "action": offer[1]}
            )
        except httpx.TransportError:
            return
        acknowledged.append(response.raise_for_status().json()["id"])
        if len(acknowledged) >= 60:
            server.kill()

    with httpx.Client(base_url=base, headers=bearer(token)) as http, ThreadPoolExecutor(8) as pool:
        list(pool.map(write, offers[:300]))
    assert 60 <= len(acknowledged) < 300
    assert {*acknowledged} <= {*Ledger(ledger_url).export()["id"]}


def test_the_terminal_chat_records_and_exports(carre, monkeypatch):
    own = ["--ledger", "sqlite:///practice.db"]
    monkeypatch.setattr(
        "sys.stdin",
        io.StringIO(
            "synthetic-12 wants to cancel\n\nhe accepted\nquit\nconfirm\nhe cancelled anyway\n"
        ),
    )
    ran = carre("chat", "--staff", "a", *own)
    assert "Recorded: customer SYNTHETIC-12" in ran.out
    assert "Not recorded: customer SYNTHETIC-12 left" in ran.err
    carre("ledger", "export", "-o", "out.csv", *own)
    assert pd.read_csv("out.csv")[["staff", "outcome"]].to_numpy().tolist() == [["a", "accepted"]]


def test_the_desk_benchmark_finds_no_error_or_mix_up(carre):
    timings = carre("bench", "--rows", 60, "--only", "desk", "--json").json["timings"]
    assert "50 staff at once" in timings[-1]["method"]


def test_a_busy_ledger_refuses_a_write_and_lets_reads_go_on(advisor, record, ledger_url, caplog):
    toolkit = RetentionToolkit(advisor=advisor, customers={ID: record}, ledger=Ledger(ledger_url))
    app = create_app(toolkit, "shared")
    with (
        TestClient(app, base_url="http://localhost", headers=bearer("shared")) as client,
        Ledger(ledger_url).database.writing(),
    ):
        assert client.get(f"/api/customers/{ID}").status_code == 200
        refused = client.post("/api/outcomes", json=OUTCOME)
        [recording] = (each for each in toolkit.get_tools() if each.name == "record_outcome")
        said = recording.invoke(OUTCOME)
    assert refused.status_code == 503
    assert refused.json()["detail"] == said
    assert toolkit.ledger.name not in said
    assert [toolkit.ledger.name in each.message for each in caplog.records] == [True, True]


def test_a_colleagues_acceptance_is_not_overruled_unseen(client, ledger):
    mine, yours = (bearer(Staff(ledger).add(name)) for name in "ab")
    client.post("/api/chat", json={"message": f"{ID} said no to tech support"}, headers=yours)
    accepted = client.post("/api/outcomes", json=OUTCOME | {"outcome": "accepted"}, headers=mine)
    refused = client.post("/api/outcomes", json=OUTCOME, headers=yours)
    assert (refused.status_code, refused.json()["detail"][:19]) == (409, "a has just recorded")
    for said in ("a has just recorded", "Recorded"):
        reply = client.post("/api/chat", json={"message": "confirm"}, headers=yours).json()["reply"]
        assert reply.startswith(said)
    assert [each.id for each in ledger.history(ID)] == [accepted.json()["id"], 2]


def test_the_queue_hands_each_customer_out_once(advisor, customers, ledger_url, monkeypatch):
    desks = [Desk(advisor, customers.head(30), Ledger(ledger_url)) for _ in range(2)]
    waiting = [row["customer_id"] for row in desks[0].call_list(30)[0]]
    desks[0].record(waiting[0], None, "no_answer", staff="a")
    seats = [Seat(desks[n % 2], f"staff {n}", "main") for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(lambda seat: seat.take_next("risk"), seats)) == sorted(waiting[1:9])
    last = desks[1].call_list(30)[0][-1]
    assert (last["customer_id"], bool(last["rests_until"])) == (waiting[0], True)

    monkeypatch.setattr("carre.engine.desk.team.LEASE", timedelta(0))
    assert [seat.take_next("risk") for seat in (Seat(desks[0], x, "main") for x in "yz")] == [
        waiting[9]
    ] * 2


@pytest.fixture
def staff(client, ledger):
    """Post as `a` or `b`, and give the answer."""
    tokens = {name: bearer(Staff(ledger).add(name)) for name in "ab"}
    return lambda name, path, **body: client.post(f"/api/{path}", json=body, headers=tokens[name])


def handed(staff, name, **body):
    return staff(name, "call/next", **body).json()["call"]["customer_id"]


def test_a_customer_stays_out_of_the_queue_while_a_card_or_a_proposal_is_open(staff):
    first = handed(staff, "a")
    staff("a", "call", customer_id="SYNTHETIC-1", leaving=None)
    second = handed(staff, "b")
    assert second != first
    pending = staff("b", "chat", message="never call her again").json()["pending"]
    handed(staff, "b", leaving=second)
    assert handed(staff, "a", leaving=first) != second
    assert handed(staff, "b") == first
    card = staff("a", "call", customer_id=second).json()
    assert "yet to be confirmed" in card["held_because"]
    staff("b", "call/discard", proposals=pending)
    assert staff("a", "call", customer_id=second).json()["held_by"] is None


def test_a_concern_that_stops_selling_outlasts_the_call(staff):
    bereaved = handed(staff, "a")
    staff("a", "chat", message="her husband died last week")
    staff("a", "call")
    assert handed(staff, "b") != bereaved
    call = staff("b", "call", customer_id=bereaved).json()["call"]
    assert (call["concern"], call["offer"]) == ("BEREAVEMENT", None)


@pytest.mark.parametrize("click", [{"outcome": "left"}, OUTCOME])
def test_a_proposal_meets_what_a_colleague_recorded_after_it(staff, ledger, click):
    pending = staff("a", "chat", message=f"{ID} accepted tech support").json()["pending"]
    staff("b", "call/outcomes", **click | {"customer_id": ID})
    seen = staff("a", "call", customer_id=ID).json()["call"]["seen"]
    asked = {"customer_id": ID, "seen": seen, "proposals": pending}
    assert [staff("a", "call/confirm", **asked).status_code for _ in range(2)] == [409, 200]
    assert [each.staff for each in ledger.history(ID)] == ["b", "a"]
    assert (
        f"record that customer {ID} accepted" in staff("a", "chat", message="undo").json()["reply"]
    )


def test_a_slow_turn_does_not_turn_the_call_back(advisor, customers, ledger):
    desk = Desk(advisor, customers, ledger)
    seat, calling = Seat(desk, "a", "main"), Calling(desk, "a")
    seat.change(lambda call: calling.turn_to(call, "SYNTHETIC-1"))

    def slow_turn(call):
        seat.change(lambda newer: calling.turn_to(newer, "SYNTHETIC-2"))
        return calling.propose(call, Proposal(customer_id="SYNTHETIC-1", outcome="no_answer"))

    call = seat.change_slowly(slow_turn)
    assert (call.customer_id, len(call.pending), seat.call()) == ("SYNTHETIC-2", 1, call)


def test_results_count_calls_and_not_rows(client, ledger):
    def click(customer_id, outcome, action=None):
        body = {"customer_id": customer_id, "outcome": outcome, "action": action}
        return client.post("/api/call/outcomes", json=body).json()["call"]

    client.post("/api/call", json={"customer_id": ID, "concern": "price"})
    click(ID, "declined", "A_TECH_SUPPORT")
    click(ID, "accepted", "A_PRICE_DISCOUNT")
    click("SYNTHETIC-1", "no_answer")
    client.post("/api/call/undo", json={"entry_id": click("SYNTHETIC-2", "left")["recorded"][0]})
    ledger.add([ID, "SYNTHETIC-9"], "left", staff="billing")
    found = client.get("/api/results").json()
    assert found["total"] == {
        "name": None,
        "calls": 2,
        "accepted": 1,
        "declined": 0,
        "lost": 1,
        "no_answer": 1,
    }
    assert {each["name"]: each["accepted"] for each in found["by_concern"]} == {"PRICE": 1, None: 0}
    assert {each["name"]: each["declined"] for each in found["by_offer"]} == {
        "A_TECH_SUPPORT": 1,
        "A_PRICE_DISCOUNT": 0,
    }
    assert [each["calls"] for each in found["by_week"]] == [2]
