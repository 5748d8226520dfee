"""An advisor on disk: a folder with one JSON file, so that replacing it is atomic."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ...catalog import CarreError, Playbook
from ..deciding import Measurement, Rates
from ..risk import (
    AdditiveModel,
    BoostedModel,
    Classifier,
    Network,
    RiskModel,
    Spread,
    SuppliedModel,
    background_of,
)
from ..system import write_text

FORMAT = 2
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
    as_of: Annotated[str | None, Field(exclude_if=lambda x: not x)] = None
    """The date of the export, if it had dates."""
    no_better_than_chance: Annotated[bool, Field(exclude_if=lambda x: not x)] = False
    """Whether the model was judged, and its ranking could not be told from a random one."""


class SavedAdvisor(BaseModel, frozen=True):
    """The contents of the file."""

    format: int = FORMAT
    training: Training
    playbook: Playbook
    model: Annotated[
        AdditiveModel | BoostedModel | Network | SuppliedModel, Field(discriminator="kind")
    ]
    measurements: tuple[Measurement, ...] = ()
    rates: Annotated[Rates, Field(exclude_if=lambda rates: rates == Rates())] = Rates()

    @property
    def fingerprint(self) -> str:
        """A hash of the contents. Plans hold it, so a new format must not change it."""
        first_format = self.model_copy(update={"format": 1})
        return sha256(first_format.model_dump_json().encode()).hexdigest()[:12]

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
        content = self.model_dump(mode="json")
        text = json.dumps(content | {"checksum": _checksum(content)}, indent=1, allow_nan=False)
        write_text(folder / FILE_NAME, text)

    @staticmethod
    def is_in(folder: Path) -> bool:
        """Tell whether a folder holds an advisor."""
        return (folder / FILE_NAME).is_file()

    @classmethod
    def read(cls, folder: Path) -> "SavedAdvisor":
        """Read from a folder, or say why that cannot be done."""
        path = folder / FILE_NAME
        if not path.is_file():
            raise CarreError(f"{folder} holds no advisor. Make one with `carre fit`.")
        advice = "Restore it, or fit again."
        try:
            content = json.loads(path.read_bytes())
            version, checksum = int(content["format"]), content.pop("checksum", None)
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
            raise CarreError(f"{path} is damaged ({error!r}). {advice}") from error
        if version > FORMAT:
            raise CarreError(f"{path} has format {version}, from a newer carre. Upgrade carre.")
        if checksum != _checksum(content):
            raise CarreError(f"{path} is damaged or was edited: its checksum is wrong. {advice}")
        return cls.model_validate(content)


def _checksum(content: dict[str, Any]) -> str:
    """Hash the values and not their layout, so that other line endings do no harm."""
    return sha256(json.dumps(content).encode()).hexdigest()
