"""The values of a ticket's fields in a message: its number, status, priority and whose it is."""

import re
from collections.abc import Mapping

TICKET = r"(?:ticket\s+(?:t-?|#)?|t-?|#)(\d{1,9})"

STATUSES = (
    dict.fromkeys(("open", "reopen", "re-open"), "open")
    | dict.fromkeys(("in progress", "in_progress"), "in_progress")
    | dict.fromkeys(("resolve", "resolved", "solved", "done", "fixed", "sorted"), "resolved")
    | dict.fromkeys(("close", "closed"), "closed")
)
STANDINGS = (
    STATUSES
    | dict.fromkeys(("escalated", "escalations"), "escalated")
    | dict.fromkeys(("unfinished", "unresolved", "outstanding"), "unfinished")
    | {"overdue": "overdue"}
)
"""What a list can be narrowed to."""
PRIORITY_NAMES = {"urgent": "P1", "high": "P2", "normal": "P3", "medium": "P3", "low": "P4"}
PRIORITIES = PRIORITY_NAMES | {f"p{level}{plural}": f"P{level}" for level in "1234" for plural in ("", "s")}
ASSIGNEES = dict.fromkeys(("my", "mine", "myself", "to me", "for me", "with me"), "me") | dict.fromkeys(
    ("unassign", "unassigned", "nobody"), "nobody"
)

_REFERENCE = re.compile(rf"(?<!\w){TICKET}\b", re.IGNORECASE)
_BARE_NUMBER = re.compile(r"(?<![\w:/.-])(\d{1,9})(?![\w:/-])")
_NEGATION = re.compile(r"\b(?:not|no longer|never|isnt|dont)\b|n['’]t\b", re.IGNORECASE)


def references_in(text: str) -> tuple[str, ...]:
    """Bare numbers count only where no ticket is named in full."""
    numbers = _REFERENCE.findall(text) or _BARE_NUMBER.findall(text)
    return tuple(dict.fromkeys(f"T-{int(number)}" for number in numbers))


def value_in(text: str, values: Mapping[str, str]) -> str | None:
    """None unless exactly one is named, and nothing is denied: "not urgent" names no priority."""
    named = {value for word, value in values.items() if re.search(rf"\b{word}\b", text, re.IGNORECASE)}
    return named.pop() if len(named) == 1 and not _NEGATION.search(text) else None
