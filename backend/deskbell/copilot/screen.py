"""What the thread has shown, which "it" and "the second one" point at."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from deskbell.copilot.exchanges import Exchange, Question
from deskbell.infra.errors import BadInput
from deskbell.infra.text import counted

Kind = Literal["booking", "ticket", "customer"]

_KINDS: dict[str | None, Kind] = {
    "bookings": "booking",
    "customers": "customer",
    "tickets": "ticket",
    "ticket": "ticket",
    "saved_ticket": "ticket",
}
"""By card."""


class Listing(Struct, frozen=True):
    kind: Kind
    ids: list[str]
    question: Question | None
    """The one that was asked with it."""

    def at(self, index: int) -> str:
        if not -len(self.ids) <= index < len(self.ids):
            raise BadInput(f"That list has only {counted(len(self.ids), self.kind)}.")
        return self.ids[index]


def latest_listing(thread: Sequence[Exchange], kind: Kind | None = None) -> Listing | None:
    for exchange in reversed(thread):
        for result in reversed(exchange.results):
            if (shown := _KINDS.get(result.card)) and kind in (None, shown) and "ids" in result.data:
                return Listing(shown, result.data["ids"], exchange.question)
    return None


def just_shown(thread: Sequence[Exchange], kind: Kind) -> list[str]:
    """The ids in the last answer, whether in its results or in the preview of its draft."""
    if not thread:
        return []
    previews = [plan.steps[0].outcome for plan in thread[-1].plans if plan.kind == "draft"]
    # The number in the preview of a new ticket may go to someone else's.
    kept = [each for each in previews if each and not each.made]
    shown = [each.data for each in (*thread[-1].results, *kept) if _KINDS.get(each.card) == kind]
    return [each for data in shown for each in (data["ids"] if "ids" in data else [data["id"]])]
