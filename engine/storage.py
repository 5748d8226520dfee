"""An advisor on disk: a folder with one JSON file, so that replacing it is atomic."""

import json
from pathlib import Path

from pydantic import BaseModel, ValidationError, model_validator

from ..catalog import CarreError, Category, Playbook
from .files import replacing
from .risk.model import AdditiveModel, Steps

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


class SavedAdvisor(BaseModel, frozen=True):
    """The contents of the file."""

    format: int = FORMAT
    training: Training
    playbook: Playbook
    model: AdditiveModel

    @model_validator(mode="after")
    def _check_the_model_fits_the_playbook(self) -> "SavedAdvisor":
        terms = self.model.terms.items()
        levels = {name: term.heights.shape[-1] - 1 for name, term in terms if type(term) is Steps}
        columns = self.playbook.inputs.items()
        declared = {name: len(each.levels) for name, each in columns if type(each) is Category}
        if levels != declared or self.model.terms.keys() != self.playbook.inputs.keys():
            raise ValueError("the model's columns are not the playbook's")
        return self

    def write(self, folder: Path) -> None:
        """Write into a folder, leaving its other files alone."""
        if folder.exists() and not folder.is_dir():
            raise CarreError(f"{folder} is a file, and an advisor is saved as a folder.")
        with replacing(folder / FILE_NAME) as scratch:
            scratch.write_text(self.model_dump_json(indent=1, exclude_none=True), encoding="utf-8")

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
