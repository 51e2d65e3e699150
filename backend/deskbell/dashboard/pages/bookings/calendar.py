"""The calendar by day or week, in the business's wall-clock time since a browser's zone rules may be old."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Annotated, Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromQuery, QueryParameter
from msgspec import Struct

from deskbell.accounts.audit_log import set_audit_details
from deskbell.availability.spans import (
    DateRange,
    Span,
    days_span,
    each_day,
    from_minute,
    merge_spans,
    to_minute,
    week_start,
)
from deskbell.availability.working_hours import staff_hours, time_off, working_periods
from deskbell.bookings.availability import position_stamp
from deskbell.bookings.classes import list_sessions
from deskbell.bookings.queries.bookings import list_bookings_between, list_processing_times
from deskbell.bookings.queries.busy_times import list_busy_spans
from deskbell.bookings.schemas import MOVABLE_STATUSES, Booking, ClassSession
from deskbell.dashboard.display import BOOKING_STATUSES
from deskbell.dashboard.forms import Form, parse_day
from deskbell.dashboard.pages.bookings.details import move_from_form
from deskbell.dashboard.pages.bookings.forms import MoveForm
from deskbell.dashboard.pages.bookings.lists import render_bookings_tab
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.tenants.business import Business

ShadeKind = Literal["closed", "time_off", "busy", "taken", "waiting"]

_SHADE_CAPTIONS: dict[ShadeKind, str] = {
    "time_off": "Time off",
    "busy": "Busy in own calendar",
    "waiting": "Free while it waits",
}

MAX_COLUMNS = 20
DEFAULT_HOURS = 8, 18


class DragForm(MoveForm, kw_only=True):
    booking: UUID


class DraggableBooking(Struct, frozen=True):
    booking: UUID
    start: str
    """Of the whole visit, which moves as far as any of its blocks is dragged."""
    was: str
    email: str | None


class CalendarBlock(Struct, frozen=True, kw_only=True, omit_defaults=True):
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
    movable: DraggableBooking | None = None


class CalendarBlockBuilder:
    def __init__(self, business: Business, days: DateRange) -> None:
        self._business, self._days = business, days
        self._span = days_span(*days, business.zone)

    def _wall_time(self, minute: int) -> str:
        return f"{from_minute(minute, self._business.zone):%Y-%m-%dT%H:%M:00}"

    def _wall_span(self, span: Span) -> tuple[str, str]:
        start, end = map(self._wall_time, span)
        if end <= start:  # The clocks went back meanwhile.
            end = (datetime.fromisoformat(start) + timedelta(minutes=span[1] - span[0])).isoformat()
        return start, end

    def _shade_blocks(self, column: UUID, kind: ShadeKind, spans: Iterable[Span]) -> Iterator[CalendarBlock]:
        for first, last in merge_spans(spans):
            if (first := max(first, self._span[0])) < (last := min(last, self._span[1])):
                start, end = self._wall_span((first, last))
                title = _SHADE_CAPTIONS.get(kind, "")
                yield CalendarBlock(
                    id=f"{column} {kind} {first}-{last}",
                    column=column,
                    start=start,
                    end=end,
                    kind=kind,
                    title=title,
                )

    def _booking_blocks(
        self, booking: Booking, pauses: dict[tuple[UUID, int], tuple[int, int]]
    ) -> Iterator[CalendarBlock]:
        movable = DraggableBooking(
            booking.id, self._wall_time(to_minute(booking.start)), position_stamp(booking), booking.email
        )
        status = "" if booking.status == "confirmed" else f"{BOOKING_STATUSES[booking.status]} · "
        for position, line in enumerate(booking.lines):
            spans = [(first := to_minute(line.start), last := to_minute(line.end))]
            if pause := pauses.get((booking.id, position)):
                gap = first + pause[0], first + sum(pause)
                spans = [(first, gap[0]), (gap[1], last)]
                yield from self._shade_blocks(
                    line.calendar_id, "waiting", [gap] if booking.status != "no_show" else []
                )
            for part, span in enumerate(each for each in spans if each[0] < each[1]):
                start, end = self._wall_span(span)
                yield CalendarBlock(
                    id=f"{booking.id} {position} {part}",
                    column=line.calendar_id,
                    start=start,
                    end=end,
                    kind=booking.status,
                    title=booking.name,
                    about=f"{status}{line.service_name}{', continued' * part}",
                    time=self._business.labels.time(from_minute(span[0], self._business.zone)),
                    path=str(booking.id),
                    movable=movable if booking.status in MOVABLE_STATUSES else None,
                )

    def _class_block(self, session: ClassSession) -> CalendarBlock:
        start, end = self._wall_span((to_minute(session.start), to_minute(session.end)))
        return CalendarBlock(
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

    async def load_visits(
        self, tx: Transaction, now: datetime
    ) -> tuple[list[CalendarBlock], dict[UUID, str | None]]:
        """Bookings and classes, and the names of those who have them, archived or not."""
        first, last = map(from_minute, self._span)
        bookings = [
            each
            for each in await list_bookings_between(tx, self._business, first, last)
            if not each.session_id
        ]
        sessions = await list_sessions(tx, self._business, self._days, now)
        pauses = await list_processing_times(tx, [each.id for each in bookings])
        names = {line.calendar_id: line.staff_name for each in bookings for line in each.lines}
        names |= {each.calendar_id: each.staff_name for each in sessions}
        blocks = [block for each in bookings for block in self._booking_blocks(each, pauses)]
        return [*blocks, *map(self._class_block, sessions)], names

    async def load_shades(
        self, tx: Transaction, columns: Sequence[UUID], now: datetime
    ) -> list[CalendarBlock]:
        business, calendars = self._business, {each.id: each for each in self._business.calendars}
        found: dict[tuple[UUID, ShadeKind], list[Span]] = {}
        for column in columns:
            calendar = calendars.get(column)
            open_ = (
                merge_spans(working_periods(business, staff_hours(calendar), self._days)) if calendar else []
            )
            edges = [(0, self._span[0]), *open_, (self._span[1], 0)]
            found[column, "closed"] = [(a[1], b[0]) for a, b in pairwise(edges) if a[1] < b[0]]
            found[column, "time_off"] = time_off(business, calendar)
        for column, kind, span in await list_busy_spans(tx, columns, self._span, now):
            found.setdefault((column, kind), []).append(span)
        return [
            block
            for (column, kind), spans in found.items()
            for block in self._shade_blocks(column, kind, spans)
        ]


def _visible_hours(
    business: Business, days: DateRange, columns: list[UUID], blocks: list[CalendarBlock]
) -> tuple[int, int]:
    """All that is open or booked, and an hour more on each side."""
    weeks = {staff_hours(each) for each in business.calendars if each.id in columns}
    spans = [
        (from_minute(opens, business.zone), from_minute(closes, business.zone))
        for week in weeks
        for opens, closes in working_periods(business, week, days)
    ]
    spans += [(datetime.fromisoformat(each.start), datetime.fromisoformat(each.end)) for each in blocks]
    hours = []
    for start, end in spans:
        last = end - timedelta(minutes=1)
        if start.date() <= days[1] and last.date() >= days[0]:
            hours += [start.hour, last.hour + 1] if start.date() == last.date() else [0, 24]
    first, final = (min(hours), max(hours)) if hours else DEFAULT_HOURS
    return max(first - 1, 0), min(final + 1, 24)


@get("/")
async def calendar_page(
    request: DashboardRequest,
    view: FromQuery[Literal["week"] | None] = None,
    staff: FromQuery[str | None] = None,
    shown_date: Annotated[str, QueryParameter(name="date")] = "",
) -> Response[str]:
    business, now, labels = request.business, clock.now(), request.business.labels
    day = parse_day(shown_date) if shown_date else request.today
    days = (week_start(day), week_start(day) + timedelta(days=6)) if view else (day, day)
    builder = CalendarBlockBuilder(business, days)
    async with request.transaction() as tx:
        blocks, names = await builder.load_visits(tx, now)
        people = {each.id: (each.key, each.name or "You") for each in business.calendars}
        chosen = {id_: person for id_, person in people.items() if staff and person[0] == staff}
        gone = {
            id_: (None, f"{name or 'Someone'} (archived)") for id_, name in names.items() if id_ not in people
        }
        everyone = chosen or people | gone
        columns = list(everyone)[:MAX_COLUMNS]
        blocks = [each for each in blocks if each.column in columns]
        shades = await builder.load_shades(tx, columns, now)
    sheet = {
        "days": {str(each): labels.day(each) for each in each_day(days)},
        "hours": _visible_hours(business, days, columns, blocks),
        "twelveHours": labels.minute_of_day(0).endswith("M"),
        "step": min(business.profile.booking.step_minutes, 15),
        "now": now.astimezone(business.zone).isoformat(timespec="minutes"),
        "columns": [{"id": id_, "key": everyone[id_][0], "name": everyone[id_][1]} for id_ in columns],
        "blocks": [*shades, *blocks],
    }
    return await render_bookings_tab(
        request,
        "bookings/calendar.html",
        sheet=to_json(sheet),
        day=day,
        days=days,
        around=[day + timedelta(days=sign * (7 if view else 1)) for sign in (-1, 1)],
        span=view,
        staff=staff if chosen else None,
        left_out=len(everyone) - len(columns),
    )


@post("/move", status_code=200, summary="Move a booking")
async def move_by_drag(request: DashboardRequest, form: Form[DragForm]) -> dict[str, str]:
    """Answers without a redirect, so that the calendar stays where it was scrolled to."""
    _, notice = await move_from_form(request, form.booking, form)
    set_audit_details(request, record=form.booking)
    return {"notice": notice}


router = Router("/calendar", route_handlers=[calendar_page, move_by_drag])
