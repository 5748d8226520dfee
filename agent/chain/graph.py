"""The chain as a graph whose shape enforces the order of its steps.

    retrieve -+-> simulate -+-> explain
              +-> reason ---+

Each step declares its input. The reason step's has no place for the chosen offer, and the
explain step waits for both of the others.
"""

from collections.abc import Callable
from os import PathLike
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel
from langchain_core.retrievers import RetrieverLike
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda, ensure_config
from langgraph.graph import START, StateGraph

from ...catalog import CarreError
from ...engine import Advisor, Prescription
from ...engine.deciding import Candidates
from ...engine.tables import Record, identify, identity_of
from ...prompts import Prompt, load_prompt
from ...tools import ActionRetriever
from ...tools.waiting import off_the_loop
from ..guard import Guard
from ..models.client import ModelClient
from .explaining import Writer
from .nodes import Nodes, ReasonInput, SimulateInput, State

_PAPERS_DEPTH = 5


class PrescriptionChain(Runnable[Record, Prescription]):
    """A Runnable from a customer's record to a `Prescription`.

    The record is cut down to its id and its declared, unprotected columns before the run starts, so
    callbacks and traces never see the rest. Offers to leave out are passed as `declined=[...]`, or
    in the config as `{"configurable": {"declined": [...]}}`.
    """

    name = "prescription_chain"

    def __init__(self, advisor: Advisor, graph: Runnable[Any, Any]) -> None:
        self.advisor, self.graph = advisor, graph

    def invoke(
        self, input: Record, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Prescription:
        """Prescribe for one customer."""
        start, state = self._start(input, config, **kwargs)

        def prescribe(_: object, run_manager: object, config: RunnableConfig) -> Prescription:
            return _finish(start, self.graph.invoke(state, config)) if state else start

        return self._call_with_config(prescribe, _shown(start, state), config)

    async def ainvoke(
        self, input: Record, config: RunnableConfig | None = None, **kwargs: Any
    ) -> Prescription:
        """Prescribe for one customer."""
        start, state = self._start(input, config, **kwargs)

        async def prescribe(_: object, run_manager: object, config: RunnableConfig) -> Prescription:
            return _finish(start, await self.graph.ainvoke(state, config)) if state else start

        return await self._acall_with_config(prescribe, _shown(start, state), config)

    def get_graph(self, config: RunnableConfig | None = None) -> Any:
        """Give the steps, for drawing."""
        return self.graph.get_graph(config)

    def _start(
        self, record: Record, config: RunnableConfig | None, *, declined: Any = None
    ) -> tuple[Prescription, SimulateInput | None]:
        """Give what is known without the graph and, if the row can be trusted, its first state."""
        try:
            profile = self.advisor.profile(record)
        except CarreError:
            return self.advisor.advise(record), None
        customer_id, has_left = identify(record, self.advisor.playbook)
        declined = declined or ensure_config(config).get("configurable", {}).get("declined") or []
        state: SimulateInput = {
            "profile": profile,
            "identity": identity_of(record, self.advisor.playbook),
            "documents": {},
            "declined": declined,
        }
        return Prescription(customer_id=customer_id, already_left=has_left), state


def _shown(start: Prescription, state: SimulateInput | None) -> Record:
    return {"customer_id": start.customer_id, **(state["profile"] if state else {})}


def _finish(start: Prescription, state: State) -> Prescription:
    known = start.model_dump(include={"customer_id", "already_left"})
    return state["prescription"].model_copy(update=known)


def create_prescription_chain(
    advisor: Advisor,
    model: BaseChatModel | ModelClient | str | None = None,
    *,
    retriever: RetrieverLike | None = None,
    candidates: Candidates | None = None,
    reason_by: Literal["rules", "llm"] = "rules",
    reason_prompt: str | PathLike[str] | Prompt = "v3",
    explain_prompt: str | PathLike[str] | Prompt = "explain",
    verifier: BaseChatModel | ModelClient | str | None = None,
    verify_prompt: str | PathLike[str] | Prompt = "verify",
) -> PrescriptionChain:
    """Build the chain. Code makes every decision, and a model only words the explanation.

    A draft goes past the guard, is repaired once if it fails, and then replaced by the built-in
    explanation, as it is when the provider fails. `Prescription.wording` says which happened.

    Args:
        advisor: Makes the decisions.
        model: Any chat model, or `provider:name`. With None, nothing leaves the machine.
        retriever: Shortlists the actions from a customer's query. A document names its action by
            its id, a metadata value or its text.
        candidates: Without a retriever, the shortlist in place of the playbook's.
        reason_by: With `"llm"`, the model also applies the reason rules, at the cost of a second
            call. Its answer is recorded, and the reason delivered is still the rules'.
        reason_prompt: A built-in name or a file.
        explain_prompt: A built-in name or a file.
        verifier: The model that judges each sentence of a draft. By default, the writer.
        verify_prompt: A built-in name or a file.

    Raises:
        ModelSetupError: From a call, if the provider refuses the key or the model's name.
    """
    if reason_by not in {"rules", "llm"} or (reason_by == "llm" and model is None):
        raise CarreError("reason_by is 'rules' or, when there is a model, 'llm'.")
    client = None if model is None else ModelClient.of(model)
    guard = client and Guard(advisor.playbook, ModelClient.of(verifier or client), verify_prompt)
    explaining = load_prompt(explain_prompt, "explain")
    nodes = Nodes(
        advisor,
        candidates,
        shortlists=retriever is not None,
        reasoner=client if reason_by == "llm" else None,
        reason_prompt=load_prompt(reason_prompt, "reason"),
        writer=client and guard and Writer(advisor.playbook, client, explaining, guard),
    )
    if retriever is None and nodes.reasoner:
        depth = candidates or advisor.playbook.retrieval.candidates
        k = depth if isinstance(depth, int) else _PAPERS_DEPTH
        retriever = ActionRetriever(playbook=advisor.playbook, k=k)

    graph = StateGraph(State)
    graph.add_node("simulate", nodes.simulate, input_schema=SimulateInput)
    graph.add_node("reason", _node(nodes.reason, nodes.reasoner), input_schema=ReasonInput)
    graph.add_node("explain", _node(nodes.explain, nodes.writer))
    first = START
    if retriever is not None:
        first = "retrieve"
        graph.add_node(first, RunnableLambda(nodes.query) | retriever | nodes.shortlist)
        graph.add_edge(START, first)
    # The two run side by side when one waits on a model. Otherwise threads would only cost time.
    graph.add_edge(first, "reason").add_edge(first if nodes.reasoner else "reason", "simulate")
    graph.add_edge(["simulate", "reason"], "explain")
    return PrescriptionChain(advisor, graph.compile(checkpointer=False, name="steps"))


def _node(work: Callable[[Any], Any], caller: object | None) -> Any:
    """Make a node that does not hold up an async caller while it waits for its model."""
    if caller is None:
        # With nothing to wait for, a plain function will do, and costs a millisecond less.
        return lambda state: work(state)

    async def asynchronously(state: Any) -> Any:
        return await off_the_loop(lambda: work(state))

    return RunnableLambda(work, asynchronously, name=work.__name__)
