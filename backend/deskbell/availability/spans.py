"""Time spans as whole minutes since 1970, which clock changes do not affect, and date ranges."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

Span = tuple[int, int]
"""Includes its start, excludes its end."""

DateRange = tuple[date, date]
"""The first and the last, on the business's clocks."""


def to_minute(moment: datetime) -> int:
    return int(moment.timestamp()) // 60


def from_minute(minute: int, zone: tzinfo = UTC) -> datetime:
    return datetime.fromtimestamp(minute * 60, zone)


@lru_cache(20_000)
def local_minute(day: date, minutes: int, zone: tzinfo) -> int:
    """The minute at which the zone's clocks show this many minutes past that day's midnight."""
    return to_minute(datetime.combine(day, time(), zone) + timedelta(minutes=minutes))


def days_span(first: date, last: date, zone: tzinfo) -> Span:
    return local_minute(first, 0, zone), local_minute(last + timedelta(days=1), 0, zone)


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap or touch joined."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if not result or start > result[-1][1]:
            result.append((start, end))
        elif end > result[-1][1]:
            result[-1] = (result[-1][0], end)
    return result


def overlaps(spans: Iterable[Span], span: Span) -> bool:
    return any(start < span[1] and span[0] < end for start, end in spans)


def each_day(days: DateRange) -> Iterable[date]:
    return (days[0] + timedelta(days=offset) for offset in range((days[1] - days[0]).days + 1))


def week_start(day: date) -> date:
    return day - timedelta(days=day.weekday())
