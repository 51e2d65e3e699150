"""The words of tickets, tools and runbooks. A pair is a badge's text and tone."""

import json
from collections.abc import Mapping

TICKET_STATUSES = {"open": "Open", "in_progress": "In progress", "resolved": "Resolved", "closed": "Closed"}
STATUS_TONES = {"open": "accent", "in_progress": "accent", "resolved": "good", "closed": ""}
TICKET_PRIORITIES = {"P1": "P1 Urgent", "P2": "P2 High", "P3": "P3 Normal", "P4": "P4 Low"}
ORIGINS = {"visitor": "Filed by a visitor", "hand_off": "Handed off", "staff": "Written by your team"}
RELATIONS = {
    "related": "Related to",
    "duplicate": "Duplicate of",
    "duplicated_by": "Duplicated by",
    "blocks": "Blocks",
    "blocked_by": "Blocked by",
}
FIXES = {
    "verified": "Verified by your product",
    "said_so": "The visitor said so",
    "staff": "Checked by your team",
}
CASE_WAITS = {
    "visitor": "the visitor",
    "tool": "a tool",
    "approval": "your approval",
    "evidence": "evidence that the fix worked",
}

RISKS = {
    "low": ("Low risk", ""),
    "minor": ("Keeps what the visitor gives", ""),
    "medium": ("Medium risk", "warn"),
    "high": ("High risk", "bad"),
}
RISK_CHOICES = {
    "low": "Low: it only reads",
    "medium": "Medium: the visitor must agree",
    "high": "High: your team must approve too",
}
PERMISSIONS = {
    "chat": "Any chat",
    "helpdesk": "Agent mode",
    "account": "Signed-in customers",
    "filing": "Only after File it",
}
RUN_STATUSES = {
    "awaiting_approval": ("Needs approval", "warn"),
    "queued": ("Waiting to run", ""),
    "running": ("Running", "accent"),
    "done": ("Done", "good"),
    "failed": ("Failed", "bad"),
    "refused": ("Not allowed", "bad"),
    "rejected": ("Rejected", "warn"),
    "cancelled": ("Called off", ""),
}
STEP_KINDS = {
    "ask": "Ask a question",
    "instruct": "Give instructions",
    "tool": "Call a tool",
    "verify": "Verify the fix",
    "escalate": "Hand over to your team",
}


def as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def as_lines(pairs: Mapping[str, object]) -> str:
    return "\n".join(f"{name}: {value}" for name, value in pairs.items())


def as_conditions(pairs: Mapping[str, str]) -> str:
    return " and ".join(f"{name} is {value}" for name, value in pairs.items())
