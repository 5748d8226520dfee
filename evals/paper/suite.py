"""The paper's experiments, as one suite."""

from functools import partial

import pandas as pd

from ...catalog import CarreError, Playbook
from ...catalog.sample import is_synthetic
from ...engine.tables import Directory, id_column
from ..harness import Experiments, Findings, Table
from ..suites.splits import Study
from .choosing import depths, methods, penalties
from .classifiers import quality, smoothness
from .cohort import Cohort
from .scaling import scaling

_CASES = {
    "2514-GINMM": "CONTRACT_RISK, A_CONTRACT_24M, drop 0.326",
    "2077-MPJQO": "PAYMENT_FRICTION, A_CONTRACT_24M, drop 0.330",
    "8258-GSTJK": "CONTRACT_RISK, which its model missed",
    "1166-PQLGG": "OTHER, NONE, risk 0.002",
}


def case_studies(cohort: Cohort) -> Findings:
    """Table 9: the four customers, if the table is the paper's."""
    directory = Directory(cohort.study.test, cohort.playbook)
    present = [each for each in _CASES if each in {*directory.ids}]
    found = {each: cohort.study.advisor.advise(directory.find(each)) for each in present}
    rows = [
        [
            each,
            f"{one.risk:.4f}",
            f"{one.reason}, {one.action}",
            f"{one.offer.risk_drop:.4f}" if one.offer else "",
            _CASES[each],
        ]
        for each, one in found.items()
    ]
    headers = ["Customer", "Risk", "Reason and offer", "Drop", "Paper"]
    is_other = len(found) < len(_CASES)
    return Findings(
        metrics={"case_studies": {each: one.model_dump() for each, one in found.items()}},
        tables=[Table(title="Case studies (Table 9)", headers=headers, rows=rows)] if rows else [],
        warnings=["This is not the paper's table, so its figures will not match."] * is_other,
    )


_PARTS = (quality, methods, depths, penalties, case_studies, smoothness, scaling)


def paper_suite(frame: pd.DataFrame) -> Experiments:
    """Give every experiment, on a table shaped like Telco's."""
    playbook = Playbook.load("telco-paper")
    cohort = Cohort(Study.of(frame, playbook))
    if cohort.frame.empty:
        raise CarreError("No test customer has a risk of 0.5 or more, so there is no cohort.")
    return Experiments(
        "paper",
        {part.__name__: partial(part, cohort) for part in _PARTS},
        frame.to_csv(index=False),
        is_synthetic=is_synthetic(id_column(frame, playbook).iloc[0]),
        playbook=playbook.name,
    )
