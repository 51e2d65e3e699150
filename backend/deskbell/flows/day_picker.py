"""A week of free times for the widget's day picker."""

from datetime import date, datetime, timedelta

from deskbell.availability.spans import to_minute
from deskbell.conversations.schemas import Conversation
from deskbell.database.transaction import Transaction
from deskbell.flows.calls import can_choose_time
from deskbell.flows.chips import slot_chip
from deskbell.flows.offers import bookable_days, list_free_times
from deskbell.flows.schemas import PickerDay, PickerWeek
from deskbell.flows.state import Flow
from deskbell.infra.errors import Conflict

WEEK = timedelta(days=7)


async def get_picker_week(
    tx: Transaction, flow: Flow, conversation: Conversation, first: date | None, now: datetime
) -> PickerWeek:
    """The seven days from `first`, or else the week in which the times on screen lie."""
    if not can_choose_time(flow):
        raise Conflict("There is no time to choose at this point.")
    labels = flow.labels
    today, horizon = bookable_days(flow, now)
    if first is None:
        shown = flow.state.start or next(iter(flow.state.offered), to_minute(now))
        first = today + WEEK * ((flow.local_time(shown).date() - today) // WEEK)
    first = min(max(first, today), horizon)
    dates = [first + timedelta(days=offset) for offset in range(7)]
    days = {
        day: PickerDay(day, labels.short_day(day)[:3], str(day.day), labels.day(day), []) for day in dates
    }
    free = await list_free_times(tx, flow, conversation, dates[0], dates[-1], now)
    for start in free:
        days[start.date()].times.append(slot_chip(flow, start, with_day=False))
    return PickerWeek(
        title=f"{labels.day_and_month(dates[0])} – {labels.day_and_month(dates[-1])}",
        zone=labels.zone(free[0]) if free and flow.zones_differ(to_minute(free[0])) else None,
        previous=max(first - WEEK, today) if first > today else None,
        next=first + WEEK if first + WEEK <= horizon else None,
        days=list(days.values()),
    )
