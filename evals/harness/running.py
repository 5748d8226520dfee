"""Attempts a suite's cases concurrently. A failure becomes a record, and the run goes on."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

from pydantic import BaseModel

from ...agent import ModelClient, ModelSetupError
from ...agent.models.failures import ProviderError
from ...agent.models.transcript import Transcript
from ...catalog import CarreError
from ...catalog.sample import is_synthetic
from ...prompts import Prompt
from ..report import Findings
from .nouns import Attempt, Case, Grade, Run


class Suite(Protocol):
    """Something to measure."""

    name: str
    """Its name on the command line."""
    cases: Sequence[Case]
    settings: dict[str, Any]
    """All that could change the result, apart from the cases."""
    main: str | None = None
    """The metric that a gate looks at."""
    scale: tuple[float, float] = (0, 1)
    """The worst score and the best."""
    is_synthetic: bool = False
    stops_at_an_error: bool = False

    def attempt(self, case: Case) -> Grade:
        """Score one case. Whatever any model is asked meanwhile is recorded with it."""
        ...

    def summarise(self, records: list[Attempt]) -> Findings:
        """Sum the records up."""
        ...

    def calls(self, case: Case) -> int:
        """Say about how many calls to models a case takes."""
        return 0


def run_suite(
    suite: Suite,
    cases: Sequence[Case] | None = None,
    *,
    name: str | None = None,
    concurrency: int = 8,
    progress: Callable[[int], object] = int,
    before_each_call: Callable[[], object] = dict,
) -> Run:
    """Attempt a suite's cases, or some of them.

    Replies are kept by the suite's clients as they arrive, so running a suite again resumes it.

    Raises:
        ModelSetupError: At once, if a key or a model's name is wrong.
    """
    cases = suite.cases if cases is None else cases

    def attempt(case: Case) -> Attempt:
        record = _attempt(suite, case, Transcript(before_each_call))
        progress(1)
        return record

    if concurrency == 1:
        records = [*map(attempt, cases)]
    else:
        with ThreadPoolExecutor(concurrency) as pool:
            records = [*pool.map(attempt, cases)]
    return Run(
        suite=suite.name,
        name=name,
        settings=json.loads(json.dumps(suite.settings, default=_describe)),
        data=fingerprint([(case.id, case.group, case.given) for case in cases]),
        synthetic=suite.is_synthetic or any(is_synthetic(case.id) for case in cases),
        main=suite.main,
        findings=suite.summarise(records),
        records=records,
    )


def _attempt(suite: Suite, case: Case, transcript: Transcript) -> Attempt:
    start = time.perf_counter()
    try:
        with transcript.recording():
            grade = suite.attempt(case)
    except Exception as error:
        if suite.stops_at_an_error or isinstance(error, ModelSetupError):
            raise
        is_worded = isinstance(error, ProviderError | CarreError)
        grade = Grade(error=str(error) if is_worded else repr(error))
    # The assistant answers without a model whose key is refused, and a run must not.
    if transcript.setup_error:
        raise transcript.setup_error
    exchanges = transcript.exchanges
    seconds = time.perf_counter() - start + sum(x.seconds for x in exchanges if x.cached)
    return Attempt(
        **dict(grade), case=case.id, group=case.group, exchanges=exchanges, seconds=seconds
    )


def fingerprint(value: Any) -> str:
    """Give twelve hex digits that change with the value."""
    text = json.dumps(value, sort_keys=True, default=_as_given)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _as_given(value: Any) -> Any:
    """Leave out a model's defaults, so that a new field changes no fingerprint."""
    is_model = isinstance(value, BaseModel)
    return value.model_dump(mode="json", exclude_unset=True) if is_model else str(value)


def _describe(value: Any) -> Any:
    if isinstance(value, Prompt):
        return {"name": value.name, "hash": value.hash, "text": value.text}
    if isinstance(value, ModelClient):
        settings = {key: each for key, each in value.settings.items() if each is not None}
        return {"name": value.name, **settings}
    return str(value)
