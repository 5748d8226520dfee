"""The CARRE paper's split, and the samples by reason that prompts are judged on."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from ...catalog import CarreError, Playbook
from ...engine import Advisor
from ...engine.risk import examples_from
from ...engine.tables import as_ids, code_target
from ..harness import Case, Split

PER_REASON = 25
_SEED = 42


@dataclass(frozen=True)
class Study:
    """A table split 80 to 20 as in the paper, with an advisor fitted on the larger part."""

    advisor: Advisor
    train: pd.DataFrame
    test: pd.DataFrame

    @classmethod
    def of(cls, frame: pd.DataFrame, playbook: Playbook) -> Self:
        """Split the rows that can be trusted, and fit."""
        from sklearn.model_selection import train_test_split

        frame = frame.reset_index(drop=True).drop(index=[*examples_from(frame, playbook).problems])
        left = code_target(frame, playbook)[0]
        train, test = train_test_split(frame, test_size=0.2, stratify=left, random_state=_SEED)
        assert isinstance(train, pd.DataFrame)
        assert isinstance(test, pd.DataFrame)
        return cls(Advisor.fit(train, playbook), train, test)

    def cases(self, split: Split, per_reason: int = PER_REASON) -> list[Case]:
        """Sample up to `per_reason` customers of each reason, whatever their risk.

        `dev` comes from the test part, as in the paper, and `heldout` from the training part, so
        the two never share a customer. A smaller sample is the start of a larger one.
        """
        rows = (self.test if split == "dev" else self.train).sample(frac=1, random_state=_SEED)
        return customer_cases(self.advisor, rows, per_reason)


def customer_cases(advisor: Advisor, rows: pd.DataFrame, per_reason: int | None) -> list[Case]:
    """Make a case of each row that can be trusted, or of the first few of each reason."""
    table = advisor.prescribe(rows, explain=False, candidates="all").dropna(subset="reason")
    chosen = table.groupby("reason").head(per_reason) if per_reason else table
    if chosen.empty:
        raise CarreError("No row of these customers can be trusted.")
    ids, records = as_ids(chosen[advisor.playbook.id]), rows.loc[chosen.index]
    profiles = map(advisor.profile, records.to_dict("records"))
    return [Case(*each) for each in zip(ids.fillna(""), chosen["reason"], profiles, strict=True)]
