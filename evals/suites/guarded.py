"""A model under test, as production runs it."""

from dataclasses import dataclass
from typing import Any

from ...agent import ModelClient
from ...prompts import Prompt


@dataclass(frozen=True)
class GuardedModel:
    """A model with its prompt, and the verifier of its own words."""

    client: ModelClient
    prompt: Prompt
    verifier: ModelClient
    verify_prompt: Prompt

    @property
    def settings(self) -> dict[str, Any]:
        """The same, as a run records them."""
        verifying = {"verifier": self.verifier, "verify_prompt": self.verify_prompt}
        return {"model": self.client, "prompt": self.prompt, **verifying}
