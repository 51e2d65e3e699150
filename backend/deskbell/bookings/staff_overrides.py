"""Checks a time that staff choose, and explains which rules they would have to override."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from deskbell.availability.rules import RuleSet
from deskbell.availability.spans import from_minute, merge_spans, overlaps, to_minute
from deskbell.availability.visits import Visit, VisitPlan
from deskbell.availability.working_hours import staff_hours, time_off, timetabled_teacher, working_periods
from deskbell.bookings.availability import find_plan
from deskbell.bookings.queries.bookings import list_bookings_between
from deskbell.bookings.queries.busy_times import load_busy_spans
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.queries.waitlist import list_offers_near
from deskbell.bookings.schemas import OverrideRequired, TimeNotFree
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import Conflict
from deskbell.tenants.business import Business

WALK_IN_GRACE_PERIOD = timedelta(hours=1)
"""A visit that began this recently is entered without a question."""


async def find_strictest_rule_set(
    tx: Transaction,
    business: Business,
    visit: Visit,
    start: datetime,
    now: datetime,
    *,
    anyway: bool,
    moving: UUID | None = None,
) -> RuleSet:
    """Takes the lock, so that the result stays true. Its errors say what is in the way."""

    async def plan_under(rules: RuleSet) -> VisitPlan | None:
        with suppress(TimeNotFree):
            return await find_plan(tx, business, visit, start, now, rules=rules, replacing=moving)
        return None

    await lock_bookings(tx)
    if await plan_under("all"):
        return "all"
    within_hours = await plan_under("ignore_grid_and_notice")
    if not (plan := within_hours or await plan_under("overlap_only")):
        held = await _describe_waitlist_hold(tx, business, visit, start, now)
        raise Conflict(held or await _describe_overlap(tx, business, visit, start, moving))
    if not anyway and start < now - WALK_IN_GRACE_PERIOD:
        raise OverrideRequired("That time has passed.")
    if not (anyway or within_hours):
        raise OverrideRequired(await _describe_broken_rules(tx, business, plan, now))
    return "ignore_grid_and_notice" if within_hours else "overlap_only"


async def _describe_waitlist_hold(
    tx: Transaction, business: Business, visit: Visit, start: datetime, now: datetime
) -> str | None:
    """Names someone on the waitlist whose offer is all that is in the way."""
    for held in await list_offers_near(tx, business, start, now):
        with suppress(TimeNotFree):
            await find_plan(tx, business, visit, start, now, rules="overlap_only", replacing=held.id)
            return f"That is being held for {held.name}. You can book it for them on the waitlist."
    return None


async def _describe_overlap(
    tx: Transaction, business: Business, visit: Visit, start: datetime, moving: UUID | None
) -> str:
    if visit.first.seats:
        return f"There’s no {visit.first.name} class with enough free seats at that time."
    people = visit.parts[0].calendars
    labels = business.labels
    if len(people) > 1:
        return "Nobody who does this is free then, or something that it needs is in use."
    end = from_minute(to_minute(start) + visit.first.for_staff(people[0].key).minutes)
    for booking in await list_bookings_between(tx, business, start, end):
        for line in booking.lines if booking.id != moving and booking.status != "no_show" else ():
            if line.calendar_id == people[0].id and line.start < end and start < line.end:
                what = line.service_name if booking.session_id else booking.name
                who = f"{people[0].name} has" if people[0].name else "You have"
                return f"{who} {what} from {labels.time(line.start)} to {labels.time(line.end)}."
    return (
        "That time is taken: by another visit and the time around it, a class, or a room or equipment in use."
    )


def _broken_rule_messages(business: Business, plan: VisitPlan, busy: set[UUID]) -> Iterator[str]:
    for line in plan.lines:
        name = line.calendar.name
        day = from_minute(line.start, business.zone).date()
        first, last = line.start - line.service.travel_minutes, line.start + line.service.minutes
        hours = merge_spans(working_periods(business, staff_hours(line.calendar), (day, day)))
        if plan.session_id and not timetabled_teacher(business, line.service.key, line.start):
            yield "That class is no longer in the timetable."
        if overlaps(time_off(business, line.calendar), (first, last)):
            yield f"{name} has time off then." if name else "You have time off then."
        if not any(opens <= first and last <= closes for opens, closes in hours):
            yield f"That’s outside {f'{name}’s' if name else 'your'} working hours."
        if line.calendar.id in busy:
            yield f"{f'{name}’s' if name else 'Your'} own calendar is busy then."


async def _describe_broken_rules(tx: Transaction, business: Business, plan: VisitPlan, now: datetime) -> str:
    calendar_ids = [line.calendar.id for line in plan.lines]
    _, outside = await load_busy_spans(tx, calendar_ids, (plan.start, plan.end), now)
    # All of them, since doing it anyway accepts them all.
    reasons = dict.fromkeys(_broken_rule_messages(business, plan, set(outside)))
    return " ".join(reasons) or "That goes over a limit on bookings that you’ve set."
