"""Looks through the calendar for a visitor, as far as it takes."""

from datetime import date, datetime, timedelta
from uuid import UUID

from msgspec.structs import replace

from deskbell.conversations.conversation import Conversation
from deskbell.flows import wishes
from deskbell.flows.offers import Offer, fitting_starts, offer_from
from deskbell.flows.state import Flow
from deskbell.infra.database import Transaction
from deskbell.scheduling.as_booked import booked_visit
from deskbell.scheduling.availability import MAX_DAYS, list_free_starts, load_diary
from deskbell.scheduling.diary import Diary
from deskbell.scheduling.free_times import free_starts, last_bookable_day
from deskbell.scheduling.reserving import find_hold
from deskbell.scheduling.spans import minute_of, whole_days

DAY = timedelta(days=1)
LONGEST_WAIT = timedelta(days=28)


def _business_days(flow: Flow, first: date, last: date) -> tuple[date, date]:
    start, end = whole_days(first, last, flow.zone)
    return flow.business.today(flow.local(start)), flow.business.today(flow.local(end - 1))


async def free_on(
    tx: Transaction, flow: Flow, conversation: Conversation, first: date, last: date, now: datetime
) -> list[datetime]:
    """The starts on these dates as the visitor sees them. Their own hold or booking counts as free."""
    ignoring: UUID | None
    if moving := flow.booking:
        visit, ignoring = await booked_visit(tx, flow.business, moving), moving.id
    else:
        own = await find_hold(tx, conversation.id) if flow.state.holding_since else None
        visit, ignoring = flow.visit, own.id if own else None
    minutes = await list_free_starts(
        tx, flow.business, visit, _business_days(flow, first, last), now, ignoring
    )
    start, end = whole_days(first, last, flow.zone)
    as_it_is = minute_of(moving.told_start) if moving else None
    return [flow.local(minute) for minute in minutes if start <= minute < end and minute != as_it_is]


async def _taken(tx: Transaction, flow: Flow, first: date, last: date, now: datetime) -> list[datetime]:
    """What would fit the wish in an empty diary. Nobody should wait for a day that is closed."""
    days, diary = _business_days(flow, first, min(last, first + LONGEST_WAIT)), Diary()
    if flow.is_class:
        sessions = (await load_diary(tx, flow.business, flow.visit, days, now)).sessions
        diary = Diary(sessions=[replace(each, seats_taken=0) for each in sessions])
    starts = [flow.local(minute) for minute in free_starts(flow.business, flow.visit, diary, days, now)]
    wish = wishes.settled(flow.state.wish, set(map(wishes.time_of_day, starts)))
    return fitting_starts(starts, wish, flow.arrival_window)


def bookable_days(flow: Flow, now: datetime) -> tuple[date, date]:
    last = last_bookable_day(flow.business, now)
    return now.astimezone(flow.zone).date(), flow.local(
        whole_days(last, last, flow.business.zone)[1] - 1
    ).date()


async def find_offer(tx: Transaction, flow: Flow, conversation: Conversation, now: datetime) -> Offer:
    """Tries the days around the wish, then further ahead, then from today."""
    wish, (today, horizon) = flow.state.wish, bookable_days(flow, now)
    wanted = min(max(min((first for first, _ in wish.dates), default=today), today), horizon)
    until = min(max((last for _, last in wish.dates), default=horizon), horizon)
    first, last = max(today, wanted - 3 * DAY), wanted + 6 * DAY
    free = await free_on(tx, flow, conversation, first, last, now)
    offer = offer_from(free, wish, flow.arrival_window)
    while not offer.fits and last < (until if free else horizon):
        free += await free_on(tx, flow, conversation, last + DAY, last := last + (MAX_DAYS - 2) * DAY, now)
        offer = offer_from(free, wish, flow.arrival_window)
    while not free and first > today:
        free = await free_on(tx, flow, conversation, first - (MAX_DAYS - 2) * DAY, first - DAY, now)
        first -= (MAX_DAYS - 2) * DAY
        offer = offer_from(free, wish, flow.arrival_window)
    if offer.fits or flow.state.change:
        return offer
    return replace(offer, taken=await _taken(tx, flow, wanted, max(wanted, until), now))


def minutes_of(offer: Offer) -> tuple[int, ...]:
    return tuple(map(minute_of, offer.starts))
