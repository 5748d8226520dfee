"""The guard as middleware for a host's own agent."""

from collections.abc import Callable, Sequence
from os import PathLike
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage

from ...catalog import CarreError, Playbook
from ...engine import Advisor
from ...engine.deciding import Line
from ...prompts import Prompt
from ...tools import RetentionToolkit
from ..messages import BlockingMiddleware, as_message, lines_of, this_turn
from ..models.client import ModelClient
from ..models.failures import ModelSetupError
from ..models.replies import Reply
from ..models.waiting import unstreamed, within
from .evidence import Evidence
from .guard import Guard, Rejection

_UNCHECKED = "I cannot confirm that, so I would rather not say it."
_LONGEST_WAIT = 3_600


class CheckFacts(BlockingMiddleware):
    """Lets an agent's answer through only if that turn's tool results support it.

    An answer that fails is replaced by the results' own words, and reaches no stream or state.
    The results' warnings are always added. The message's `response_metadata` has `wording`,
    `model` or `replaced`, and the cause in `wording_note`. List it after any fallback middleware.

    Args:
        source: The advisor, its toolkit or its playbook.
        verifier: The model that judges each sentence. By default, the agent's own.
        prompt: A prompt of the kind `verify`.
    """

    def __init__(
        self,
        source: Advisor | RetentionToolkit | Playbook | str,
        *,
        verifier: BaseChatModel | ModelClient | str | None = None,
        prompt: str | PathLike[str] | Prompt = "verify",
    ) -> None:
        source = source.advisor if isinstance(source, RetentionToolkit) else source
        self._playbook = source.playbook if isinstance(source, Advisor) else Playbook.of(source)
        self._prompt = prompt
        self._guard = Guard(self._playbook, ModelClient.of(verifier), prompt) if verifier else None
        self._own: tuple[object, Guard] | None = None

    def wrap_model_call(self, request: ModelRequest, handler: Callable[..., Any]) -> ModelResponse:
        """Ask the model out of sight, and check its answer."""
        if request.response_format is not None:
            raise CarreError("CheckFacts checks text, so the agent cannot have a response_format.")
        response: ModelResponse = within(_LONGEST_WAIT, lambda: handler(request), unstreamed())
        checked = [
            self._checked(x, request) if isinstance(x, AIMessage) else x for x in response.result
        ]
        return ModelResponse(checked)

    def _checked(self, draft: AIMessage, request: ModelRequest) -> AIMessage:
        if draft.tool_calls:
            return draft.model_copy(update={"content": _without_text(draft.content)})
        typed, _, results = this_turn(request.state["messages"])
        reply, lines = Reply.of(draft, 0), lines_of(results)
        try:
            evidence = Evidence.of(results, self._playbook, typed)
            rejection = self._guard_for(request.model).review(reply.text, evidence)
        except ModelSetupError as error:
            rejection = Rejection(f"could not be verified. {error}".rstrip("."))
        if rejection or reply.is_cut:
            note = f"The draft {rejection.cause if rejection else 'was cut short'}."
            message = as_message(
                lines or [Line(text=_UNCHECKED)], wording="replaced", wording_note=note
            )
        else:
            warnings = [each for each in lines if each.kind == "warning"]
            message = as_message([*warnings, Line(text=reply.text, kind="model")], wording="model")
        return message.model_copy(update={"usage_metadata": draft.usage_metadata})

    def _guard_for(self, writer: BaseChatModel) -> Guard:
        if self._guard:
            return self._guard
        if self._own is None or self._own[0] is not writer:
            self._own = writer, Guard(self._playbook, ModelClient(writer), self._prompt)
        return self._own[1]


def _without_text(content: str | Sequence[Any]) -> Any:
    """Drop the words beside tool calls, which nobody has checked, and keep a provider's blocks."""
    if isinstance(content, str):
        return ""
    return [each for each in content if isinstance(each, dict) and each.get("type") != "text"]
