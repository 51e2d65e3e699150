"""When people work: weekly hours, overrides, holidays and time off."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache

from deskbell.scheduling.diary import Stretches
from deskbell.scheduling.spans import Span, merged, minute_of, moment_of, overlaps, wall_clock
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.hours import Week

Days = tuple[date, date]
"""The first and the last, on the business's clocks."""


def each_day(days: Days) -> Iterable[date]:
    return (days[0] + timedelta(days=offset) for offset in range((days[1] - days[0]).days + 1))


def own_hours(calendar: Calendar) -> Week | None:
    return calendar.person.hours if calendar.person else None


def working_periods(business: Business, hours: Week | None, days: Days) -> list[Span]:
    """With two days on either side: a night can begin before the first, and a visit end after the last."""
    spans = []
    for day in each_day((days[0] - timedelta(days=2), days[1] + timedelta(days=2))):
        if hours is None:
            periods = business.hours_on(day)
        elif (limits := business.override_on(day)) is None:
            periods = hours.days[day.weekday()]
        else:
            periods = tuple((max(a, c), min(b, d)) for a, b in hours.days[day.weekday()] for c, d in limits)
        spans += [
            (wall_clock(day, opens, business.zone), wall_clock(day, closes, business.zone))
            for opens, closes in periods
        ]
    return [(opens, closes) for opens, closes in spans if opens < closes]


@lru_cache(500)
def working_time(business: Business, hours: Week | None, days: Days) -> tuple[list[Span], Stretches]:
    """The periods, and the time that they make together. New settings make a new Business, and so a miss."""
    periods = working_periods(business, hours, days)
    return periods, Stretches(merged(periods))


def time_off(business: Business, calendar: Calendar | None = None) -> list[Span]:
    """The business's and this person's."""
    own = calendar.person.time_off if calendar and calendar.person else ()
    return merged(
        (
            minute_of(each.start.replace(tzinfo=business.zone)),
            minute_of(each.end.replace(tzinfo=business.zone)),
        )
        for each in (*business.profile.time_off, *own)
    )


def is_closed_for(business: Business, day: date, span: Span) -> bool:
    """For a class, which keeps its own timetable and heeds only what is special about the date."""
    if overlaps(time_off(business), span):
        return True
    if (periods := business.override_on(day)) is None:
        return False
    open_ = merged((wall_clock(day, a, business.zone), wall_clock(day, b, business.zone)) for a, b in periods)
    return not any(opens <= span[0] and span[1] <= closes for opens, closes in open_)


def timetabled_teacher(business: Business, service_key: str, start: int) -> Calendar | None:
    """None if today's timetable has no such class at this time."""
    if not (service := business.services.get(service_key)):
        return None
    day = moment_of(start, business.zone).date()
    for entry in service.timetable:
        when = entry.when
        if day.weekday() in when.weekdays and wall_clock(day, when.minutes, business.zone) == start:
            return business.calendars_for(service, entry.staff)[0]
    return None
