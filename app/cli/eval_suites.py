"""Builds a suite from its options: the advisor, the customers, the cases and the models."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from ...agent import ModelClient
from ...catalog import CarreError, Playbook, sample_customers
from ...catalog.datasets import DATASETS
from ...engine import Advisor
from ...engine.tables import id_column
from ...evals.harness import Case, Split, Suite
from ...evals.harness.running import fingerprint
from ...evals.suites import chat, concerns, facts
from ...evals.suites.cases import in_split
from ...evals.suites.criteria import HeldTo, load_criteria
from ...evals.suites.explanations import ExplanationsSuite, explainable
from ...evals.suites.guarded import GuardedModel
from ...evals.suites.judging import Judge
from ...evals.suites.playing import Player
from ...evals.suites.reasons import Depth, Reasoner, ReasonsSuite
from ...evals.suites.splits import Study, customer_cases
from ...prompts import Kind, Prompt, load_prompt
from . import files, models
from .eval_options import SuiteName, SuiteOptions
from .eval_runs import fetched

_PROMPTS: dict[SuiteName, tuple[Kind, str]] = {
    "reasons": ("reason", "v3"),
    "explanations": ("explain", "explain"),
    "facts": ("verify", "verify"),
    "chat": ("assist", "assist"),
    "concerns": ("assist", "assist"),
}
_LABELLED = {"facts": facts, "chat": chat, "concerns": concerns}
_BUILT_IN = Path("built-in")


class Suites:
    """One suite's variants. Whatever is slow to make is made once, and only if it is needed."""

    def __init__(self, name: SuiteName, options: SuiteOptions) -> None:
        self._name, self._options = name, options
        # The model that `facts` scores is a verifier, whichever option names it.
        named = options.model or [*filter(None, [options.verifier] if name == "facts" else [])]
        _refuse_idle_options(name, options, has_model=bool(named))
        self.kind: Kind
        self.kind, built_in = _PROMPTS[name]
        default = options.verify_prompt if name == "facts" else built_in
        self.prompts = [load_prompt(each, self.kind) for each in options.prompt or [default]]
        self._criteria = load_criteria(options.criteria) if options.criteria else None
        self.connection = models.Connection(
            options.base_url, options.timeout, options.trace, options.cache, options.max_tokens
        )
        models.set_tracing(options.trace)
        self.models = [*map(self.connection.to, named)]
        self._verifier = (
            self.connection.to(options.verifier) if options.verifier and options.model else None
        )
        bench = replace(self.connection, base_url=options.judge_url or options.base_url)
        self._judges = {each: bench.to(each) for each in options.judge or ()}

    @property
    def clients(self) -> list[ModelClient]:
        """Every model that may be called."""
        return [*self.models, *filter(None, [self._verifier]), *self._judges.values()]

    def cases(self, split: Split | None) -> list[Case]:
        """Give one split's cases. With None, that is all of them, or `dev` of a fitted table."""
        if self._is_a_study:
            found = self._study.cases(split or "dev", self._options.per_reason)
        else:
            found = in_split(self._all_cases, split)
        if self._name == "explanations":
            return [case for case in found if explainable(self._advisor, case)]
        return found

    def make(
        self,
        cases: list[Case],
        client: ModelClient | None,
        prompt: Prompt,
        *,
        split: Split | None = None,
        k: Depth = 5,
        judge_prompt: str = "judge",
        planted: int | None = None,
    ) -> Suite:
        """Build the suite for one model and prompt. With no `planted`, it does only what scores."""
        guarded = client and GuardedModel(
            client,
            prompt,
            self._verifier or client,
            load_prompt(self._options.verify_prompt, "verify"),
        )
        suite: Suite
        match self._name:
            case "reasons":
                assert client is not None
                suite = ReasonsSuite(Reasoner(self._advisor, client, prompt, k), cases)
            case "explanations":
                judges = self._judges_with(load_prompt(judge_prompt, "judge"))
                reasoner = None
                if client and planted is not None:
                    reasoner = Reasoner(self._advisor, client, load_prompt("v3"))
                suite = ExplanationsSuite(
                    self._advisor, cases, judges, guarded, reasoner, planted or 0
                )
            case "facts":
                guard = client and facts.Verifying(self._advisor, client, prompt)
                suite = facts.FactsSuite(self._playbook, cases, guard)
            case "chat":
                suite = chat.ChatSuite(Player(self._advisor, self._frame, guarded), cases)
            case _:
                suite = concerns.ConcernsSuite(Player(self._advisor, self._frame, guarded), cases)
        suite.settings = suite.settings | self._settings(split)
        if self._criteria is None:
            return suite
        return HeldTo(suite, self._criteria, [*self._judges_with(load_prompt("rubric")).values()])

    def _settings(self, split: Split | None) -> dict[str, str | None]:
        playbook = self._playbook
        found = {"playbook": f"{playbook.name} {fingerprint(playbook.model_dump())}"}
        found |= {"advisor": self._advisor.fingerprint} if self._options.advisor else {}
        return found | {"split": split or ("dev" if self._is_a_study else None)}

    def _judges_with(self, prompt: Prompt) -> dict[str, Judge]:
        return {
            x: Judge(client, prompt, self._options.samples) for x, client in self._judges.items()
        }

    @property
    def _is_a_study(self) -> bool:
        """Whether the cases are drawn, as in the paper, from the table that is fitted on."""
        return not (self._name in _LABELLED or self._options.advisor or self._options.cases)

    @cached_property
    def _study(self) -> Study:
        return Study.of(self._frame, self._playbook)

    @cached_property
    def _advisor(self) -> Advisor:
        if self._options.advisor:
            return Advisor.load(self._options.advisor)
        return self._study.advisor if self._is_a_study else Advisor.fit(self._frame, self._playbook)

    @cached_property
    def _playbook(self) -> Playbook:
        if self._options.advisor:
            return self._advisor.playbook
        return Playbook.load(self._options.playbook or "telco")

    @cached_property
    def _frame(self) -> pd.DataFrame:
        """Give the customers that were named or else, for cases about them, a public table's."""
        name = self._playbook.name.removesuffix("-paper")
        if self._options.data:
            return self._with_public_rows(self._read(self._options.data), name)
        if name not in DATASETS and self._options.advisor:
            raise CarreError("Give the advisor's customers as --data.")
        if name == "attrition" or self._name in {"facts", "chat"}:
            return self._read(fetched(name if name in DATASETS else "telco"))
        return sample_customers()

    @cached_property
    def _all_cases(self) -> list[Case]:
        given, playbook = self._options.cases, self._playbook
        if self._name not in _LABELLED:
            if not given:
                return self._sampled()
            tables = (
                self._sampled()
                if x == _BUILT_IN
                else customer_cases(self._advisor, self._read(x), None)
                for x in given
            )
            return [case for table in tables for case in table]
        built_in = _LABELLED[self._name].BUILT_IN_CASES
        paths = [
            x for each in given or [_BUILT_IN] for x in (built_in if each == _BUILT_IN else [each])
        ]
        if self._name == "facts":
            return facts.read_claims(paths, self._frame, playbook)
        read = chat.read_conversations if self._name == "chat" else concerns.read_statements
        return read(paths, playbook)

    def _with_public_rows(self, own: pd.DataFrame, name: str) -> pd.DataFrame:
        """Add the customers that carre's cases are about, where those stand beside a user's."""
        given = self._options.cases or ()
        if self._name not in {"facts", "chat"} or _BUILT_IN not in given or len(given) == 1:
            return own
        if name not in DATASETS:
            raise CarreError(f"The built-in cases are for telco and attrition, not for {name}.")
        public = self._read(fetched(name))
        is_new = ~id_column(public, self._playbook).isin(id_column(own, self._playbook))
        return pd.concat([own, public[is_new]], ignore_index=True)

    def _sampled(self) -> list[Case]:
        rows = self._frame.sample(frac=1, random_state=0)
        return customer_cases(self._advisor, rows, self._options.per_reason)

    def _read(self, path: str | Path) -> pd.DataFrame:
        return files.read(path, self._playbook, self._options)


def _refuse_idle_options(name: SuiteName, options: SuiteOptions, *, has_model: bool) -> None:
    """Refuse options that would do nothing, or that leave it open which is meant."""
    if options.advisor and options.playbook:
        raise CarreError("An advisor has its own playbook. Give --advisor or --playbook.")
    if options.judge and not options.criteria and name != "explanations":
        raise CarreError("--judge needs --criteria here.")
    if has_model:
        return
    if name == "reasons":
        raise CarreError("The reasons suite scores a model. Name one with --model.")
    if options.prompt or options.verifier or (options.base_url and not options.judge):
        raise CarreError("--base-url, --prompt and --verifier need --model.")
