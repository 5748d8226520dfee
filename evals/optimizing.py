"""Improves a prompt with GEPA, from a suite's failures, and then tests it on cases held out.

The search is seeded and replies are cached, so a search that is run again replays to where it
stopped at no cost. Nothing is pickled.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from threading import Lock
from typing import Any

from ..agent import ModelClient
from ..agent.models.failures import ProviderError
from ..agent.models.transcript import Transcript
from ..catalog import CarreError
from ..prompts import Kind, Prompt, PromptError, load_prompt, parse_prompt
from .harness import Attempt, Case, Run, Suite, run_suite
from .harness.running import fingerprint

try:
    from gepa.api import optimize as search_with_gepa
    from gepa.core.adapter import EvaluationBatch
except ImportError as error:
    raise CarreError('This needs gepa. Install it: pip install ".[optimize]"') from error

_MINIBATCH = 6
_HELD_OUT_SHARE = 0.35
_FULL_EVALUATIONS = 6
_FEWEST_CASES = 2
_LONGEST_EXAMPLE = 1_500
_FENCED = re.compile(r"(?ms)^```\w*[ \t]*\n(.*)^```")
_COMPONENT = "prompt"


@dataclass(frozen=True)
class Optimized:
    """What a search found."""

    prompt: Prompt
    """The best on the development cases, which may be the first one."""
    candidates: int
    rejected: int
    """Candidates that dropped a variable or could not be read, and so were never tried."""
    dev_scores: tuple[float, float]
    calls: int
    before: Run | None = None
    after: Run | None = None
    """Both on the held-out cases, if a better prompt was found."""


class _Budget:
    """Counts requests, cached or not, so that a resumed search takes the same course."""

    def __init__(self, limit: int, progress: Callable[[int], object]) -> None:
        self.limit, self.spent, self._progress, self._lock = limit, 0, progress, Lock()

    def charge(self) -> None:
        with self._lock:
            if self.spent >= self.limit:
                raise ProviderError("the budget of calls is spent")
            self.spent += 1
        self._progress(1)


def optimize(
    suite_for: Callable[[Prompt], Suite],
    seed: Prompt,
    kind: Kind,
    splits: tuple[Sequence[Case], Sequence[Case]],
    editor: ModelClient,
    *,
    budget: int,
    concurrency: int = 8,
    progress: Callable[[int], object] = int,
) -> Optimized:
    """Search for a better prompt on the first split, and compare it on the second.

    Args:
        suite_for: Gives the suite that tries a prompt.
        seed: The prompt to start from.
        kind: Its kind.
        splits: The development cases, and those that the search never sees.
        editor: The model that writes new prompts.
        budget: The most calls to any model, the last comparison included.
        concurrency: The most cases at once.
        progress: Is told of each call.
    """
    first = suite_for(seed)
    dev, held_out = map(_shuffled, splits)
    if min(len(dev), len(held_out)) < _FEWEST_CASES:
        raise CarreError(
            f"There are {len(dev)} development cases and {len(held_out)} held out, which is too "
            "few. Add more, or name `built-in` beside your own file."
        )
    held_out = _affordable(first, held_out, budget * _HELD_OUT_SHARE / 2)
    reserve = 2 * _cost(first, held_out)
    checking = _affordable(
        first, dev[: max(len(dev) // 2, _MINIBATCH)], (budget - reserve) / _FULL_EVALUATIONS
    )
    if min(len(held_out), len(checking)) < _FEWEST_CASES:
        raise CarreError(f"A budget of {budget:,} calls is too small for these cases.")
    # Cases that were put in this split by hand are the ones to learn from, so all of them train.
    pinned = [each for each in dev if each.split]
    training = [*pinned, *dev[max(len(checking), len(pinned)) :][: 4 * len(checking)]] or dev
    calls = _Budget(budget - reserve, progress)
    search = _Search(suite_for, seed, kind, editor, calls, concurrency)
    best, scores = search.run(training, checking)
    found = {"candidates": search.candidates, "rejected": search.rejected, "dev_scores": scores}
    if best.text == seed.text:
        return Optimized(seed, calls=calls.spent, **found)
    calls.limit = budget
    options = {"concurrency": concurrency, "before_each_call": calls.charge}
    before, after = (run_suite(suite_for(each), held_out, **options) for each in (seed, best))
    return Optimized(best, calls=calls.spent, before=before, after=after, **found)


class _Search:
    """carre's suites and prompts, as a GEPA adapter."""

    def __init__(
        self,
        suite_for: Callable[[Prompt], Suite],
        seed: Prompt,
        kind: Kind,
        editor: ModelClient,
        budget: _Budget,
        concurrency: int,
    ) -> None:
        self._suite_for = lru_cache(8)(lambda text: suite_for(self._read(text)))
        self._seed, self._editor = seed, editor
        self._kind: Kind = kind
        self._budget, self._concurrency = budget, concurrency
        self._failure: Exception | None = None
        self.candidates = self.rejected = 0

    def run(self, training: list[Case], checking: list[Case]) -> tuple[Prompt, tuple[float, float]]:
        """Give the best prompt, and the first one's and its own mean score on `checking`."""
        suite, size = self._suite_for(self._seed.text), min(_MINIBATCH, len(training))
        one_round = 2 * size * _cost(suite, training) / len(training) + 1 + _cost(suite, checking)

        def should_stop(gepa_state: object) -> bool:
            return bool(self._failure) or self._budget.spent + one_round > self._budget.limit

        found: Any = search_with_gepa(
            {_COMPONENT: self._seed.text},
            training,
            checking,
            adapter=self,  # pyright: ignore[reportArgumentType]
            reflection_minibatch_size=size,
            # Cases that code settles cost no call, and must not keep a search going for ever.
            max_metric_calls=4 * self._budget.limit,
            stop_callbacks=should_stop,
            logger=self,
        )
        if self._failure:
            raise self._failure
        scores = found.val_aggregate_scores
        return self._read(found.best_candidate[_COMPONENT]), (scores[0], scores[found.best_idx])

    def evaluate(
        self, batch: list[Case], candidate: dict[str, str], capture_traces: bool = False
    ) -> EvaluationBatch[Attempt, None]:
        """Score a candidate on some cases, from 0 to 1."""
        outputs = [None] * len(batch)
        try:
            suite = self._suite_for(candidate[_COMPONENT])
        except PromptError:
            self.rejected += 1
            return EvaluationBatch(outputs, [0.0] * len(batch), [])
        records = run_suite(
            suite, batch, concurrency=self._concurrency, before_each_call=self._budget.charge
        ).records
        if all(each.score is None for each in records) and self._budget.spent < self._budget.limit:
            raise CarreError(f"No case was scored: {records[0].error}. Run it again to resume.")
        worst, best = suite.scale
        scores = [0 if x.score is None else (x.score - worst) / (best - worst) for x in records]
        return EvaluationBatch(outputs, scores, records)

    def make_reflective_dataset(
        self, candidate: object, batch: EvaluationBatch[Attempt, None], components: object
    ) -> Mapping[str, Sequence[Mapping[str, Any]]]:
        """Give the cases that went wrong."""
        failed = (each for each in batch.trajectories or () if each.feedback)
        return {_COMPONENT: [{"text": _as_example(each)} for each in failed]}

    def propose_new_texts(
        self,
        candidate: dict[str, str],
        reflective_dataset: Mapping[str, Sequence[Mapping[str, Any]]],
        components_to_update: object,
    ) -> dict[str, str]:
        """Have the editor write a new prompt."""
        variables = {
            "prompt": candidate[_COMPONENT],
            "cases": "\n\n".join(each["text"] for each in reflective_dataset[_COMPONENT]),
            "variables": ", ".join(f"{{{x}}}" for x in sorted(self._seed.variables)) or "(none)",
        }
        self.candidates += 1
        try:
            with Transcript(self._budget.charge).recording():
                reply = self._editor.ask(load_prompt("improve").messages(variables))
        except (ProviderError, CarreError) as error:
            # GEPA would log this, and go on.
            if self._budget.spent < self._budget.limit:
                self._failure = CarreError(
                    f"No new prompt arrived: {error}. Run it again to resume."
                )
            return {_COMPONENT: ""}
        fenced = _FENCED.search(reply.text)
        return {_COMPONENT: "" if reply.is_cut else (fenced[1] if fenced else reply.text).strip()}

    def log(self, message: str) -> None:
        """Drop GEPA's commentary, which would go to standard output."""

    def _read(self, text: str) -> Prompt:
        if text == self._seed.text:
            return self._seed
        prompt = parse_prompt(f"{self._seed.name}-optimized", text, self._kind)
        if not text or self._seed.variables - prompt.variables:
            raise PromptError("It drops a variable.")
        return prompt


def _as_example(record: Attempt) -> str:
    replies = [
        x.reply for x in record.exchanges if x.reply and x.purpose == record.exchanges[0].purpose
    ]
    parts = {"Given": record.given, "The model said": "\n".join(replies), "Wrong": record.feedback}
    return "\n".join(f"{name}: {text[:_LONGEST_EXAMPLE]}" for name, text in parts.items())


def _shuffled(cases: Sequence[Case]) -> list[Case]:
    """Mix the groups, the same way each time, with the cases that were placed by hand first."""
    return sorted(cases, key=lambda each: (each.split is None, fingerprint([each.id, each.given])))


def _cost(suite: Suite, cases: Sequence[Case]) -> int:
    return sum(map(suite.calls, cases))


def _affordable(suite: Suite, cases: Sequence[Case], calls: float) -> list[Case]:
    """Give as many of the first cases as some calls pay for."""
    costs = accumulate(map(suite.calls, cases))
    return [case for case, cost in zip(cases, costs, strict=True) if cost <= calls]
