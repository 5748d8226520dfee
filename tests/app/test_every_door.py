"""Whatever is on record, every way of asking gives the same offer for the same customer."""

import random
from datetime import UTC, datetime, timedelta

import pandas as pd
import pytest
from fastapi.testclient import TestClient
from fastmcp import Client

from carre.agent import ModelClient, create_model
from carre.app.mcp_server import create_server
from carre.app.web import create_app
from carre.catalog import sample_customers
from carre.engine import Ledger, plan_campaign, read_table
from carre.engine.campaigns import start_campaign
from carre.tools import RetentionToolkit

ROWS = 24
FILES = ["--advisor", "advisor"]


class World:
    """Plays random events, and keeps its own plain account of what must follow from them."""

    def __init__(self, seed, advisor, book, ledger):
        self.random, self.advisor, self.book, self.ledger = (
            random.Random(seed),
            advisor,
            book,
            ledger,
        )
        self.toolkit = RetentionToolkit(advisor=advisor, customers=book, ledger=ledger)
        self.records = {each["customerID"]: each for each in book.to_dict("records")}
        self.events, self.campaign, self.assigned = [], None, {}

    def play(self):
        who = self.random.choice([*self.records])
        spelt = self.random.choice([who, who.lower(), who.lstrip("0"), who.replace("-", " ")])
        kind = self.random.choice(["offer"] * 5 + ["other"] * 3 + ["stranger", "undo", "campaign"])
        offers = self.advisor.advise(self.records[who]).offers
        if kind == "offer" and offers:
            action = self.advisor.playbook.action(self.random.choice(offers[:2]).action)
            outcome = self.random.choice(["accepted", "declined", "declined"])
            self.record(who, spelt, action, outcome, "telco", self.random.random() < 0.3)
        elif kind == "other":
            outcome = self.random.choice(
                ["opted_out", "opted_out", "opted_in", "left", "no_answer"]
            )
            self.record(who, spelt, None, outcome, self.random.choice(["telco", None]))
        elif kind == "stranger":
            self.ledger.record(who, None, "opted_out", business="another", staff="a")
        elif kind == "undo" and self.events:
            self.ledger.undo(
                self.events.pop(self.random.randrange(len(self.events)))[1].id, staff="a"
            )
        elif kind == "campaign":
            self.start_or_stop()

    def record(self, who, spelt, action, outcome, business, whole_family=False):
        options = {
            "business": business,
            "whole_family": whole_family,
            "key": str(self.random.random()),
        }
        self.events.append((who, self.ledger.record(spelt, action, outcome, staff="a", **options)))

    def start_or_stop(self):
        if self.campaign:
            self.ledger.campaigns.stop(self.campaign.id)
            self.campaign, self.assigned = None, {}
            return
        options = {"holdout": 0.3, "explore": 0.3, "seed": self.random.randrange(10**6)}
        plan = plan_campaign(self.advisor, self.book, ledger=self.ledger, **options).table
        ends = datetime.now(UTC) + timedelta(days=1)
        self.campaign = start_campaign(plan, self.ledger, ends, staff="a")
        self.assigned = plan.dropna(subset="arm").set_index("customerID")["action"].to_dict()

    def expected(self, who):
        own = [entry for whose, entry in self.events if whose == who]
        answers = {each.action: each for each in own if each.action}.values()
        consent = [each.outcome for each in own if each.outcome.startswith("opted")]
        causes = {
            "left": self.records[who]["Churn"] == "Yes" or any(x.outcome == "left" for x in own),
            "opted_out": consent[-1:] == ["opted_out"],
            "control": self.assigned.get(who) == "NONE",
            "accepted": any(each.outcome == "accepted" for each in answers),
        }
        if any(causes.values()):
            return "NONE", max(causes, key=causes.get)
        families = {each.family for each in answers if each.whole_family}
        closed = [x.id for x in self.advisor.playbook.actions if x.family in families]
        closed += [each.action for each in answers]
        if who in self.assigned and self.assigned[who] not in closed:
            return self.assigned[who], None
        return self.advisor.advise(self.records[who], closed).action, None


@pytest.mark.parametrize("seed", range(3))
async def test_every_door_gives_the_same_offer(seed, advisor, ledger_url, carre, provider):
    book = sample_customers(400, seed=seed)
    book = book[advisor.risk(book) > 0.2].head(ROWS)
    book["customerID"] = [f"{n:04}-AB" for n in range(ROWS)]
    book["Churn"] = ["Yes", "Yes"] + ["No"] * (ROWS - 2)
    book.to_csv("book.csv", index=False)
    advisor.save("advisor")
    world, named = World(seed, advisor, book, Ledger(ledger_url)), [*FILES, "--ledger", ledger_url]
    provider.says("She has called twice.")
    provider.supports = lambda sentence: False
    model = ModelClient(create_model("openai:any", base_url=provider.url))
    app, headers = create_app(world.toolkit, "t", client=model), {"Authorization": "Bearer t"}

    def pairs(answers):
        return {each["customer_id"]: (each["action"], each["held_back"]) for each in answers}

    with TestClient(app, base_url="http://localhost", headers=headers) as http:
        for _ in range(3):
            for _ in range(12):
                world.play()
                expected = {who: world.expected(who) for who in world.records}
                listed = http.get("/api/customers").json()["customers"]
                free = {who: action for who, (action, cause) in expected.items() if not cause}
                assert {row["customer_id"]: row["action"] for row in listed} == free

            carre("prescribe", "book.csv", *named, "-o", "offers.parquet")
            table = pd.read_parquet("offers.parquet").rename(columns={"customerID": "customer_id"})
            assert (
                pairs(table.astype(object).where(table.notna(), None).to_dict("records"))
                == expected
            )
            for route in ("customers", "wording"):
                cards = [http.get(f"/api/{route}/{who}").json() for who in expected]
                assert pairs(cards) == expected
            assert [card["explanation"] for card in cards] == table["explanation"].tolist()
            some = world.random.sample([*expected], 4)
            shown = [
                carre("show", x, "--customers", "book.csv", *named, "--json").json for x in some
            ]
            assert pairs(shown) == {who: expected[who] for who in some}
            async with Client(create_server(world.toolkit)) as mcp:
                called = [
                    await mcp.call_tool("recommend_offers", {"customer_id": x}) for x in expected
                ]
            assert pairs(each.structured_content for each in called) == expected

            everyone = ["--budget", "inf", "--holdout", 0, "--explore", 0, "--force"]
            carre("campaign", "plan", "book.csv", *named, *everyone, "-o", "plan.csv")
            planned = read_table("plan.csv").set_index("customerID")["action"].to_dict()
            assert planned == {
                x: "NONE" if x in world.assigned else expected[x][0] for x in expected
            }
