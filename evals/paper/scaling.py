"""Table 12: whether flat retrieval still finds the best action among hundreds of documents."""

from itertools import product
from random import Random
from time import perf_counter

import numpy as np

from ...catalog import Action, Playbook
from ...engine.deciding import ActionIndex
from ..harness import Findings, Plot, Series, Table
from .cohort import DEPTH, Cohort

_SIZES = (6, 12, 25, 50, 100, 200, 400)
_SEGMENTS = ("new", "long-standing", "fiber", "DSL", "high-spending", "month-to-month")
_CHANNELS = ("by phone", "by email", "by text message", "in the app", "in a store")
_LEVERS = {
    "contract": [f"Move the customer to a contract of {n} months" for n in (6, 9, 18, 36)],
    "price": [f"Take {n}% off the customer's monthly charges" for n in (3, 5, 10, 15)],
    "payment": ["Move the customer to automatic bank transfer", "Send payment reminders"],
    "support": ["Add a trial of technical support", "Book a visit from a technician"],
    "security": ["Add a trial of online security", "Add identity protection"],
}


def scaling(cohort: Cohort) -> Findings:
    """Bury the six actions among synthetic variants, and look for the best one in the top five."""
    playbook, found = cohort.playbook, {}
    library = [*playbook.actions, *_variants(playbook)]
    families = np.array([action.family for action in library])
    best = cohort.oracle.action[:, None]
    for size in _SIZES:
        index = ActionIndex(playbook.replaced(main_actions=tuple(library[:size])))
        queries, whose = index.queries(cohort.customers)
        index.search(["Builds the index, which is not to be timed."], 1)
        start = perf_counter()
        nearest = index.search(queries, DEPTH)[1][whose]
        found[size] = {
            "query_ms": (perf_counter() - start) / len(queries) * 1000,
            "exact_recall": (nearest == best).any(axis=1).mean(),
            "family_recall": (families[nearest] == families[best]).any(axis=1).mean(),
        }
    table = Table(
        title="Larger catalogs (Table 12)",
        headers=["Documents", "Best action in the top 5", "Its family", "ms a query"],
        rows=[
            [
                str(size),
                f"{x['exact_recall']:.1%}",
                f"{x['family_recall']:.1%}",
                f"{x['query_ms']:.1f}",
            ]
            for size, x in found.items()
        ],
        note="Paper: the exact action is lost from 12 documents on; its family holds at 92% to "
        "100% up to 100 documents, and is lost beyond about 200.",
    )
    series = [
        Series(name=name, values=[each[key] for each in found.values()])
        for name, key in (("Best action", "exact_recall"), ("Its family", "family_recall"))
    ]
    plot = Plot(
        title="Recall by catalog size", kind="lines", labels=[*map(str, found)], series=series
    )
    return Findings(metrics={"scaling": found}, tables=[table], plots=[plot])


def _variants(playbook: Playbook) -> list[Action]:
    """Write documents in the real ones' style: other terms, for a segment, by a channel."""
    originals = {action.family: action for action in playbook.actions}
    levers = [(family, lever) for family, levers in _LEVERS.items() for lever in levers]
    combinations = [*product(levers, _SEGMENTS, _CHANNELS)]
    Random(42).shuffle(combinations)
    return [
        originals[family].model_copy(
            update={
                "id": f"A_{family.upper()}_{number}",
                "description": f"{lever}, offered {channel}.",
                "suits": f"{segment.capitalize()} customers.",
            }
        )
        for number, ((family, lever), segment, channel) in enumerate(combinations)
    ]
