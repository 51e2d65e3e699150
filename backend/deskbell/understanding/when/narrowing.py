"""What two things said about the same visit leave: "next week" and "Tuesday"; "evening" and "at 7"."""

from datetime import date

from msgspec.structs import replace

from deskbell.understanding.context import DateRange, TimeRange
from deskbell.understanding.when.calendar import merged
from deskbell.understanding.when.meanings import HOUR, MIDNIGHT, NOON, Days, Times

LONGEST_LISTED = 14
"""Weekdays in a longer period stay a filter on it."""
LEEWAY = 3 * HOUR
"""People say "4 in the evening"."""


def days_within(one: Days, other: Days) -> Days | None:
    """None if they contradict each other."""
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
    if weekdays and ranges and (ranges[-1][1] - ranges[0][0]).days < LONGEST_LISTED:
        listed = merged((day, day) for day in _each_day(ranges) if day.weekday() in weekdays)
        return Days(listed, sure=sure) if listed else None
    return Days(ranges, weekdays, sure=sure)


def _each_day(ranges: tuple[DateRange, ...]) -> list[date]:
    return [
        date.fromordinal(n) for first, last in ranges for n in range(first.toordinal(), last.toordinal() + 1)
    ]


def times_within(one: Times, other: Times) -> Times | None:
    """None if they contradict each other."""
    if other.kind == "CLOCK" or (one.kind == "PART" and other.kind != "PART"):
        one, other = other, one
    readings, sure = one.readings, one.sure and other.sure
    if other.kind == "PART" and one.kind != "PART":
        readings = tuple(reading for reading in readings if _belongs(reading, other.readings[0]))
        if one.kind != "BOUND" or not readings:
            return replace(one, readings=readings, sure=sure) if readings else None
    start, end = other.readings[0]
    if one.kind == "CLOCK":
        inside = tuple(reading for reading in readings if start <= reading[0] <= end)
        return replace(one, readings=inside, sure=sure) if inside else None
    for first, last in readings:
        if max(first, start) < min(last, end):
            return Times(((max(first, start), min(last, end)),), "HOURS", sure=sure)
    return None


def _belongs(reading: TimeRange, part: TimeRange) -> bool:
    """Whether a reading is in the half of the day that the part points to."""
    said = reading[0] or reading[1] % MIDNIGHT
    start, end = part
    if end <= NOON:
        return said <= NOON + HOUR if reading[0] != reading[1] else said < NOON
    return start - LEEWAY <= said < max(end + LEEWAY, 20 * HOUR) and (said >= NOON - HOUR or start < NOON)
