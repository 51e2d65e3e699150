"""Escalation reasons and priorities, the signs that the policy weighs, and the call that escalates."""

from typing import Literal

from msgspec import Struct

from deskbell.tickets.schemas import TicketFindings
from deskbell.tools.registry import ToolCall

EscalationReason = Literal[
    "safety",
    "urgent",
    "critical",
    "needs_a_person",
    "past_cap",
    "frustrated",
    "asked",
    "unsafe",
    "tool_failed",
    "cannot_do",
    "defect",
    "runbook_exhausted",
    "no_knowledge",
    "low_confidence",
    "unidentified",
    "not_understood",
]
EscalationPriority = Literal["normal", "high", "urgent"]


class EscalateToHuman(ToolCall, frozen=True, tag="escalate_to_human"):
    """Hands the conversation to the business's team."""

    reason: EscalationReason
    priority: EscalationPriority = "normal"
    findings: TicketFindings | None = None


class EscalationSigns(Struct, frozen=True, kw_only=True):
    danger: bool = False
    """One of the template's safety phrases."""
    asked: bool = False
    frustrated: bool = False
    template_priority: EscalationPriority | None = None
    """The template wants a person for the answer just given."""
    misses: int = 0
    """Messages in a row that were not understood."""
    reported_reasons: frozenset[EscalationReason] = frozenset()
    """The reasons that the helpdesk or the booking limits found."""
    in_help_case: bool = False
    """A Get help case is under way."""
