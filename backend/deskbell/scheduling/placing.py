"""A time that an owner chooses. Grid and notice bind only customers; hours and limits can be overruled."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.scheduling.availability import load_taken
from deskbell.scheduling.booking import bookings_between, find_bookings
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.needs import Plan, Visit
from deskbell.scheduling.occupying import TimeNotFree, find_plan, lock_calendars
from deskbell.scheduling.spans import merged, minute_of, moment_of, overlaps
from deskbell.scheduling.working import own_hours, time_off, timetabled_teacher, working_periods
from deskbell.tenants.business import Business

WALK_IN = timedelta(hours=1)
"""A visit that began this recently is entered without a question."""


class AgainstTheRules(Conflict):
    kind = "/problems/against-the-rules"
    """The form then offers to do it anyway."""


async def rules_to_place(
    tx: Transaction,
    business: Business,
    visit: Visit,
    start: datetime,
    now: datetime,
    *,
    anyway: bool,
    moving: UUID | None = None,
) -> Rules:
    """The strictest that allow it. Takes the lock, so they still will. A refusal says what is in the way."""

    async def plan_under(rules: Rules) -> Plan | None:
        with suppress(TimeNotFree):
            return await find_plan(tx, business, visit, start, now, rules=rules, replacing=moving)
        return None

    await lock_calendars(tx)
    if await plan_under("all"):
        return "all"
    within_hours = await plan_under("off_grid")
    if not (plan := within_hours or await plan_under("overlap")):
        held = await _held_for(tx, business, visit, start, now)
        raise Conflict(held or await _overlap(tx, business, visit, start, moving))
    if not anyway and start < now - WALK_IN:
        raise AgainstTheRules("That time has passed.")
    if not (anyway or within_hours):
        raise AgainstTheRules(await _broken_rules(tx, business, plan, now))
    return "off_grid" if within_hours else "overlap"


async def _held_for(
    tx: Transaction, business: Business, visit: Visit, start: datetime, now: datetime
) -> str | None:
    """Names someone on the waitlist whose offer is all that is in the way."""
    where = """b.id IN (SELECT booking_id FROM waitlist WHERE status = 'offered' AND offered_until > $1)
               AND b.starts_at < $2::timestamptz + interval '1 day' AND b.ends_at > $2 ORDER BY b.id"""
    for held in await find_bookings(tx, business, where, now, start):
        with suppress(TimeNotFree):
            await find_plan(tx, business, visit, start, now, rules="overlap", replacing=held.id)
            return f"That is being held for {held.name}. You can book it for them on the waitlist."
    return None


async def _overlap(
    tx: Transaction, business: Business, visit: Visit, start: datetime, moving: UUID | None
) -> str:
    if visit.first.seats:
        return f"There’s no {visit.first.name} class with enough free seats at that time."
    people, labels = visit.parts[0].calendars, business.labels
    if len(people) > 1:
        return "Nobody who does this is free then, or something that it needs is in use."
    end = moment_of(minute_of(start) + visit.first.by(people[0].key).minutes)
    for booking in await bookings_between(tx, business, start, end):
        for line in booking.lines if booking.id != moving and booking.status != "no_show" else ():
            if line.calendar_id == people[0].id and line.start < end and start < line.end:
                what = line.service_name if booking.session_id else booking.name
                who = f"{people[0].name} has" if people[0].name else "You have"
                return f"{who} {what} from {labels.time(line.start)} to {labels.time(line.end)}."
    return (
        "That time is taken: by another visit and the time around it, a class, or a room or equipment in use."
    )


def _reasons(business: Business, plan: Plan, busy: set[UUID]) -> Iterator[str]:
    for line in plan.lines:
        name, day = line.calendar.name, moment_of(line.start, business.zone).date()
        first, last = line.start - line.service.travel_minutes, line.start + line.service.minutes
        hours = merged(working_periods(business, own_hours(line.calendar), (day, day)))
        if plan.session_id and not timetabled_teacher(business, line.service.key, line.start):
            yield "That class is no longer in the timetable."
        if overlaps(time_off(business, line.calendar), (first, last)):
            yield f"{name} has time off then." if name else "You have time off then."
        if not any(opens <= first and last <= closes for opens, closes in hours):
            yield f"That’s outside {f'{name}’s' if name else 'your'} working hours."
        if line.calendar.id in busy:
            yield f"{f'{name}’s' if name else 'Your'} own calendar is busy then."


async def _broken_rules(tx: Transaction, business: Business, plan: Plan, now: datetime) -> str:
    _, outside = await load_taken(tx, [line.calendar.id for line in plan.lines], (plan.start, plan.end), now)
    # All of them, since doing it anyway accepts them all.
    reasons = dict.fromkeys(_reasons(business, plan, set(outside)))
    return " ".join(reasons) or "That goes over a limit on bookings that you’ve set."
