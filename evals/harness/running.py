"""Attempts a suite's cases concurrently. A failure becomes a record, and the run goes on."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

from langchain_core.messages import BaseMessage

from ...agent import ModelClient, ModelSetupError
from ...agent.models.failures import ProviderError
from ...agent.models.replies import Reply
from ...catalog.sample import is_synthetic
from ...prompts import Prompt
from ..report import Findings
from .nouns import Attempt, Case, Exchange, Grade, Run


class Transcript:
    """Asks models on behalf of one case, and keeps what was said."""

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []

    def ask(
        self, purpose: str, client: ModelClient, messages: Sequence[BaseMessage], **options: Any
    ) -> Reply:
        """Get a reply, or raise `ProviderError`."""
        request = "\n\n".join(f"[{message.type}]\n{message.text}" for message in messages)
        sent = Exchange(purpose=purpose, model=client.name, request=request)
        try:
            reply = client.ask(messages, **options)
        except ProviderError as error:
            self.exchanges.append(sent.model_copy(update={"error": str(error)}))
            raise
        cost = reply.model_dump(include={"input_tokens", "output_tokens", "seconds", "cached"})
        self.exchanges.append(sent.model_copy(update={"reply": reply.text, **cost}))
        return reply


class Suite(Protocol):
    """Something to measure."""

    @property
    def name(self) -> str:
        """The suite's name on the command line."""
        ...

    @property
    def cases(self) -> Sequence[Case]:
        """What to attempt."""
        ...

    @property
    def settings(self) -> dict[str, Any]:
        """All that could change the result, apart from the cases."""
        ...

    def attempt(self, case: Case, transcript: Transcript) -> Grade:
        """Score one case."""
        ...

    def summarise(self, records: list[Attempt]) -> Findings:
        """Sum the records up."""
        ...


def run_suite(
    suite: Suite,
    *,
    name: str | None = None,
    concurrency: int = 8,
    progress: Callable[[int], object] | None = None,
) -> Run:
    """Attempt every case.

    Replies are kept by the suite's clients as they arrive, so running a suite again resumes it.

    Raises:
        ModelSetupError: At once, if a key or a model's name is wrong.
    """

    def attempt(case: Case) -> Attempt:
        transcript = Transcript()
        try:
            outcome = suite.attempt(case, transcript)
        except ModelSetupError:
            raise
        except Exception as error:
            outcome = Grade(error=str(error) if isinstance(error, ProviderError) else repr(error))
        if progress:
            progress(1)
        return Attempt(
            **dict(outcome), case=case.id, group=case.group, exchanges=transcript.exchanges
        )

    with ThreadPoolExecutor(concurrency) as pool:
        records = [*pool.map(attempt, suite.cases)]
    return Run(
        suite=suite.name,
        name=name,
        settings=json.loads(json.dumps(suite.settings, default=_describe)),
        data=fingerprint([(case.id, case.group, case.given) for case in suite.cases]),
        synthetic=any(is_synthetic(case.id) for case in suite.cases),
        findings=suite.summarise(records),
        records=records,
    )


def fingerprint(value: Any) -> str:
    """Give twelve hex digits that change with the value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:12]


def _describe(value: Any) -> Any:
    if isinstance(value, Prompt):
        return {"name": value.name, "hash": value.hash, "text": value.text}
    if isinstance(value, ModelClient):
        settings = {key: each for key, each in value.settings.items() if each is not None}
        return {"name": value.name, **settings}
    return str(value)
