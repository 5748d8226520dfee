"""What callers say is wrong, and how the desk is to answer it."""

from typing import Annotated

from pydantic import Field

from .actions import Action
from .declared import Declared, OneOrMore, Text


class Concern(Declared):
    """One cause for leaving that a caller may give."""

    id: Text
    label: Text | None = None
    """Completes "Their concern is ...". The id in lower case, by default."""
    examples: Annotated[OneOrMore[Text], Field(min_length=1, max_length=100)]
    """How people put it. A dozen varied sentences are a start, and fifty do better."""
    answered_by: OneOrMore[Text] = ()
    """The actions or families that answer it. There may be none."""
    rules_out: OneOrMore[Text] = ()
    """The actions or families that must not be offered to someone who has it."""
    guidance: Text | None = None
    """What staff should do or say."""
    stop_selling: bool = False
    """Makes no offer at all."""

    @property
    def title(self) -> str:
        """What to call the concern in a sentence."""
        return self.label or self.id.replace("_", " ").lower()

    def is_answered_by(self, action: Action) -> bool:
        """Tell whether the playbook says that an action answers this."""
        return not action.names.isdisjoint(self.answered_by)

    def forbids(self, action: Action) -> bool:
        """Tell whether an action must not be offered."""
        return self.stop_selling or not action.names.isdisjoint(self.rules_out)


class Calls(Declared):
    """How the desk treats callers."""

    leaving_risk: Annotated[float, Field(gt=0, lt=1)] = 0.5
    """The least risk that is assumed for someone who asks to leave."""
    days_after_declined: Annotated[float, Field(ge=0, le=36_500)] = 14
    """How long someone who declined an offer stays out of the queue."""
    days_after_no_answer: Annotated[float, Field(ge=0, le=36_500)] = 1
    """The same for someone who did not answer."""
    days_after_stop_selling: Annotated[float, Field(ge=0, le=36_500)] = 90
    """The same for someone with a concern that stops all selling."""
