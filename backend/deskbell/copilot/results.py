"""What every tool of the copilot gives back."""

from typing import Any

from msgspec import Struct

from deskbell.tools.registry import Call


class Change(Struct, frozen=True):
    """One line of what a write does. A person approves these, so they must say all that it does."""

    subject: str
    """Such as "T-4 Refund for order 88"."""
    what: str
    """Such as "Priority", or "Cancelled" with neither value."""
    before: str | None = None
    after: str | None = None
    warns: bool = False
    """It says what could not be done."""


class Result(Struct, frozen=True):
    text: str
    """One plain sentence, in the past tense for a write."""
    data: Any = None
    """Of the tool's `gives`. Its card shows it, later steps refer to it, and a model sees it slimmed."""
    card: str | None = None
    """The name of a template in dashboard/templates/copilot/cards."""
    changes: tuple[Change, ...] = ()
    made: tuple[str, ...] = ()
    """The ids of what a write created. They may differ between its preview and its run."""
    proposal: Call | None = None
    """A write that a reading tool has drafted, for the person to accept."""
