"""The paper's stage 3-a: a model applies the reason rules, without ever seeing the chosen offer."""

import re
from collections.abc import Collection, Mapping

from langchain_core.messages import BaseMessage

from ...catalog import NO_ACTION, Playbook
from ...catalog.spelling import percent
from ...engine.deciding import ModelReason
from ...prompts import Prompt
from ..models.replies import Reply
from ..variables import Profile, profile_by_header, rule_variables


def reason_request(
    prompt: Prompt, playbook: Playbook, profile: Profile, risk: float, documents: Mapping[str, str]
) -> list[BaseMessage]:
    """Build the request from a profile and the retrieved documents, by action id."""
    case = {
        "profile": profile_by_header(profile),
        "risk": percent(risk),
        "actions": "\n\n".join(documents.values()),
    }
    return prompt.messages(rule_variables(playbook) | case)


def read_reason(
    reply: Reply, playbook: Playbook, retrieved: Collection[str], expected: str
) -> ModelReason:
    """Read the `Reason:` and `Plan:` lines, as text, Markdown or JSON, and note violations."""
    label = _field("reason", reply.text, [reason.id for reason in playbook.reasons])
    plan = _field("plan", reply.text, [*(action.id for action in playbook.actions), NO_ACTION])
    broken = {
        "malformed reply": label is None or plan is None,
        "unknown label": label and all(label != reason.id for reason in playbook.reasons),
        "plan outside the retrieved set": plan and plan != NO_ACTION and plan not in retrieved,
    }
    violations = [name for name, found in broken.items() if found]
    return ModelReason(label=label, plan=plan, agrees=label == expected, violations=violations)


def _field(name: str, text: str, known: list[str]) -> str | None:
    """Give the id that a field's last line starts with, or else its first word."""
    lines = re.findall(rf"""(?im)(?:^|[{{,])[\s>#*`"'-]{{0,8}}{name}[*`"' ]*:(.*)""", text)
    value = re.sub(r"[\W_]+", " ", lines[-1][:200]).upper().strip() if lines else ""
    for each in sorted(known, key=len, reverse=True):
        if f"{value} ".startswith(re.sub(r"[\W_]+", " ", each).upper() + " "):
            return each
    word = re.search(r"\w{1,40}", lines[-1]) if lines else None
    return word[0] if word else None
