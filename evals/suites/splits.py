"""The CARRE paper's split, and the samples by reason that prompts are judged on."""

from dataclasses import dataclass
from typing import Literal, Self

import pandas as pd

from ...catalog import CarreError, Playbook
from ...engine import Advisor
from ...engine.risk import examples_from
from ...engine.tables import as_ids, code_target
from ..harness import Case
from ..harness.running import fingerprint

Split = Literal["dev", "heldout"]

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

    def options(self, split: Split) -> dict[str, str]:
        """Give the settings that a run on this study should record."""
        playbook = self.advisor.playbook
        return {"split": split, "playbook": f"{playbook.name} {fingerprint(playbook.model_dump())}"}

    def cases(self, split: Split, per_reason: int = PER_REASON) -> list[Case]:
        """Sample up to `per_reason` customers of each reason, whatever their risk.

        `dev` comes from the test part, as in the paper, and `heldout` from the training part, so
        the two never share a customer. A smaller sample is the start of a larger one.
        """
        rows = (self.test if split == "dev" else self.train).sample(frac=1, random_state=_SEED)
        table = self.advisor.prescribe(rows, explain=False, candidates="all")
        chosen = table.dropna(subset="reason").groupby("reason").head(per_reason)
        if chosen.empty:
            raise CarreError("No row of this split can be trusted.")
        ids, records = as_ids(chosen[self.advisor.playbook.id]), rows.loc[chosen.index]
        profiles = map(self.advisor.profile, records.to_dict("records"))
        return [
            Case(*each) for each in zip(ids.fillna(""), chosen["reason"], profiles, strict=True)
        ]
