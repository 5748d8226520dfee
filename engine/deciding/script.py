"""The words to say to a customer: the offer's real terms, and nothing about risk."""

from ...catalog import Action, Playbook
from ...catalog.templates import NEW, fill
from ..tables import Customers


def write_script(playbook: Playbook, action: Action, now: Customers, new: Customers) -> str | None:
    """Fill an action's script with one customer's values, as they are and as they would become."""

    def word(place: str) -> str:
        name = place.removeprefix(NEW)
        return playbook.column(name).show((now if name == place else new)[name].item())

    return action.script and fill(action.script, word)
