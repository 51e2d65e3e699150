"""What the calendar draws, on the business's wall clock, since a browser's zone rules may be old."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Literal
from uuid import UUID

from msgspec import Struct

from deskbell.dashboard.pages.bookings.one import stamp
from deskbell.dashboard.words import BOOKING_STATUSES
from deskbell.infra.database import Transaction
from deskbell.scheduling.availability import LONGEST_OCCUPANCY
from deskbell.scheduling.booking import Booking, bookings_between
from deskbell.scheduling.changing import MOVABLE
from deskbell.scheduling.classes import Session, list_sessions
from deskbell.scheduling.spans import Span, merged, minute_of, moment_of, whole_days
from deskbell.scheduling.working import Days, own_hours, time_off, working_periods
from deskbell.tenants.business import Business

Shade = Literal["closed", "time_off", "busy", "taken", "waiting"]

_CAPTIONS: dict[Shade, str] = {
    "time_off": "Time off",
    "busy": "Busy in own calendar",
    "waiting": "Free while it waits",
}
_SHADES = f"""
    SELECT calendar_id, 'taken', starts, ends FROM occupancies
    WHERE calendar_id = ANY($3) AND starts >= $1::int - {LONGEST_OCCUPANCY} AND starts < $2
      AND (held_until IS NULL OR held_until > $4)
    UNION ALL
    SELECT calendar_id, 'busy', lower(span), upper(span)
    FROM outside_busy, unnest(minutes * int4multirange(int4range($1, $2))) span WHERE calendar_id = ANY($3)
"""
_PAUSES = """
    SELECT booking_id, position, processing_after, processing_minutes FROM booking_lines
    WHERE booking_id = ANY($1) AND processing_minutes IS NOT NULL
"""


class Movable(Struct, frozen=True):
    booking: UUID
    start: str
    """Of the whole visit, which moves as far as any of its blocks is dragged."""
    was: str
    email: str | None


class Block(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Something to open if it has a `path`, and otherwise a shade behind those."""

    id: str
    column: UUID
    start: str
    end: str
    kind: str
    title: str = ""
    about: str = ""
    time: str = ""
    path: str | None = None
    """Under the bookings' address."""
    movable: Movable | None = None


class Drawer:
    def __init__(self, business: Business, days: Days) -> None:
        self._business, self._days = business, days
        self._span = whole_days(*days, business.zone)

    def _wall(self, minute: int) -> str:
        return f"{moment_of(minute, self._business.zone):%Y-%m-%dT%H:%M:00}"

    def _edges(self, span: Span) -> tuple[str, str]:
        start, end = map(self._wall, span)
        if end <= start:  # The clocks went back meanwhile.
            end = (datetime.fromisoformat(start) + timedelta(minutes=span[1] - span[0])).isoformat()
        return start, end

    def _shades(self, column: UUID, kind: Shade, spans: Iterable[Span]) -> Iterator[Block]:
        for first, last in merged(spans):
            if (first := max(first, self._span[0])) < (last := min(last, self._span[1])):
                start, end = self._edges((first, last))
                title = _CAPTIONS.get(kind, "")
                yield Block(
                    id=f"{column} {kind} {first}-{last}",
                    column=column,
                    start=start,
                    end=end,
                    kind=kind,
                    title=title,
                )

    def _visit(self, booking: Booking, pauses: dict[tuple[UUID, int], tuple[int, int]]) -> Iterator[Block]:
        movable = Movable(booking.id, self._wall(minute_of(booking.start)), stamp(booking), booking.email)
        status = "" if booking.status == "confirmed" else f"{BOOKING_STATUSES[booking.status]} · "
        for position, line in enumerate(booking.lines):
            spans = [(first := minute_of(line.start), last := minute_of(line.end))]
            if pause := pauses.get((booking.id, position)):
                gap = first + pause[0], first + sum(pause)
                spans = [(first, gap[0]), (gap[1], last)]
                yield from self._shades(
                    line.calendar_id, "waiting", [gap] if booking.status != "no_show" else []
                )
            for part, span in enumerate(each for each in spans if each[0] < each[1]):
                start, end = self._edges(span)
                yield Block(
                    id=f"{booking.id} {position} {part}",
                    column=line.calendar_id,
                    start=start,
                    end=end,
                    kind=booking.status,
                    title=booking.name,
                    about=f"{status}{line.service_name}{', continued' * part}",
                    time=self._business.labels.time(moment_of(span[0], self._business.zone)),
                    path=str(booking.id),
                    movable=movable if booking.status in MOVABLE else None,
                )

    def _class(self, session: Session) -> Block:
        start, end = self._edges((minute_of(session.start), minute_of(session.end)))
        return Block(
            id=str(session.id),
            column=session.calendar_id,
            start=start,
            end=end,
            kind="cancelled" if session.cancelled else "class",
            title=session.service_name,
            about="Cancelled" if session.cancelled else f"Seats: {session.seats_taken} of {session.seats}",
            time=self._business.labels.time(session.start),
            path=f"classes/{session.id}",
        )

    async def visits(self, tx: Transaction, now: datetime) -> tuple[list[Block], dict[UUID, str | None]]:
        """Bookings and classes, and the names of those who have them, archived or not."""
        first, last = map(moment_of, self._span)
        bookings = [
            each for each in await bookings_between(tx, self._business, first, last) if not each.session_id
        ]
        sessions = await list_sessions(tx, self._business, self._days, now)
        rows = await tx.sql.fetch(_PAUSES, [each.id for each in bookings])
        pauses = {(id_, position): (after, minutes) for id_, position, after, minutes in rows}
        names = {line.calendar_id: line.staff_name for each in bookings for line in each.lines}
        blocks = [block for each in bookings for block in self._visit(each, pauses)]
        return [*blocks, *map(self._class, sessions)], names | {
            each.calendar_id: each.staff_name for each in sessions
        }

    async def shades(self, tx: Transaction, columns: Sequence[UUID], now: datetime) -> list[Block]:
        business, calendars = self._business, {each.id: each for each in self._business.calendars}
        found: dict[tuple[UUID, Shade], list[Span]] = {}
        for column in columns:
            calendar = calendars.get(column)
            open_ = merged(working_periods(business, own_hours(calendar), self._days)) if calendar else []
            edges = [(0, self._span[0]), *open_, (self._span[1], 0)]
            found[column, "closed"] = [(a[1], b[0]) for a, b in pairwise(edges) if a[1] < b[0]]
            found[column, "time_off"] = time_off(business, calendar)
        for column, kind, *span in await tx.sql.fetch(_SHADES, *self._span, columns, now):
            found.setdefault((column, kind), []).append((span[0], span[1]))
        return [
            block for (column, kind), spans in found.items() for block in self._shades(column, kind, spans)
        ]
