"""Finds the results in the thread that "it" or "the second one" refers to."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from deskbell.copilot.schemas import CopilotExchange, CopilotQuestion
from deskbell.infra.errors import BadInput
from deskbell.infra.text import pluralize

ShownKind = Literal["booking", "ticket", "customer"]

_KIND_BY_CARD: dict[str | None, ShownKind] = {
    "bookings": "booking",
    "customers": "customer",
    "tickets": "ticket",
    "ticket": "ticket",
    "saved_ticket": "ticket",
}


class ShownList(Struct, frozen=True):
    kind: ShownKind
    ids: list[str]
    question: CopilotQuestion | None
    """The question that was asked along with the list."""

    def id_at(self, index: int) -> str:
        if not -len(self.ids) <= index < len(self.ids):
            raise BadInput(f"That list has only {pluralize(len(self.ids), self.kind)}.")
        return self.ids[index]


def find_latest_list(thread: Sequence[CopilotExchange], kind: ShownKind | None = None) -> ShownList | None:
    for exchange in reversed(thread):
        for result in reversed(exchange.results):
            if (shown := _KIND_BY_CARD.get(result.card)) and kind in (None, shown) and "ids" in result.data:
                return ShownList(shown, result.data["ids"], exchange.question)
    return None


def last_shown_ids(thread: Sequence[CopilotExchange], kind: ShownKind) -> list[str]:
    """The ids in the last answer, whether in its results or in the preview of its draft."""
    if not thread:
        return []
    previews = [plan.steps[0].outcome for plan in thread[-1].plans if plan.kind == "draft"]
    # The number in the preview of a new ticket may go to someone else's.
    kept = [each for each in previews if each and not each.made]
    shown = [each.data for each in (*thread[-1].results, *kept) if _KIND_BY_CARD.get(each.card) == kind]
    return [each for data in shown for each in (data["ids"] if "ids" in data else [data["id"]])]
