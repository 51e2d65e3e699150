"""Searches for free times, and chooses the few to offer for a wish."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from itertools import groupby, islice
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from deskbell.availability.busy_times import BusyTimes
from deskbell.availability.free_times import free_starts, last_bookable_day
from deskbell.availability.spans import days_span, to_minute
from deskbell.bookings.availability import MAX_SEARCH_DAYS, list_free_starts, load_booked_visit
from deskbell.bookings.queries.busy_times import load_busy_times
from deskbell.bookings.queries.holds import find_hold
from deskbell.conversations.schemas import Conversation
from deskbell.database.transaction import Transaction
from deskbell.flows import wishes
from deskbell.flows.state import Flow
from deskbell.flows.wishes import time_of_day
from deskbell.understanding.context import When

MAX_OFFERED_TIMES = 6
MAX_NEAREST_TIMES = 4
DAY_PENALTY_MINUTES = 180
"""Coming a day later is taken to be as inconvenient as coming this many minutes later."""

DAY = timedelta(days=1)
SEARCH_SPAN = timedelta(days=MAX_SEARCH_DAYS - 2)
MAX_WAITLIST_SPAN = timedelta(days=28)


class TimeOffer(Struct, frozen=True):
    wish: When
    starts: Sequence[datetime]
    fits: bool
    """False when these are only the nearest."""
    taken: Sequence[datetime] = ()
    """When nothing fits, the times that would if others had not booked them."""

    @property
    def exact_match(self) -> datetime | None:
        """The time itself, if the visitor named a day and a time and it is free."""
        named = wishes.single_day(self.wish) and wishes.single_time(self.wish) is not None
        return self.starts[0] if named and self.fits and len(self.starts) == 1 else None


def fitting_starts(starts: Sequence[datetime], wish: When, window: int | None) -> list[datetime]:
    """The starts that fit a wish. An arrival window fits any time that lies within it."""
    days = {day for day in {start.date() for start in starts} if wishes.day_fits(wish, day)}
    named = [first for first, last in wish.times if first == last] if window else []

    def time_fits(minute: int) -> bool:
        return wishes.time_fits(wish, minute) or any(0 <= each - minute < (window or 0) for each in named)

    return [start for start in starts if start.date() in days and time_fits(time_of_day(start))]


def choose_offer(free: Sequence[datetime], wish: When, window: int | None = None) -> TimeOffer:
    """Picks the few times to show. `free` is in order, in the zone that the visitor means."""
    wish = wishes.resolve_am_pm(wish, set(map(time_of_day, free)))
    if not (fitting := fitting_starts(free, wish, window)):
        return TimeOffer(wish, _nearest_starts(free, wish), fits=False)
    starts = fitting[:MAX_NEAREST_TIMES] if wish.soonest else _spread_over_days(fitting)
    return TimeOffer(wish, starts, fits=True)


def _spread_over_days(starts: Sequence[datetime]) -> list[datetime]:
    """A few from each of the first days, from early to late."""
    days = [list(day) for _, day in islice(groupby(starts, datetime.date), MAX_OFFERED_TIMES)]
    if any(len(day) > 1 for day in days[:3]):
        days = days[:3]
    return [start for day in days for start in _sample_evenly(day, MAX_OFFERED_TIMES // len(days))]


def _sample_evenly(starts: list[datetime], count: int) -> list[datetime]:
    if len(starts) <= count:
        return starts
    # From the first of the day to a little short of the last.
    return [starts[index * len(starts) * 2 // (2 * count - 1)] for index in range(count)]


def _nearest_starts(free: Sequence[datetime], wish: When) -> list[datetime]:
    def days_off(day: date) -> int:
        if not wish.dates:
            return (day - free[0].date()).days + 3 * (not wishes.day_fits(wish, day))
        return min(max((first - day).days, (day - last).days, 0) for first, last in wish.dates)

    def distance(index: int) -> tuple[bool, int]:
        day, minute = free[index].date(), time_of_day(free[index])
        ruled_out = not (wishes.day_allowed(wish, day) and wishes.time_allowed(wish, minute))
        return ruled_out, DAY_PENALTY_MINUTES * days_off(day) + wishes.minutes_off(minute, wish.times)

    if not wish.times:
        days = {start.date() for start in free}
        best = sorted(days, key=lambda day: (not wishes.day_allowed(wish, day), days_off(day)))
        allowed = [start for start in free if wishes.time_allowed(wish, time_of_day(start))] or free
        return _spread_over_days([start for start in allowed if start.date() in best[:2]] or allowed)
    return [free[index] for index in sorted(sorted(range(len(free)), key=distance)[:MAX_NEAREST_TIMES])]


def _business_days(flow: Flow, first: date, last: date) -> tuple[date, date]:
    start, end = days_span(first, last, flow.zone)
    return flow.business.today(flow.local_time(start)), flow.business.today(flow.local_time(end - 1))


async def list_free_times(
    tx: Transaction, flow: Flow, conversation: Conversation, first: date, last: date, now: datetime
) -> list[datetime]:
    """The starts on these dates as the visitor sees them. Their own hold or booking counts as free."""
    ignoring: UUID | None
    if moving := flow.booking:
        visit = await load_booked_visit(tx, flow.business, moving)
        ignoring = moving.id
    else:
        own = await find_hold(tx, conversation.id) if flow.state.holding_since else None
        visit = flow.visit
        ignoring = own.id if own else None
    days = _business_days(flow, first, last)
    minutes = await list_free_starts(tx, flow.business, visit, days, now, ignoring)
    start, end = days_span(first, last, flow.zone)
    current = to_minute(moving.customer_start) if moving else None
    return [flow.local_time(minute) for minute in minutes if start <= minute < end and minute != current]


async def _list_taken_times(
    tx: Transaction, flow: Flow, first: date, last: date, now: datetime
) -> list[datetime]:
    """The times that would fit the wish if nothing were booked, so that nobody waits for a closed day."""
    days = _business_days(flow, first, min(last, first + MAX_WAITLIST_SPAN))
    busy = BusyTimes()
    if flow.is_class:
        sessions = (await load_busy_times(tx, flow.business, flow.visit, days, now)).sessions
        busy = BusyTimes(sessions=[replace(each, seats_taken=0) for each in sessions])
    starts = [flow.local_time(minute) for minute in free_starts(flow.business, flow.visit, busy, days, now)]
    wish = wishes.resolve_am_pm(flow.state.wish, set(map(wishes.time_of_day, starts)))
    return fitting_starts(starts, wish, flow.arrival_window)


def bookable_days(flow: Flow, now: datetime) -> tuple[date, date]:
    last = last_bookable_day(flow.business, now)
    _, end = days_span(last, last, flow.business.zone)
    return now.astimezone(flow.zone).date(), flow.local_time(end - 1).date()


async def find_offer(tx: Transaction, flow: Flow, conversation: Conversation, now: datetime) -> TimeOffer:
    """Finds times for the flow's wish: in the days around it, then further ahead, then back to today."""
    wish = flow.state.wish
    today, horizon = bookable_days(flow, now)
    wanted = min(max(min((first for first, _ in wish.dates), default=today), today), horizon)
    until = min(max((last for _, last in wish.dates), default=horizon), horizon)
    first, last = max(today, wanted - 3 * DAY), wanted + 6 * DAY
    free = await list_free_times(tx, flow, conversation, first, last, now)
    offer = choose_offer(free, wish, flow.arrival_window)
    while not offer.fits and last < (until if free else horizon):
        free += await list_free_times(tx, flow, conversation, last + DAY, last + SEARCH_SPAN, now)
        last += SEARCH_SPAN
        offer = choose_offer(free, wish, flow.arrival_window)
    while not free and first > today:
        free = await list_free_times(tx, flow, conversation, first - SEARCH_SPAN, first - DAY, now)
        first -= SEARCH_SPAN
        offer = choose_offer(free, wish, flow.arrival_window)
    if offer.fits or flow.state.change:
        return offer
    return replace(offer, taken=await _list_taken_times(tx, flow, wanted, max(wanted, until), now))
