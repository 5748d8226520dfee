"""The patterns that suggest why a customer might leave."""

from .conditions import Condition
from .declared import Declared, OneOrMore, Text


class Reason(Declared):
    """A rule. A customer's reason is the first rule whose conditions all hold."""

    id: Text
    label: Text | None = None
    """Completes "a pattern that suggests ...". The id in lower case, by default."""
    when: OneOrMore[Condition] = ()
    """Conditions that must all hold. The last rule has none, and takes everyone who is left."""
    answered_by: OneOrMore[Text] = ()
    """The families of action that speak to this reason."""
    concern: Text | None = None
    """Completes "That does not address ...". The label, by default."""
    mention: OneOrMore[Text] = ()
    """Columns that the explanation quotes besides those of the conditions."""

    @property
    def title(self) -> str:
        """What to call the reason in a sentence."""
        return self.label or self.id.replace("_", " ").lower()

    @property
    def quoted(self) -> tuple[str, ...]:
        """The columns that an explanation of this reason quotes."""
        return tuple(dict.fromkeys([*(condition.column for condition in self.when), *self.mention]))
