"""What a token stands for: days, times, a duration or a preference. Patterns match its `kind`."""

from datetime import date
from enum import IntEnum
from typing import Any, ClassVar, Literal

from msgspec import Struct

from deskbell.understanding.context import DateRange, TimeRange

HOUR = 60
NOON = 12 * HOUR
MIDNIGHT = 24 * HOUR


class DateToken(Struct, gc=False):
    kind: str
    """A class in capitals, such as MONTH, or else the word itself."""
    value: Any
    start: int
    end: int


class Evidence(IntEnum):
    """How plainly the words are about days or times."""

    BARE = 0
    """A day or time only in the right context: "3", "May"."""
    CUED = 1
    """A day or time unless something is being counted: "after 3", "the 3rd"."""
    PLAIN = 2


class WordMeaning(Struct, frozen=True):
    kind: str
    value: Any = None


class DaysMeaning(Struct, frozen=True):
    ranges: tuple[DateRange, ...] = ()
    """Empty for "Mondays"; the nearest for "Monday"."""
    weekdays: tuple[int, ...] = ()
    named: bool = False
    """Given by weekday alone, so that other words may still say which week."""
    numbered: bool = False
    """Given by its number alone, which may also be a place in a list: "the 2nd"."""
    week: DateRange | None = None
    """Where a weekday may move it: "in two weeks, on the Monday"."""
    opposite: DateRange | None = None
    """What an open end means when denied: "not before Friday"."""
    evidence: Evidence = Evidence.PLAIN
    sure: bool = True

    @property
    def kind(self) -> str:
        return "WEEKDAYS" if self.named else "DAYS"

    @property
    def first(self) -> date:
        return self.ranges[0][0]

    @property
    def last(self) -> date:
        return self.ranges[-1][1]


class TimesMeaning(Struct, frozen=True):
    readings: tuple[TimeRange, ...]
    """Likeliest first."""
    kind: Literal["CLOCK", "PART", "HOURS", "BOUND"] = "CLOCK"
    """A point, a part of the day, a range, or a range with an open end."""
    evidence: Evidence = Evidence.PLAIN
    sure: bool = True
    from_refusal: bool = False
    """What a refusal leaves, as of "9 is too early", and so not to be refused again."""


class Duration(Struct, frozen=True):
    kind: ClassVar[str] = "LENGTH"
    count: int
    unit: Literal["minute", "day", "workday", "week", "month"]
    rough: bool = False


class TimePreference(Struct, frozen=True):
    """A preference that names no day or time. The empty one is "any time"."""

    kind: ClassVar[str] = "WISH"
    shift: Literal["earlier", "later"] | None = None
    soonest: bool = False
    evidence: Evidence = Evidence.PLAIN
    sure: bool = True
    from_refusal: bool = False


Meaning = WordMeaning | DaysMeaning | TimesMeaning | Duration | TimePreference

IMPOSSIBLE = TimePreference(sure=False)
"""Meant as a day or time, but it cannot be worked out."""
NO_SUCH_DAY = TimePreference(sure=False)
"""A date that the calendar does not have, such as 31 February. It is told apart by identity."""


def on_day(day: date, evidence: Evidence = Evidence.PLAIN, *, sure: bool = True) -> DaysMeaning:
    return DaysMeaning(((day, day),), evidence=evidence, sure=sure)


def during(first: date, last: date) -> DaysMeaning:
    return DaysMeaning(((first, last),))


def at_times(*minutes: int, evidence: Evidence = Evidence.PLAIN) -> TimesMeaning:
    return TimesMeaning(tuple([(minute, minute) for minute in minutes]), "CLOCK", evidence)
