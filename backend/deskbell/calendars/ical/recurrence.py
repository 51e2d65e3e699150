"""Interprets recurrence rules as real calendar programs write them, and limits the work they may cause."""

import re
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NoReturn

from deskbell.calendars.schemas import MAX_OCCURRENCES, SyncWindow
from deskbell.infra.errors import TooLarge

MAX_RULE_CPU_SECONDS = 2.0

_WEEKDAY = "(MO|TU|WE|TH|FR|SA|SU)"
_WEEK = r"[+-]?0*([1-9]|[1-4]\d|5[0-3])"
_DAY_OF_YEAR = r"[+-]?0*([1-9]\d?|[12]\d\d|3[0-5]\d|36[0-6])"
VALID_VALUES = {
    part: re.compile(pattern, re.ASCII)
    for part, pattern in {
        "FREQ": "SECONDLY|MINUTELY|HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY",
        "COUNT": r"0*[1-9]\d{0,9}",
        "INTERVAL": r"0*[1-9]\d{0,9}",
        "WKST": _WEEKDAY,
        "BYSECOND": r"[0-5]?\d",
        "BYMINUTE": r"[0-5]?\d",
        "BYHOUR": r"[01]?\d|2[0-3]",
        "BYDAY": f"({_WEEK})?{_WEEKDAY}",
        "BYMONTHDAY": r"[+-]?0*([1-9]|[12]\d|3[01])",
        "BYYEARDAY": _DAY_OF_YEAR,
        "BYWEEKNO": _WEEK,
        "BYMONTH": r"0?[1-9]|1[0-2]",
        "BYSETPOS": _DAY_OF_YEAR,
    }.items()
}
"""For each part of a rule but UNTIL (RFC 5545, 3.3.10)."""


def intended_date(moment: date, zone: tzinfo) -> date:
    """An all-day series has no zone, yet Outlook names its days by the user's midnight, in UTC."""
    if not isinstance(moment, datetime):
        return moment
    if moment.tzinfo is not UTC:
        return moment.date()
    if moment.minute % 15 == 14:  # Others name a day by its last minute or second.
        return intended_date(moment.replace(second=0) + timedelta(minutes=1), zone) - timedelta(days=1)
    local = moment.astimezone(zone)
    # No zone is more than 14 hours ahead, and hardly any is 10 behind.
    return local.date() if local.time() == time() else (moment + timedelta(hours=14)).date()


def series_end(until: date, start: date, zone: tzinfo) -> date:
    """UNTIL as the standard wants it: a date for an all-day series, and otherwise a time in UTC."""
    if not isinstance(start, datetime):
        return intended_date(until, zone)
    last = until if isinstance(until, datetime) else datetime.combine(until, time(23, 59, 59))
    last = last if last.tzinfo else last.replace(tzinfo=start.tzinfo)
    return min(last, datetime(9999, 1, 1, tzinfo=UTC)).astimezone(UTC)


def has_occurrence(rule: Iterable[datetime]) -> bool:
    """The library looks for a day such as 30 February until the year 9999."""
    with suppress(TooLarge), _cpu_limit():
        return next(iter(rule), None) is not None
    return False


def check_occurrence_limit(rules: Iterable[Iterable[datetime]], window: SyncWindow) -> None:
    """Stops at the first repeat too many. The library would list them all before it returned one."""
    first, last = (edge.replace(tzinfo=None) for edge in (window.start, window.end))
    repeats = 0
    with _cpu_limit():
        for rule in rules:
            for start in rule:
                if (moment := start.replace(tzinfo=None)) > last:
                    break
                repeats += moment >= first
                if repeats > MAX_OCCURRENCES:
                    raise TooLarge(f"The calendar has an event that repeats over {MAX_OCCURRENCES:,} times.")


@contextmanager
def _cpu_limit() -> Iterator[None]:
    """Counting cannot stop a rule that searches without finding, such as every second of 30 February."""

    def refuse(*_: object) -> NoReturn:
        raise TooLarge("The calendar has an event that repeats too often.")

    before = signal.signal(signal.SIGVTALRM, refuse)
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_RULE_CPU_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
