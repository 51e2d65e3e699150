"""Date arithmetic, completing partial dates, and intersecting days or times."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from msgspec.structs import replace

from deskbell.understanding.context import DateRange, ReaderContext, TimeRange
from deskbell.understanding.dates.meanings import HOUR, MIDNIGHT, NOON, DaysMeaning, Duration, TimesMeaning

DAY = timedelta(days=1)
WEEK = timedelta(weeks=1)
OPEN_END = timedelta(days=365)
"""How far "after Friday" reaches."""

MAX_LISTED_DAYS = 14
"""Weekdays in a longer period stay a filter on it."""
LEEWAY = 3 * HOUR
"""How far a time may lie outside its part of the day, as in "4 in the evening"."""


def starts_on_screen(context: ReaderContext) -> tuple[datetime, ...]:
    return (context.proposed,) if context.proposed else context.offered


def reference_starts(context: ReaderContext) -> tuple[datetime, ...]:
    """The starts on screen, or else that of the booking that would be moved."""
    return starts_on_screen(context) or tuple(filter(None, [context.booked]))


def minute_of_day(moment: datetime) -> int:
    return moment.hour * HOUR + moment.minute


def week_of(day: date) -> DateRange:
    monday = day - day.weekday() * DAY
    return monday, monday + 6 * DAY


def month_of(day: date) -> DateRange:
    return day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def add_duration(day: date, length: Duration, sign: int = 1) -> date:
    if length.unit == "month":
        return add_months(day, sign * length.count)
    if length.unit == "workday":
        for _ in range(length.count):
            day += sign * DAY
            while day.weekday() > 4:
                day += sign * DAY
        return day
    return day + sign * length.count * (WEEK if length.unit == "week" else DAY)


def next_weekday(weekday: int, start: date) -> date:
    return start + (weekday - start.weekday()) % 7 * DAY


def nearest_weekday(weekday: int, context: ReaderContext) -> date:
    """The date of a weekday: one that is on screen, else the one in the week on screen, else the next."""
    today = context.now.date()
    shown = starts_on_screen(context)
    for start in shown:
        if start.weekday() == weekday:
            return start.date()
    return next_weekday(weekday, max(today, week_of(shown[0].date())[0]) if shown else today)


def dates_with_day_number(number: int, context: ReaderContext) -> list[date]:
    """The coming days with this number, nearest to what is on screen first."""
    today = context.now.date()
    shown = starts_on_screen(context)
    near = max(today, shown[0].date()) if shown else today
    days = []
    for step in range(-1, 4):
        year, month = divmod(near.year * 12 + near.month - 1 + step, 12)
        if number <= monthrange(year, month + 1)[1] and (day := date(year, month + 1, number)) >= today:
            days.append(day)
    if not days:
        raise ValueError(f"no month has a day {number}")
    offered = {start.date() for start in shown}
    return sorted(days, key=lambda day: (day not in offered, abs(day - near)))


def next_date(month: int, day: int, today: date) -> date:
    return date(today.year + ((month, day) < (today.month, today.day)), month, day)


def merge_ranges(ranges: Iterable[DateRange]) -> tuple[DateRange, ...]:
    """Sorts date ranges, joining those that overlap or touch."""
    result: list[DateRange] = []
    for first, last in sorted(ranges):
        if result and first - result[-1][1] <= DAY:
            result[-1] = (result[-1][0], max(last, result[-1][1]))
        else:
            result.append((first, last))
    return tuple(result)


def intersect_days(one: DaysMeaning, other: DaysMeaning) -> DaysMeaning | None:
    """The days that both allow, or None if they contradict each other."""
    if one.named or not one.ranges:
        one, other = other, one
    if one.named and other.ranges:
        return None
    sure = one.sure and other.sure
    weekdays = other.weekdays or one.weekdays
    if one.weekdays and not (weekdays := tuple(day for day in weekdays if day in one.weekdays)):
        return None
    if other.named or not other.ranges:
        ranges = (one.week,) if one.week else one.ranges
    else:
        shared = [(max(a, c), min(b, d)) for a, b in one.ranges for c, d in other.ranges]
        if not (ranges := tuple((first, last) for first, last in shared if first <= last)):
            return None
    if weekdays and ranges and (ranges[-1][1] - ranges[0][0]).days < MAX_LISTED_DAYS:
        listed = merge_ranges((day, day) for day in _each_day(ranges) if day.weekday() in weekdays)
        return DaysMeaning(listed, sure=sure) if listed else None
    return DaysMeaning(ranges, weekdays, sure=sure)


def _each_day(ranges: tuple[DateRange, ...]) -> list[date]:
    return [first + offset * DAY for first, last in ranges for offset in range((last - first).days + 1)]


def intersect_times(one: TimesMeaning, other: TimesMeaning) -> TimesMeaning | None:
    """The times that both allow, or None if they contradict each other."""
    if other.kind == "CLOCK" or (one.kind == "PART" and other.kind != "PART"):
        one, other = other, one
    readings = one.readings
    sure = one.sure and other.sure
    if other.kind == "PART" and one.kind != "PART":
        readings = tuple(reading for reading in readings if _fits_part_of_day(reading, other.readings[0]))
        if one.kind != "BOUND" or not readings:
            return replace(one, readings=readings, sure=sure) if readings else None
    start, end = other.readings[0]
    if one.kind == "CLOCK":
        inside = tuple(reading for reading in readings if start <= reading[0] <= end)
        return replace(one, readings=inside, sure=sure) if inside else None
    for first, last in readings:
        if max(first, start) < min(last, end):
            return TimesMeaning(((max(first, start), min(last, end)),), "HOURS", sure=sure)
    return None


def _fits_part_of_day(reading: TimeRange, part: TimeRange) -> bool:
    """Whether a reading is in the half of the day that the part points to."""
    minute = reading[0] or reading[1] % MIDNIGHT
    start, end = part
    if end <= NOON:
        return minute <= NOON + HOUR if reading[0] != reading[1] else minute < NOON
    return start - LEEWAY <= minute < max(end + LEEWAY, 20 * HOUR) and (minute >= NOON - HOUR or start < NOON)
