"""When a person is fetched. A model may recommend it; only this decides."""

from msgspec import Struct

from deskbell.escalation.tables import Priority, Reason
from deskbell.tickets.tables import Findings
from deskbell.tools.registry import Call

MOST_MISSES = 3

# The first that applies is the reason given.
TRIGGERS: dict[Reason, Priority] = {
    "safety": "urgent",
    "urgent": "urgent",
    "critical": "urgent",
    "needs_a_person": "normal",
    "past_cap": "normal",
    "frustrated": "high",
    "asked": "normal",
    "unsafe": "high",
    "tool_failed": "high",
    "cannot_do": "normal",
    "defect": "high",
    "runbook_exhausted": "normal",
    "no_knowledge": "normal",
    "low_confidence": "normal",
    "unidentified": "normal",
    "not_understood": "normal",
}
ONLY_WHEN_HELPING: frozenset[Reason] = frozenset({"no_knowledge", "low_confidence", "unidentified"})
URGENCY: tuple[Priority, ...] = ("normal", "high", "urgent")


class EscalateToHuman(Call, frozen=True, tag="escalate_to_human"):
    """Hands the conversation to the business's team."""

    reason: Reason
    priority: Priority = "normal"
    findings: Findings | None = None


class Signs(Struct, frozen=True, kw_only=True):
    danger: bool = False
    """One of the template's safety phrases."""
    asked: bool = False
    frustrated: bool = False
    required: Priority | None = None
    """The template wants a person for the answer just given."""
    misses: int = 0
    """Messages in a row that were not understood."""
    found: frozenset[Reason] = frozenset()
    """By the helpdesk, or by the caps on bookings."""
    helping: bool = False
    """A Get help case is under way."""


def escalation_for(signs: Signs) -> EscalateToHuman | None:
    present: dict[Reason, bool] = {
        "safety": signs.danger,
        "urgent": signs.required == "urgent",
        "needs_a_person": signs.required is not None,
        "frustrated": signs.frustrated,
        "asked": signs.asked,
        "not_understood": signs.misses >= MOST_MISSES,
    }
    found = signs.found if signs.helping else signs.found - ONLY_WHEN_HELPING
    if not (reasons := [reason for reason in TRIGGERS if present.get(reason) or reason in found]):
        return None
    priorities = [signs.required or "normal", *(TRIGGERS[reason] for reason in reasons)]
    return EscalateToHuman(reasons[0], max(priorities, key=URGENCY.index))
