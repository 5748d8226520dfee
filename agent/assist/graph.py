"""Builds the assist agent."""

import os
from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Checkpointer

from ...catalog import CarreError
from ...engine import Advisor
from ...engine.desk import CustomerSource
from ...engine.ledger import Ledger
from ...prompts import Prompt, load_prompt
from ...tools import RetentionToolkit
from ..guard import Guard
from ..models.client import ModelClient
from .consulting import Consultant
from .middleware import KeepCall
from .own_tools import assistant_tools

Agent = CompiledStateGraph[Any, Any, Any, Any]
Model = BaseChatModel | ModelClient | str

PATIENCE = 8.0


def create_assist_agent(
    advisor: Advisor,
    frame: CustomerSource | None = None,
    model: Model | None = None,
    ledger: Ledger | None = None,
    checkpointer: Checkpointer = None,
    *,
    customers: CustomerSource | None = None,
    verifier: Model | None = None,
    prompt: str | PathLike[str] | Prompt = "assist",
    verify_prompt: str | PathLike[str] | Prompt = "verify",
    tools: Sequence[BaseTool | Callable[..., Any]] = (),
    middleware: Sequence[AgentMiddleware[Any, Any]] = (),
    context_schema: type | None = None,
    patience: float = PATIENCE,
) -> Agent:
    """Build the agent that staff chat with during a call. Its state has the `call`.

    Args:
        advisor: Makes the decisions.
        frame: The customers: a table, or a look-up from an id to a record, which may be async.
        model: A chat model that can call tools, or `provider:name`. With None, or when it fails,
            the built-in reader reads the message.
        ledger: Where confirmed outcomes go, under the name that the run's context or its
            `configurable` gives as `staff`.
        checkpointer: Keeps each `thread_id`'s call. Without one, pass the `call` or the earlier
            messages back in with each turn.
        customers: Another name for `frame`.
        verifier: The model that judges the first one's own words. By default, itself.
        prompt: The model's instructions: a built-in name, a file, or the text itself.
        verify_prompt: The verifier's: a built-in name or a file.
        tools: Your own, for the model to call beside carre's.
        middleware: Your own. It stands between carre's and the model.
        context_schema: The type of the run's context.
        patience: The seconds that a turn may wait for models. After a longer wait the reader
            answers, until the model has been seen to be quick again.
    """
    source = frame if customers is None else customers
    if source is None or (frame is not None and customers is not None):
        raise CarreError("Give the customers once: as the second argument, or as customers=.")
    toolkit = RetentionToolkit(advisor=advisor, customers=source, ledger=ledger)
    own = {"tools": tools, "middleware": middleware, "context_schema": context_schema}
    asking = {"verifier": verifier, "patience": patience}
    prompts = {"prompt": prompt, "verify_prompt": verify_prompt}
    return agent_over(toolkit, model, checkpointer=checkpointer, **asking, **prompts, **own)


def agent_over(
    toolkit: RetentionToolkit,
    model: Model | None,
    *,
    verifier: Model | None = None,
    prompt: str | PathLike[str] | Prompt = "assist",
    verify_prompt: str | PathLike[str] | Prompt = "verify",
    tools: Sequence[BaseTool | Callable[..., Any]] = (),
    middleware: Sequence[AgentMiddleware[Any, Any]] = (),
    patience: float | None = PATIENCE,
    **graph: Any,
) -> Agent:
    """Build the agent on a toolkit that something else shares."""
    playbook, own = toolkit.desk.playbook, assistant_tools(toolkit)
    client = consultant = None
    if model is not None:
        client = ModelClient.of(model)
        guard = Guard(playbook, ModelClient.of(verifier or client), verify_prompt)
        consultant = Consultant(playbook, client, guard, patience)
    return create_agent(
        client.model if client else _NoModel(),
        [*own, *tools],
        system_prompt=_instructions(prompt, playbook.noun),
        middleware=[KeepCall(toolkit.desk, own, consultant), *middleware],
        name="assist",
        **graph,
    )


def _instructions(prompt: str | PathLike[str] | Prompt, noun: str) -> str:
    if isinstance(prompt, str) and " " in prompt and not os.path.isfile(prompt):  # noqa: PTH113
        return prompt
    messages = load_prompt(prompt, "assist").messages({"noun": noun})
    return "\n\n".join(message.text for message in messages)


class _NoModel(BaseChatModel):
    """Holds a model's place in the graph. The built-in reader answers before it would be asked."""

    @property
    def _llm_type(self) -> str:
        return "none"

    def _generate(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError
