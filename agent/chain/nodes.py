"""The steps of the chain, and what each is allowed to see."""

import re
from dataclasses import dataclass
from typing import Any, TypedDict

from langchain_core.documents import Document

from ...catalog import NO_ACTION, CarreError
from ...engine import Advisor, Prescription
from ...engine.deciding import Candidates, Decision, ModelReason, Reasoning
from ...engine.tables import IDENTITY, Record, code_record
from ...prompts import Prompt
from ..models.client import ModelClient
from ..models.failures import ProviderError
from ..variables import Profile
from .explaining import Writer
from .reasoning import read_reason, reason_request


class ReasonInput(TypedDict):
    """All that the reason step is given."""

    profile: Profile
    identity: int | None
    """A hash, by which a model knows whether it was trained on this customer."""
    documents: dict[str, str]
    """The retrieved actions' texts, by id."""


class SimulateInput(ReasonInput):
    """All that the simulate step is given."""

    declined: list[str]


class State(SimulateInput):
    """The graph's state. It has no id and no protected column, and never holds a draft."""

    decision: Decision
    reasoning: Reasoning
    model_reason: ModelReason | None
    prescription: Prescription


@dataclass(frozen=True)
class Nodes:
    """The work of each node."""

    advisor: Advisor
    candidates: Candidates | None
    shortlists: bool
    """Whether the retrieved documents limit the offers, or are only context for the reason."""
    reasoner: ModelClient | None
    reason_prompt: Prompt
    writer: Writer | None

    def query(self, state: ReasonInput) -> str:
        """Describe the customer to the retriever."""
        return self.advisor.query(state["profile"])

    def shortlist(self, documents: list[Document]) -> dict[str, Any]:
        """Key the retrieved documents by the action that each is about."""
        named = ((self._action_of(document), document.page_content) for document in documents)
        texts = {action_id: text for action_id, text in named if action_id}
        if documents and not texts:
            raise CarreError("No retrieved document names an action. Put its id in the metadata.")
        return {"documents": texts}

    def simulate(self, state: SimulateInput) -> dict[str, Any]:
        """Rank the offers and choose one. A retriever that finds nothing rules nothing out."""
        shortlist = ([*state["documents"]] or "all") if self.shortlists else self.candidates
        return {"decision": self.advisor.decide(_record(state), state["declined"], shortlist)}

    def reason(self, state: ReasonInput) -> dict[str, Any]:
        """Apply the rules, and record what a model makes of them if one is asked."""
        playbook, profile, documents = self.advisor.playbook, state["profile"], state["documents"]
        reasoning, answer = self.advisor.reason(profile), None
        if self.reasoner:
            risk = self.advisor.model.risk(code_record(_record(state), playbook).customers).item()
            request = reason_request(self.reason_prompt, playbook, profile, risk, documents)
            try:
                reply = self.reasoner.ask(request, purpose="reason")
                answer = read_reason(reply, playbook, documents, reasoning.reason)
            except ProviderError as error:
                answer = ModelReason(error=str(error))
        return {"reasoning": reasoning, "model_reason": answer}

    def explain(self, state: State) -> dict[str, Any]:
        """Join the reason to the offer, and have a model word them if there is one."""
        prescription = self.advisor.explain(state["profile"], state["reasoning"], state["decision"])
        prescription = prescription.model_copy(update={"model_reason": state["model_reason"]})
        if self.writer and prescription.action != NO_ACTION:
            prescription = self.writer.reword(prescription, state["profile"])
        return {"prescription": prescription}

    def _action_of(self, document: Document) -> str | None:
        ids = [action.id for action in self.advisor.playbook.actions]
        names = (
            document.id,
            *document.metadata.values(),
            *re.findall(r"[\w-]+", document.page_content),
        )
        return next((name for name in names if isinstance(name, str) and name in ids), None)


def _record(state: ReasonInput) -> Record:
    return {**state["profile"], IDENTITY: state["identity"]}
