"""An advisor on disk: a folder with one JSON file, so that replacing it is atomic."""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, ValidationError, model_validator

from ..catalog import CarreError, Category, Playbook
from .files import write_text
from .offers.measurement import Measurement
from .offers.simulation import Simulator
from .risk.additive import AdditiveModel
from .risk.boosted import BoostedModel
from .risk.model import RiskModel
from .risk.network.model import Network
from .risk.spreads import Spread, background_of
from .risk.supplied import Classifier, SuppliedModel

FORMAT = 1
FILE_NAME = "advisor.json"


class Training(BaseModel, frozen=True):
    """What an advisor was fitted on."""

    rows: int
    left: int
    skipped: int
    """Rows left out because they could not be trusted."""
    unseen: list[str]
    """The declared columns and levels that no row had."""
    synthetic: bool
    spreads: dict[str, Spread]


class SavedAdvisor(BaseModel, frozen=True):
    """The contents of the file."""

    format: int = FORMAT
    training: Training
    playbook: Playbook
    model: Annotated[
        AdditiveModel | BoostedModel | Network | SuppliedModel, Field(discriminator="kind")
    ]
    measurements: tuple[Measurement, ...] = ()

    @model_validator(mode="after")
    def _check_the_model_fits_the_playbook(self) -> "SavedAdvisor":
        """Score rows that hold each category's last level, to find a mismatch now and not later."""
        rows = dict(background_of(self.playbook, self.training.spreads))
        for name, column in self.playbook.inputs.items():
            if isinstance(column, Category):
                rows[name] = np.full_like(rows[name], len(column.levels) - 1)
        if not isinstance(self.model, SuppliedModel):
            Simulator(self.playbook, self.model, self.measurements)(rows)
        return self

    def model_with(self, classifier: Classifier | None) -> RiskModel:
        """Give the model, which needs a classifier if and only if it was fitted with one."""
        if isinstance(self.model, SuppliedModel) and classifier is not None:
            background = background_of(self.playbook, self.training.spreads)
            return self.model.with_classifier(classifier, background)
        if isinstance(self.model, SuppliedModel):
            raise CarreError(
                "This advisor uses your own classifier, which is not saved with it. "
                "In Python, give it again: Advisor.load(folder, risk_model=classifier)."
            )
        if classifier is not None:
            raise CarreError("This advisor has a model of its own. To use another, fit again.")
        return self.model

    def write(self, folder: Path) -> None:
        """Write into a folder, leaving its other files alone."""
        if folder.exists() and not folder.is_dir():
            raise CarreError(f"{folder} is a file, and an advisor is saved as a folder.")
        write_text(folder / FILE_NAME, self.model_dump_json(indent=1))

    @classmethod
    def read(cls, folder: Path) -> "SavedAdvisor":
        """Read from a folder, or say why that cannot be done."""
        path = folder / FILE_NAME
        if not path.is_file():
            raise CarreError(f"{folder} holds no advisor. Make one with `carre fit`.")
        try:
            saved = json.loads(path.read_bytes())
            version = saved["format"]
            if version <= FORMAT:
                return cls.model_validate(saved)
        except (ValueError, TypeError, LookupError) as error:
            cause = error.errors()[0]["msg"] if isinstance(error, ValidationError) else repr(error)
            raise CarreError(f"{path} is damaged ({cause}). Restore it, or fit again.") from error
        raise CarreError(f"{path} has format {version}, from a newer carre. Upgrade carre.")
