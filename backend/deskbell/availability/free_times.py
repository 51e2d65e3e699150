"""Lists the free start times of a visit, and picks the staff and resources for one of them."""

import math
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import chain

import numpy as np
from msgspec.structs import replace

from deskbell.availability.busy_times import NO_SPANS, BusyTimes, Minutes, OpenSession
from deskbell.availability.rules import RuleChecker, RuleResult, RuleSet
from deskbell.availability.spans import DateRange, Span, days_span, from_minute, overlaps
from deskbell.availability.visits import PlannedService, Visit, VisitPart, VisitPlan
from deskbell.availability.working_hours import (
    is_closed_for_class,
    staff_hours,
    time_off,
    timetabled_teacher,
    working_time,
)
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.hours import MINUTES_PER_DAY

LOAD_BALANCING_DAYS = 7
"""How far before and after a visit the work that people already have is compared."""


def last_bookable_day(business: Business, now: datetime) -> date:
    return business.today(now) + timedelta(days=business.profile.booking.horizon_days)


def free_starts(
    business: Business, visit: Visit, busy: BusyTimes, days: DateRange, now: datetime
) -> list[int]:
    """The minutes on these local dates at which the visit, or its arrival window, could start."""
    window = _bookable_span(business, days, now)
    if visit.first.seats:
        return sorted({plan.start for plan in _plan_seats(business, visit, busy, window, "all")})
    checked = _check_starts(business, visit, busy, days, window, "all")
    found = [named[result.free] for named, _, result in checked]
    return sorted(set(np.concatenate(found).tolist())) if found else []


def plan_visit(
    business: Business, visit: Visit, busy: BusyTimes, start: int, now: datetime, rules: RuleSet = "all"
) -> VisitPlan | None:
    """Picks staff and resources for this start. Under all rules, only an offered start has a plan."""
    day = from_minute(start, business.zone).date()
    days = day, day
    if rules == "all" and start not in range(*_bookable_span(business, days, now)):
        return None
    if visit.first.seats:
        return next(_plan_seats(business, visit, busy, (start, start + 1), rules), None)
    today = days_span(*days, business.zone)
    around = (start - LOAD_BALANCING_DAYS * MINUTES_PER_DAY, start + LOAD_BALANCING_DAYS * MINUTES_PER_DAY)
    load = {
        calendar: (booked.minutes_within(today), booked.minutes_within(around))
        for calendar in {each for part in visit.parts for each in part.calendars}
        for booked in [busy.booked.get(calendar.id, NO_SPANS)]
    }
    plans = [
        _assign_staff(visit, result, index, int(starts[index]), load)
        for _, starts, result in _check_starts(business, visit, busy, days, (start, start + 1), rules)
        for index in np.flatnonzero(result.free)[:1].tolist()
    ]
    if not plans:
        return None
    best = min(plans, key=lambda plan: (plan.start, _count_staff(plan), load[plan.lines[0].calendar]))
    window = visit.first.arrival_window
    return replace(best, arrival=(start, start + window)) if window else best


def _bookable_span(business: Business, days: DateRange, now: datetime) -> Span:
    start, end = days_span(days[0], min(days[1], last_bookable_day(business, now)), business.zone)
    after_notice = math.ceil(now.timestamp() / 60 + business.profile.booking.notice_hours * 60)
    return max(start, after_notice), end


def _check_starts(
    business: Business, visit: Visit, busy: BusyTimes, days: DateRange, window: Span, rules: RuleSet
) -> Iterator[tuple[Minutes, Minutes, RuleResult]]:
    """The times that a customer would name, the starts that they stand for, and what fits at those."""
    checker = RuleChecker(business, busy, days, rules)
    first, *others = visit.parts
    for week in dict.fromkeys(map(staff_hours, first.calendars)):
        named = starts = np.array(window[:1], np.int64)
        if rules == "all":
            periods, _ = working_time(business, week, days)
            step = business.profile.booking.step_minutes
            named, starts = _start_grid(periods, window, step, first.service.arrival_window)
        same_hours = VisitPart(first.service, [each for each in first.calendars if staff_hours(each) == week])
        for result in checker.check(Visit([same_hours, *others]), starts) if len(starts) else ():
            yield named, starts, result


def _start_grid(periods: list[Span], window: Span, step: int, arrival: int | None) -> tuple[Minutes, Minutes]:
    """Each period starts a grid of its own, in elapsed time. An arrival window holds several starts."""
    named = np.fromiter(chain.from_iterable(range(*period, arrival or step) for period in periods), np.int64)
    named = named[(window[0] <= named) & (named < window[1])]
    if not arrival:
        return named, named
    delays = np.arange(0, arrival, step)
    return named.repeat(len(delays)), (named[:, None] + delays).ravel()


def _count_staff(plan: VisitPlan) -> int:
    return len({line.calendar for line in plan.lines})


def _assign_staff(
    visit: Visit, result: RuleResult, index: int, start: int, load: dict[Calendar, tuple[int, int]]
) -> VisitPlan:
    """Picks whoever can do most of the visit, and of those the least busy."""
    able = [[calendar for calendar, free in people.items() if free[index]] for people in result.people]
    lines = []
    for part, offset, choices in zip(visit.parts, result.offsets, able, strict=True):
        calendar = min(choices, key=lambda each: (sum(each not in others for others in able), load[each]))
        lines.append(PlannedService(part.service.for_staff(calendar.key), calendar, start + offset))
    units = [
        (next(unit for unit in free if free[unit][index]), [(start + a, start + b) for a, b in spans])
        for spans, free in result.units
    ]
    return VisitPlan(lines, units)


def _plan_seats(
    business: Business, visit: Visit, busy: BusyTimes, window: Span, rules: RuleSet
) -> Iterator[VisitPlan]:
    service = visit.first
    teachers = {each.id: each for each in business.calendars}
    wanted = {each.id for each in visit.parts[0].calendars}
    # A substitute need not be one of the class's usual teachers.
    anyone = wanted >= {each.id for each in business.calendars_for(service)}
    # Today's number: a visit that is being moved may have more seats than the class now has.
    seats = business.services.get(service.key, service).seats or 0
    for session in busy.sessions:
        teacher = teachers.get(session.calendar_id)
        if (
            teacher
            and (anyone or teacher.id in wanted)
            and window[0] <= session.start < window[1]
            and session.seats_taken + visit.seats <= seats
            and (rules == "overlap_only" or _is_session_running(business, service.key, session, teacher))
        ):
            taught = replace(service.for_staff(teacher.key), minutes=session.minutes)
            line = PlannedService(taught, teacher, session.start)
            yield VisitPlan([line], session_id=session.id, seats=visit.seats)


def _is_session_running(
    business: Business, service_key: str, session: OpenSession, teacher: Calendar
) -> bool:
    day = from_minute(session.start, business.zone).date()
    span = (session.start, session.start + session.minutes)
    return (
        timetabled_teacher(business, service_key, session.start) is not None
        and not is_closed_for_class(business, day, span)
        and not overlaps(time_off(business, teacher), span)
    )
