"""When staff work: weekly hours, date overrides, holidays and time off."""

from datetime import date, timedelta
from functools import lru_cache

from deskbell.availability.busy_times import SpanSet
from deskbell.availability.spans import (
    DateRange,
    Span,
    each_day,
    from_minute,
    local_minute,
    merge_spans,
    overlaps,
    to_minute,
)
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.hours import WeeklyHours


def staff_hours(calendar: Calendar) -> WeeklyHours | None:
    return calendar.person.hours if calendar.person else None


def working_periods(business: Business, hours: WeeklyHours | None, days: DateRange) -> list[Span]:
    """Adds two days on either side: a night can begin before the first, and a visit end after the last."""
    spans = []
    for day in each_day((days[0] - timedelta(days=2), days[1] + timedelta(days=2))):
        if hours is None:
            periods = business.hours_on(day)
        elif (limits := business.override_on(day)) is None:
            periods = hours.days[day.weekday()]
        else:
            periods = tuple((max(a, c), min(b, d)) for a, b in hours.days[day.weekday()] for c, d in limits)
        spans += [
            (local_minute(day, opens, business.zone), local_minute(day, closes, business.zone))
            for opens, closes in periods
        ]
    return [(opens, closes) for opens, closes in spans if opens < closes]


@lru_cache(500)
def working_time(
    business: Business, hours: WeeklyHours | None, days: DateRange
) -> tuple[list[Span], SpanSet]:
    """The working periods, listed and merged. New settings make a new Business, and so a cache miss."""
    periods = working_periods(business, hours, days)
    return periods, SpanSet(merge_spans(periods))


def time_off(business: Business, calendar: Calendar | None = None) -> list[Span]:
    """The business's time off together with this person's."""
    own = calendar.person.time_off if calendar and calendar.person else ()
    zone = business.zone
    return merge_spans(
        (to_minute(each.start.replace(tzinfo=zone)), to_minute(each.end.replace(tzinfo=zone)))
        for each in (*business.profile.time_off, *own)
    )


def is_closed_for_class(business: Business, day: date, span: Span) -> bool:
    """A class ignores weekly hours: only the business's time off and date overrides can close it."""
    if overlaps(time_off(business), span):
        return True
    if (periods := business.override_on(day)) is None:
        return False
    open_ = merge_spans(
        (local_minute(day, a, business.zone), local_minute(day, b, business.zone)) for a, b in periods
    )
    return not any(opens <= span[0] and span[1] <= closes for opens, closes in open_)


def timetabled_teacher(business: Business, service_key: str, start: int) -> Calendar | None:
    """None if today's timetable has no such class at this time."""
    if not (service := business.services.get(service_key)):
        return None
    day = from_minute(start, business.zone).date()
    for entry in service.timetable:
        when = entry.when
        if day.weekday() in when.weekdays and local_minute(day, when.minutes, business.zone) == start:
            return business.calendars_for(service, entry.staff)[0]
    return None
