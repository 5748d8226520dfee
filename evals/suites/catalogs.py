"""The `catalogs` suite: finding the best of hundreds or thousands of executable actions."""

from collections.abc import Sequence
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from ...catalog import NO_ACTION, Playbook
from ...engine import Advisor
from ...engine.tables import Book, code_frame
from ..harness import Attempt, Case, Findings, Grade, Suite, Table
from ..harness.running import fingerprint
from .splits import Study

_CUSTOMERS = 1_000
_CHANNELS = ("by phone", "by email", "by text message", "in the app", "in a store")
_WAYS = {"all eligible": None, "5 by family": 5, "3 by family": 3, "5 flat": 5}


def large_playbook(size: int, seed: int = 0) -> Playbook:
    """Give `telco` with variants that trade price against acceptance, up to `size` actions."""
    declared, rng = Playbook.load("telco").model_dump(mode="json"), np.random.default_rng(seed)
    mains = declared["actions"]
    for number in range(size - len(mains)):
        main, generosity = mains[number % len(mains)], rng.uniform(0.3, 1.8)
        variant: dict[str, Any] = {"id": f"{main['id']}_{number}", "script": None}
        variant["acceptance"] = min(main["acceptance"] * generosity**0.5 * rng.uniform(0.9, 1), 1)
        if main["assumed_effect"]:
            percent = round(8 * generosity, 1)
            variant["label"] = f"{percent:g}% off the monthly bill"
            variant["changes"] = [{"column": "MonthlyCharges", "times": 1 - percent / 100}]
            variant["price"] = main["price"] | {"share": round(percent / 100, 9)}
            variant["assumed_effect"] = main["assumed_effect"] * generosity**0.7
        else:
            variant["price"] = round(main["price"]["amount"] * generosity)
            variant["label"] = f"{main['label']}, with a ${variant['price']} credit"
        variant["description"] = f"Offer {variant['label']}, {rng.choice(_CHANNELS)}."
        main["variants"].append(variant)
    return Playbook.model_validate(declared)


class CatalogsSuite(Suite):
    """Compares shortlists with a search of the whole catalog, for held-out customers."""

    name = "catalogs"
    stops_at_an_error = True

    def __init__(self, frame: pd.DataFrame, sizes: Sequence[int]) -> None:
        self._study, data = Study.of(frame, Playbook.load("telco")), frame.to_csv(index=False)
        self.cases = [Case(str(size), self.name, fingerprint(data)) for size in sizes]
        self.settings = {"sizes": [*sizes]}
        self.is_synthetic = self._study.advisor.training.synthetic

    def attempt(self, case: Case) -> Grade:
        """Try each way of searching a catalog of one size."""
        fitted = self._study.advisor
        advisor = Advisor(large_playbook(int(case.id)), fitted.model, fitted.training)
        return Grade(details=_compare(advisor, self._study.test.head(_CUSTOMERS)))

    def summarise(self, records: list[Attempt]) -> Findings:
        """Give a row for each size and way."""
        found = {each.case: each.details for each in records}
        forms = {"family_recall": ".1%", "best_found": ".1%", "value_kept": ".1%", "ms": ".2f"}
        table = Table(
            title="Large catalogs",
            headers=[
                "Actions, candidates",
                "Best's family",
                "Best chosen",
                "Value kept",
                "ms each",
            ],
            rows=[
                [f"{int(size):,}, {way}", *(f"{x[key]:{form}}" for key, form in forms.items())]
                for size, ways in found.items()
                for way, x in ways.items()
            ],
            note="Among those with an offer worth making. The catalog has five families, so five "
            "candidates by family hold them all. Times leave out the embedding.",
        )
        return Findings(metrics={"catalogs": found}, tables=[table])


def _compare(advisor: Advisor, frame: pd.DataFrame) -> dict[str, dict[str, float]]:
    playbook, index = advisor.playbook, advisor.index
    frame = frame[advisor.prescribe(frame, explain=False)["action"] != NO_ACTION]
    customers, families = (
        code_frame(frame, playbook).customers,
        np.array([a.family for a in playbook.actions]),
    )
    outcomes = advisor.simulation(Book.of(customers))
    scores = np.where(outcomes.eligible, outcomes.score, -np.inf)
    is_kin, best, found = (
        families[:, None] == families[scores.argmax(axis=0)],
        scores.max(axis=0),
        {},
    )
    index.shortlist(customers, 1, outcomes.eligible)
    for way, k in _WAYS.items():
        # The index is shared, so that the documents are embedded once.
        retrieval = playbook.retrieval.model_copy(update={"flat": "flat" in way})
        index.playbook = playbook.replaced(retrieval=retrieval)
        start = perf_counter()
        chosen = advisor.prescribe(frame, explain=False, candidates=k or "all")["score"].to_numpy()
        seconds = perf_counter() - start
        listed = index.shortlist(customers, k, outcomes.eligible) if k else True
        found[way] = {
            "family_recall": (listed & is_kin).any(axis=0).mean(),
            "best_found": np.isclose(chosen, best).mean(),
            "value_kept": chosen.sum() / best.sum(),
            "ms": seconds * 1000 / len(frame),
        }
    return found
