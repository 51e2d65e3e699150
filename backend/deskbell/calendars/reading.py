"""What reading an outside calendar finds, whatever kind it is. Times are seconds since 1970."""

from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from uuid import UUID

from msgspec import Struct

from deskbell.infra.errors import TooLarge
from deskbell.scheduling.spans import Span

MAX_BYTES = 20_000_000
MAX_OCCURRENCES = 50_000
UID_SUFFIX = "@deskbell"


class Window(Struct, frozen=True):
    start: datetime
    end: datetime
    zone: tzinfo
    """Where all-day events and times without a zone are."""

    def second_of(self, moment: date | datetime) -> int:
        if not isinstance(moment, datetime):
            moment = datetime.combine(moment, time())
        return int((moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).timestamp())

    def clip(self, span: Span) -> Span | None:
        start, end = max(span[0], self.second_of(self.start)), min(span[1], self.second_of(self.end))
        return (start, end) if start < end else None


class Occurrence(Struct, frozen=True, kw_only=True):
    span: Span
    free: bool = False
    all_day: bool = False
    booking_id: UUID | None = None
    """Set if some Deskbell made the event, not necessarily for this business."""
    stamp: str | None = None
    """Set on the copies that syncing wrote. Tells what they said."""
    place: str = ""
    """Where the calendar keeps the event."""


class Reading(Struct):
    window: Window
    occurrences: list[Occurrence] = []
    unreadable: int = 0
    """Events that could not be read in full. What could be made out of them is among the occurrences."""

    def add(self, occurrence: Occurrence) -> None:
        if self.window.clip(occurrence.span):
            self.occurrences.append(occurrence)
        if len(self.occurrences) > MAX_OCCURRENCES:
            raise TooLarge(f"The calendar has more than {MAX_OCCURRENCES:,} events, counting repeats.")


def booking_id_in(uid: str) -> UUID | None:
    """The id may be followed by a dot and a calendar's own mark."""
    if uid.endswith(UID_SUFFIX):
        with suppress(ValueError):
            return UUID(uid.removesuffix(UID_SUFFIX).partition(".")[0])
    return None
