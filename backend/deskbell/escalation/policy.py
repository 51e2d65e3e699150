"""Pure rules: when to escalate, with which reason and priority, and reply deadlines in opening hours."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from deskbell.availability.spans import Span, from_minute, local_minute, to_minute
from deskbell.escalation.schemas import EscalateToHuman, EscalationPriority, EscalationReason, EscalationSigns
from deskbell.tenants.business import Business

MAX_MISSES = 3

# The first that applies is the reason given.
PRIORITY_BY_REASON: dict[EscalationReason, EscalationPriority] = {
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
HELP_CASE_REASONS: frozenset[EscalationReason] = frozenset({"no_knowledge", "low_confidence", "unidentified"})
PRIORITY_ORDER: tuple[EscalationPriority, ...] = ("normal", "high", "urgent")


def _open_spans(business: Business, now: datetime) -> Iterator[Span]:
    """The business's opening hours for the year from now."""
    reached = to_minute(now)
    for offset in range(-1, 366):
        day = business.today(now) + timedelta(days=offset)
        for opens, closes in business.hours_on(day):
            if (end := local_minute(day, closes, business.zone)) > reached:
                yield max(local_minute(day, opens, business.zone), reached), end
                reached = end


def next_opening(business: Business, now: datetime) -> datetime | None:
    """When the business next opens. None while it is open, and when its hours are not known."""
    start, _ = next(_open_spans(business, now), (0, 0))
    is_closed = start > to_minute(now) and not business.starter_hours
    return from_minute(start, business.zone) if is_closed else None


def add_opening_hours(business: Business, now: datetime, hours: float) -> datetime:
    """The time after this many opening hours, or clock hours for a business that never opens."""
    left = round(hours * 60)
    for start, end in _open_spans(business, now):
        if start + left <= end:
            return from_minute(start + left)
        left -= end - start
    return now + timedelta(hours=hours)


def decide_escalation(signs: EscalationSigns) -> EscalateToHuman | None:
    present: dict[EscalationReason, bool] = {
        "safety": signs.danger,
        "urgent": signs.template_priority == "urgent",
        "needs_a_person": signs.template_priority is not None,
        "frustrated": signs.frustrated,
        "asked": signs.asked,
        "not_understood": signs.misses >= MAX_MISSES,
    }
    found = signs.reported_reasons if signs.in_help_case else signs.reported_reasons - HELP_CASE_REASONS
    if not (reasons := [reason for reason in PRIORITY_BY_REASON if present.get(reason) or reason in found]):
        return None
    priorities = [signs.template_priority or "normal", *(PRIORITY_BY_REASON[reason] for reason in reasons)]
    return EscalateToHuman(reasons[0], max(priorities, key=PRIORITY_ORDER.index))
