"""Builds the assist agent."""

from typing import Any

from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from ...engine import Advisor
from ...engine.desk import CustomerSource
from ...engine.ledger import Ledger
from ...prompts import load_prompt
from ...tools import RetentionToolkit
from ..models.setup import create_model
from .middleware import KeepCall
from .own_tools import assistant_tools

Agent = CompiledStateGraph[Any, Any, Any, Any]

_MODEL_CALLS_A_TURN = 10


def create_assist_agent(
    advisor: Advisor,
    frame: CustomerSource,
    model: BaseChatModel | str | None = None,
    ledger: Ledger | None = None,
    checkpointer: Checkpointer = None,
) -> Agent:
    """Build the agent that staff chat with during a call.

    Args:
        advisor: Makes the decisions.
        frame: The customers: a table, or a look-up from an id to a record.
        model: A chat model that can call tools, or `provider:name`. Its answers are fact-checked,
            and the built-in reader steps in when it fails. With None, the reader does it all.
        ledger: Lets outcomes be recorded, under the name in `config["configurable"]["staff"]`.
        checkpointer: Keeps each `thread_id`'s conversation. Without one, pass the earlier
            messages back in with each turn.
    """
    toolkit = RetentionToolkit(advisor=advisor, customers=frame, ledger=ledger)
    return agent_over(
        toolkit, create_model(model) if isinstance(model, str) else model, checkpointer
    )


def agent_over(
    toolkit: RetentionToolkit, model: BaseChatModel | None, checkpointer: Checkpointer = None
) -> Agent:
    """Build the agent on a toolkit that something else shares."""
    tools = assistant_tools(toolkit)
    [instructions] = load_prompt("assist").messages({"noun": toolkit.desk.playbook.noun})
    return create_agent(
        model or _NoModel(),
        tools,
        system_prompt=instructions.text,
        middleware=[KeepCall(toolkit.desk, tools, has_model=model is not None)],
        checkpointer=checkpointer,
        name="assist",
    )


class _NoModel(BaseChatModel):
    """Holds a model's place in the graph. The built-in reader answers before it would be asked."""

    @property
    def _llm_type(self) -> str:
        return "none"

    def _generate(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError
