import pandas as pd
import pytest
from langgraph.checkpoint.memory import InMemorySaver

from carre.agent import create_assist_agent
from carre.engine import Ledger


class Chat:
    """An assistant with a ledger, and what came of the last thing that was typed."""

    def __init__(self, advisor, customers, model=None, **options):
        self.ledger = Ledger("sqlite://")
        self.agent = create_assist_agent(
            advisor, customers, model, self.ledger, InMemorySaver(), **options
        )
        self.config = {"configurable": {"thread_id": "1", "staff": "agent-12"}}
        self._seen, self.calls, self.call = 0, [], {}

    def __call__(self, *texts):
        for text in texts:
            state = self.agent.invoke({"messages": text}, self.config)
            new, self._seen = state["messages"][self._seen :], len(state["messages"])
            self.calls = [(c["name"], c["args"]) for m in new for c in getattr(m, "tool_calls", ())]
            self.call = state["call"]
        return new[-1].text

    @property
    def pending(self):
        return [
            [each["customer_id"], each["action"], each["outcome"]] for each in self.call["pending"]
        ]

    @property
    def written(self):
        rows = self.ledger.export().query("stands")
        return rows[["customer_id", "action", "outcome"]].fillna("").to_numpy().tolist()


@pytest.fixture
def chat_with():
    return Chat


@pytest.fixture
def book(customers, record):
    calm = {"Contract": "One year", "tenure": 70, "MonthlyCharges": 30, "InternetService": "DSL"}
    return pd.concat(
        [customers, pd.DataFrame([record, record | calm | {"customerID": "7001-CALMS"}])]
    )


@pytest.fixture
def chat(advisor, book):
    return Chat(advisor, book)
