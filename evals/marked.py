"""Makes cases for the `chat` suite of the turns that were marked at the desk."""

import json
from pathlib import Path
from typing import Any

from ..catalog import CarreError
from ..engine.desk import KeptTurn
from ..engine.ledger import Businesses, Ledger
from ..engine.system import write_text
from .suites.cases import ONE_HELD_OUT_IN, lines_of


def add_marked_cases(ledger: Ledger, business: Businesses, path: Path) -> int:
    """Add to a file the marked turns that it does not have, and count them."""
    is_filled = path.is_file() and path.stat().st_size > 0
    lines = [line for line in lines_of(path) if line.strip()] if is_filled else []
    known = {_id_of(line, path) for line in lines}
    marked = map(KeptTurn.model_validate_json, ledger.turns.marked(business))
    new = [
        json.dumps(_case_of(turn, number), ensure_ascii=False)
        for number, turn in enumerate((x for x in marked if x.id not in known), len(lines) + 1)
    ]
    if new:
        write_text(path, "\n".join([*lines, *new, ""]))
    return len(new)


def _id_of(line: str, path: Path) -> str | None:
    try:
        case = json.loads(line)
        return case.get("id") if case["turns"] else None
    except (ValueError, TypeError, KeyError):
        raise CarreError(f"{path} is not a file of chat cases. Choose another name.") from None


def _case_of(turn: KeptTurn, number: int) -> dict[str, Any]:
    writes = [
        {"outcome": each.outcome, "action": each.action}
        | ({} if each.customer_id == turn.customer_id else {"customer_id": each.customer_id})
        for each in turn.proposed
    ]
    labels = {"customer": turn.customer_id, "writes": writes, "concern": turn.concern}
    start = turn.before.model_dump(mode="json", exclude_defaults=True)
    return {
        "review": " ".join(turn.marks),
        "turns": [{"user": turn.typed, **labels}],
        "call": start | {"offer": turn.before.offer},
        "playbook": turn.playbook,
        "split": "dev" if number % ONE_HELD_OUT_IN else "heldout",
        "id": turn.id,
    }
