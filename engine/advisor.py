"""The advisor: a playbook with a fitted risk model, and whatever effects have been measured."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from ..catalog import CarreError, Playbook
from ..catalog.history import DATE_PROBLEM
from ..catalog.playbook import ModelKind
from ..catalog.policy import read_candidates
from .deciding import (
    ActionIndex,
    Caller,
    Candidates,
    Chosen,
    Decision,
    Diagnosis,
    Learned,
    Prescription,
    Progress,
    Reasoning,
    Restrictions,
    Simulation,
    Simulator,
    Stages,
    WhatIf,
    choose_for_book,
    diagnose,
    problems_of,
    risk_of_book,
    simulate_book,
    simulation_of_book,
    what_if,
)
from .history import Export, current_customers
from .recourse import Finder, Method, Recourse
from .risk import (
    Classifier,
    RiskModel,
    background_of,
    drift,
)
from .storage import SavedAdvisor, Training
from .tables import (
    Book,
    Customers,
    Location,
    Record,
    Source,
    already_left,
    as_ids,
    code_frame,
    code_record,
    day_of,
    find_header,
    id_column,
    identify,
)
from .training import carry_over, train

_DRIFT_ROWS = 20_000


class Advisor:
    """Says who is likely to leave, what to offer them and what to say.

    Every `frame` may be the plain result of `pandas.read_csv`, and is never changed. It may also
    be a file, a folder of tables or a database URL. An advisor is safe to share between threads.

    Example:
        >>> from carre.catalog import Playbook, sample_customers
        >>> customers = sample_customers(2_000)
        >>> advisor = Advisor.fit(customers, Playbook.load("telco"))
        >>> len(advisor.prescribe(customers))
        2000
    """

    def __init__(
        self,
        playbook: Playbook,
        model: RiskModel,
        training: Training,
        learned: Learned | None = None,
    ) -> None:
        self.playbook, self.model, self.training = playbook, model, training
        self.learned = learned or Learned()
        self._stages = Stages(playbook, model, self.learned.measurements, self.learned.rates)

    def __repr__(self) -> str:
        """Name the playbook and the size of the training data."""
        return f"Advisor({self.playbook.name!r}, fitted on {self.training.rows:,} rows)"

    def __reduce__(self) -> tuple[Any, ...]:
        """Let an advisor be copied or sent to another process, and compile itself there."""
        return type(self), (self.playbook, self.model, self.training, self.learned)

    @classmethod
    def fit(
        cls,
        frame: Source | Location,
        playbook: Playbook | str,
        *,
        risk_model: ModelKind | Classifier | None = None,
        as_of: date | str | None = None,
        evidence_from: "Advisor | None" = None,
    ) -> Self:
        """Train on all the rows, in the order given, or on snapshots of a dated export.

        Args:
            frame: Customers, with the target column that says who left.
            playbook: The business's columns, offers and policy, or a name or path to load.
            risk_model: A kind of model in place of the playbook's, or your own fitted classifier
                with `predict_proba`. Give `frame` the types that the classifier was trained on.
            as_of: The date of a dated export. By default it follows from the data.
            evidence_from: An earlier advisor, whose measured effects and rates carry over.

        Warns:
            DroppedEvidenceWarning: If some evidence is of an action whose terms have changed.
            SkippedRowsWarning: If rows were left out because they could not be trusted.
        """
        trained = train(Source.of(frame, as_of=as_of), Playbook.of(playbook), risk_model)
        learned = evidence_from and carry_over(evidence_from._saved, trained.playbook)
        return cls(trained.playbook, trained.model, trained.training, learned)

    def having(self, learned: Learned) -> Self:
        """Give an advisor with the same playbook and model, that has learned something else."""
        return type(self)(self.playbook, self.model, self.training, learned)

    @cached_property
    def fingerprint(self) -> str:
        """The playbook's name, and a hash that changes with the playbook or the model."""
        return f"{self.playbook.name} {self._saved.fingerprint}"

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the advisor, playbook included, into a folder: atomically, and as plain JSON."""
        self._saved.write(Path(folder))

    @classmethod
    def load(cls, folder: str | PathLike[str], *, risk_model: Classifier | None = None) -> Self:
        """Read an advisor that `save` wrote. Your own classifier is never saved: give it again."""
        saved = SavedAdvisor.read(Path(folder))
        learned = Learned(saved.measurements, saved.rates)
        return cls(saved.playbook, saved.model_with(risk_model), saved.training, learned)

    def export(self, source: Source | Location, *, as_of: date | str | None = None) -> Export:
        """Read a source: `frame` has a row for each customer, with the inputs that dates give."""
        earliest = day_of(self.training.as_of) if self.training.as_of else None
        return current_customers(Source.of(source, as_of=as_of), self.playbook, earliest)

    def risk(self, frame: Source | Location) -> NDArray[np.float64]:
        """Give each row's probability of leaving, or NaN where the row cannot be trusted."""
        return risk_of_book(self._stages, code_frame(self._rows(frame), self.playbook))

    def simulate(self, frame: Source | Location) -> pd.DataFrame:
        """Give a row per trusted customer and eligible action, shortlisted or not.

        Returns:
            The id column, `action`, `risk_drop`, `cost`, `score` and `evidence`.
        """
        frame = self._rows(frame)
        ids = id_column(frame, self.playbook).array
        rows, columns = simulate_book(self._stages, code_frame(frame, self.playbook))
        return pd.DataFrame({self.playbook.id: ids.take(rows), **columns}, copy=False)

    def prescribe(
        self,
        frame: Source | Location,
        *,
        explain: bool = True,
        candidates: Candidates | None = None,
        progress: Progress | None = None,
        restrictions: Restrictions | None = None,
    ) -> pd.DataFrame:
        """Choose an offer for every row, leavers included. `prescribe_table` says what to send.

        Args:
            frame: Customers.
            explain: Whether to fill the `explanation` column.
            candidates: `"all"`, how many actions to retrieve, or their ids, in place of the
                playbook's shortlist.
            progress: Called with the number of rows just finished.
            restrictions: What a ledger has closed, assigned or forbidden.

        Returns:
            A row per input row, with its index: the id column, `risk`, `reason`, `action`,
            `risk_drop`, `score`, `evidence`, `explanation` and `problem`. When the table has the
            target column, `already_left` follows.
        """
        playbook, frame = self.playbook, self._rows(frame)
        ids, depth = id_column(frame, playbook), self._candidates(candidates)
        book = code_frame(frame, playbook)
        chosen, words = choose_for_book(
            self._stages, book, depth, restrictions, explain=explain, progress=progress
        )
        columns = chosen.columns(playbook) | {"explanation": words, "problem": problems_of(book)}
        if find_header(frame.columns, playbook.target.column) is not None:
            columns["already_left"] = already_left(frame, playbook)
        columns = {playbook.id: ids.array.copy(), **columns}
        return pd.DataFrame(columns, index=frame.index, copy=False)

    def advise(
        self,
        record: Record,
        declined: Collection[str] = (),
        *,
        action: str | None = None,
        candidates: Candidates | None = None,
        restrictions: Restrictions | None = None,
        asked_to_leave: bool = False,
        concern: str | None = None,
    ) -> Prescription:
        """Prescribe for one customer.

        Args:
            record: One row of a table, as a dict.
            declined: Ids of actions to leave out.
            action: An eligible action to explain, in place of the best one.
            candidates: As in `prescribe`.
            restrictions: As in `prescribe`.
            asked_to_leave: Assumes the risk of such callers, if the model's is lower.
            concern: The id of a caller's concern, for the rate at which such callers accept.
        """
        customer_id, has_left = identify(record, self.playbook)
        known = {"customer_id": customer_id, "already_left": has_left}
        book = code_record(record, self.playbook)
        if book.problems:
            return Prescription(problem=book.problems[0]).model_copy(update=known)
        customer = book.customers
        least = self.learned.rates.leaving_risk(self.playbook) if asked_to_leave else 0
        caller = Caller(concern, least) if asked_to_leave or concern else None
        decision = self._decide(customer, declined, action, candidates, restrictions, caller)
        if least and (modelled := self.model.risk(customer).item()) < least:
            known["modelled_risk"] = modelled
        reasoning = self._stages.rules.reasoning(customer)
        return self._stages.prescription(customer, reasoning, decision).model_copy(update=known)

    def decide(
        self, record: Record, declined: Collection[str] = (), candidates: Candidates | None = None
    ) -> Decision:
        """Take the first step of `advise` alone: simulate the offers, and choose one."""
        return self._decide(self._trusted(record), declined, None, candidates)

    def reason(self, record: Record) -> Reasoning:
        """Take the second step of `advise` alone: apply the reason rules."""
        return self._stages.rules.reasoning(self._trusted(record))

    def explain(self, record: Record, reasoning: Reasoning, decision: Decision) -> Prescription:
        """Take the last step of `advise` alone: put the other two into words."""
        return self._stages.prescription(self._trusted(record), reasoning, decision)

    def profile(self, record: Record) -> dict[str, str | float | None]:
        """Give a customer's declared, unprotected columns, cleaned: all that may be passed on."""
        values = {name: cell.item() for name, cell in self._trusted(record).items()}
        return {
            name: column.decode(values[name]) if column.known(values[name]) else None
            for name, column in self.playbook.inputs.items()
        }

    def scripts(self, record: Record, actions: Collection[str]) -> dict[str, str | None]:
        """Give the words to say for each of some actions that a customer is eligible for."""
        customer = self._trusted(record)
        return {
            each: self._stages.script(customer, self.playbook.position(each)) for each in actions
        }

    def query(self, record: Record) -> str:
        """Describe a customer in the words of the playbook's retrieval query."""
        return self.index.queries(self._trusted(record))[0][0]

    def diagnose(self, record: Record) -> Diagnosis:
        """Give a customer's reason, the conditions that held and the model's main drivers."""
        return diagnose(self._stages, self._trusted(record), self._background)

    def what_if(
        self,
        record: Record,
        changes: Mapping[str, object] | None = None,
        *,
        action: str | None = None,
    ) -> WhatIf:
        """Say what some changes, an action, or both would do to a customer's risk.

        Args:
            record: One row of a table, as a dict.
            changes: New values by column. A number may be moved by a step: `"-10%"` or `"+5"`.
            action: The id of an action to take as accepted.
        """
        accepted = self.playbook.action(action) if action else None
        customer, simulator = self._trusted(record), self._stages.simulator
        return what_if(self.playbook, self.model, simulator, customer, changes or {}, accepted)

    def drivers(self, frame: Source | Location) -> pd.DataFrame:
        """Give SHAP values in log-odds, a column per model input. Positive is towards leaving.

        They are relative to the training rows, and describe the model, not causes. A row's sum
        plus `result.attrs["base"]` is the log-odds of its risk. An untrusted row is all NaN.
        """
        frame = self._rows(frame)
        book = code_frame(frame, self.playbook)
        base, values = self.model.drivers(book.customers, self._background)
        drivers = pd.DataFrame(values, index=frame.index)
        drivers.iloc[book.untrusted] = np.nan
        drivers.attrs.update(base=base, units="log-odds")
        return drivers

    def importance(self, frame: Source | Location) -> pd.Series:
        """Give the global drivers: each input's mean absolute SHAP value, greatest first."""
        return self.drivers(frame).abs().mean().sort_values(ascending=False, kind="stable")

    def drift(self, frame: Source | Location) -> list[str]:
        """Describe each column whose values are far from those that the model was fitted on."""
        frame = self._rows(frame)
        rows = frame.iloc[:: len(frame) // _DRIFT_ROWS + 1]
        if self.playbook.history:
            rows = rows[~already_left(rows, self.playbook).to_numpy(bool, na_value=False)]
        return drift(
            self.playbook, self.training.spreads, code_frame(rows, self.playbook).customers
        )

    def recourse(
        self,
        frame: Source | Location,
        target: float = 0.5,
        *,
        method: Method = "exact",
        alternatives: int = 0,
        top_k: int = 10,
    ) -> list[Recourse]:
        """Find, for each row, the changes to the playbook's levers that bring its risk down.

        The risks are the model's answers for the changed rows: associations, not proven effects.

        Args:
            frame: Customers.
            target: The risk to get below.
            method: `exact` finds the cheapest changes, with any model. `gradient` is the
                CF-XAI-DS paper's search, and needs the network.
            alternatives: How many other routes to look for, with the exact method.
            top_k: How many levers the gradient method may move, by global SHAP importance.
        """
        frame = self._rows(frame)
        find = self._finder(target, method, alternatives, top_k)
        ids = pa.array(as_ids(id_column(frame, self.playbook))).to_pylist()
        left = pa.array(already_left(frame, self.playbook)).to_pylist()
        return [
            Recourse(customer_id=customer_id, already_left=has_left, target=target, **fields)
            for customer_id, has_left, fields in zip(
                ids, left, find(code_frame(frame, self.playbook)), strict=True
            )
        ]

    def find_path(
        self,
        record: Record,
        target: float = 0.5,
        *,
        alternatives: int = 0,
        frozen: Collection[str] = (),
    ) -> Recourse:
        """Give one customer's exact `recourse`, leaving the `frozen` columns as they are."""
        customer_id, has_left = identify(record, self.playbook)
        find = replace(self._finder(target, "exact", alternatives), frozen=frozen)
        [fields] = find(code_record(record, self.playbook))
        return Recourse(customer_id=customer_id, already_left=has_left, target=target, **fields)

    @property
    def index(self) -> ActionIndex:
        """The playbook's actions, to be searched by meaning."""
        return self._stages.index

    @property
    def simulator(self) -> Simulator:
        """The playbook's actions, ready to run on coded customers."""
        return self._stages.simulator

    def choose(self, book: Book, restrictions: Restrictions | None = None) -> Chosen:
        """Prescribe for every row of a coded table, as arrays."""
        return choose_for_book(self._stages, book, self._candidates(None), restrictions)[0]

    def simulation(self, book: Book) -> Simulation:
        """Simulate every action for every row of a coded table, as arrays."""
        return simulation_of_book(self._stages, book)

    def _rows(self, given: Source | Location) -> pd.DataFrame:
        is_ready = isinstance(given, pd.DataFrame) and (
            not self.playbook.history or DATE_PROBLEM in given
        )
        return given if is_ready else self.export(given).frame  # pyright: ignore[reportReturnType]

    def _decide(
        self,
        customer: Customers,
        declined: Collection[str],
        action: str | None,
        candidates: Candidates | None,
        restrictions: Restrictions | None = None,
        caller: Caller | None = None,
    ) -> Decision:
        without = [declined] if isinstance(declined, str) else [*declined]
        shortlist = "all" if action else self._candidates(candidates)
        decision = self._stages.decide(customer, shortlist, without, restrictions, caller)
        return self._stages.insist(decision, action) if action else decision

    def _finder(self, *question: Any) -> Finder:
        return Finder(self.playbook, self.model, self.training.spreads, *question)

    @cached_property
    def _background(self) -> Customers:
        return background_of(self.playbook, self.training.spreads)

    @property
    def _saved(self) -> SavedAdvisor:
        return SavedAdvisor.model_construct(
            training=self.training,
            playbook=self.playbook,
            model=self.model,
            measurements=self.learned.measurements,
            rates=self.learned.rates,
        )

    def _trusted(self, record: Record) -> Customers:
        book = code_record(record, self.playbook)
        if book.problems:
            raise CarreError(f"This row cannot be trusted: {book.problems[0]}.")
        return book.customers

    def _candidates(self, given: Candidates | None) -> Candidates:
        if given is None:
            return self.playbook.retrieval.candidates
        return (
            given if isinstance(given, list | tuple | set | frozenset) else read_candidates(given)
        )
