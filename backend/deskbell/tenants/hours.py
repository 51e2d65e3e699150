"""Opening hours, date overrides, time off and public holidays, parsed from the way that owners write them."""

import re
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import groupby
from typing import Self

import msgspec

from deskbell.infra.codec import ValidatedStr
from deskbell.infra.text import truncate

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MINUTES_PER_DAY = 24 * 60
MAX_PERIODS_PER_DAY = 24
MAX_OVERRIDES = 2000

OpeningPeriod = tuple[int, int]
"""Wall-clock minutes after the midnight of the day it opens. An overnight period closes past 1440."""
OpeningPeriods = tuple[OpeningPeriod, ...]

_CLOCK = r"(\d{1,2})(?:[:.](\d\d))? ?([ap]m)?"
_PERIOD = re.compile(rf"{_CLOCK} ?(?:[-–—]|to) ?{_CLOCK}")

_DATE = r"(2[01]\d\d-\d\d-\d\d)"
_TIME = r"(\d\d:\d\d)"
_TIME_OFF_RANGE = re.compile(rf"{_DATE}(?:[ T]{_TIME})?(?: ?(?:to|[-–—]) ?{_DATE}?[ T]?{_TIME}?)?")


def _parse_minutes(hour: str, minute: str | None, half: str | None) -> int | None:
    if int(minute or 0) > 59 or (half and not 1 <= int(hour) <= 12):
        return None
    minutes = (int(hour) % 12 + 12 * (half == "pm") if half else int(hour)) * 60 + int(minute or 0)
    return minutes if minutes <= MINUTES_PER_DAY else None


def _parse_period(text: str) -> OpeningPeriod:
    found = _PERIOD.fullmatch(" ".join(text.lower().split()))
    opens = _parse_minutes(*found.groups()[:3]) if found else None
    closes = _parse_minutes(*found.groups()[3:]) if found else None
    if not found or opens is None or closes is None or opens == MINUTES_PER_DAY:
        raise ValueError(f'{text[:40]!r} is not a period such as "09:00-17:00"')
    # "9-5" and "1-5pm" would otherwise be read as running through the night.
    bare_close = closes <= opens < 13 * 60 and not found[6] and len(found[4]) == 1
    if bare_close or bool(found[3]) != bool(found[6]):
        raise ValueError(f'{text!r} could be morning or evening: write it like "09:00-17:00"')
    return opens, closes + MINUTES_PER_DAY * (closes <= opens)


def _parse_periods(raw: object) -> OpeningPeriods:
    texts = raw.split(",") if isinstance(raw, str) else msgspec.convert(raw or [], list[str])
    if len(texts) > MAX_PERIODS_PER_DAY:
        raise ValueError(f"a day can have at most {MAX_PERIODS_PER_DAY} periods")
    return tuple(sorted({_parse_period(text) for text in texts if text.strip().lower() != "closed"}))


def _format_minutes(minutes: int) -> str:
    hour, minute = divmod(minutes if minutes <= MINUTES_PER_DAY else minutes - MINUTES_PER_DAY, 60)
    return f"{hour:02}:{minute:02}"


def serialize_periods(periods: OpeningPeriods) -> list[str]:
    return [f"{_format_minutes(opens)}-{_format_minutes(closes)}" for opens, closes in periods]


def _parse_weekday(name: str) -> int:
    name = name.strip().lower().rstrip(".")
    for number, weekday in enumerate(WEEKDAYS):
        if len(name) >= 3 and weekday.startswith(name):
            return number
    raise ValueError(f"{name[:40]!r} is not a day such as mon, or a range such as mon-fri")


def _parse_weekdays(names: str) -> list[int]:
    days: list[int] = []
    for part in names.split(","):
        ends = [_parse_weekday(name) for name in re.split("[-–—]| to ", part, maxsplit=1)]
        days += [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]
    return days


class WeeklyHours:
    """The periods of each weekday, Monday first."""

    def __init__(self, days: tuple[OpeningPeriods, ...]) -> None:
        self.days = days

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WeeklyHours) and other.days == self.days

    def __hash__(self) -> int:
        return hash(self.days)

    @classmethod
    def parse(cls, raw: object) -> Self:
        days: dict[int, OpeningPeriods] = {}
        for names, periods in msgspec.convert(raw, dict[str, object]).items():
            for day in _parse_weekdays(names):
                if day in days:
                    raise ValueError(f"{WEEKDAYS[day].title()} is given twice")
                days[day] = _parse_periods(periods)
        return cls(tuple(days.get(day, ()) for day in range(7)))

    def day_ranges(self) -> list[tuple[int, int, OpeningPeriods]]:
        """Returns the first day, last day and periods of each run of days with the same hours."""
        runs = [(list(days), periods) for periods, days in groupby(range(7), self.days.__getitem__)]
        return [(days[0], days[-1], periods) for days, periods in runs]

    def serialize(self) -> dict[str, list[str]]:
        return {
            "-".join(WEEKDAYS[day][:3] for day in sorted({first, last})): serialize_periods(periods)
            for first, last, periods in self.day_ranges()
            if periods
        }


class DateOverrides:
    """Dates whose hours differ from the week's. No periods means closed."""

    def __init__(self, days: dict[date, OpeningPeriods] | None = None) -> None:
        self.days = days or {}

    @classmethod
    def parse(cls, raw: object) -> Self:
        given = msgspec.convert(raw, dict[str, object])
        if len(given) > MAX_OVERRIDES:
            raise ValueError(f"there can be at most {MAX_OVERRIDES} dates")
        return cls({_parse_date(day): _parse_periods(periods) for day, periods in given.items()})

    def serialize(self) -> dict[str, list[str]]:
        return {day.isoformat(): serialize_periods(periods) for day, periods in sorted(self.days.items())}


def _parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a date such as 2027-12-24") from None


class WeeklyTime:
    """A time of day on some days of the week: "mon,wed 18:00"."""

    def __init__(self, weekdays: list[int], minutes: int) -> None:
        self.weekdays = sorted(set(weekdays))
        self.minutes = minutes

    @classmethod
    def parse(cls, raw: object) -> Self:
        text = " ".join(msgspec.convert(raw, str).lower().split())
        found = re.fullmatch(rf"(\D+) {_CLOCK}", text)
        minutes = _parse_minutes(*found.groups()[1:]) if found and (found[3] or found[4]) else None
        if not found or minutes is None or minutes == MINUTES_PER_DAY:
            raise ValueError(f'{text[:40]!r} is not days and a time such as "mon,wed 18:00"')
        return cls(_parse_weekdays(found[1]), minutes)

    def serialize(self) -> str:
        days = ",".join(WEEKDAYS[day][:3] for day in self.weekdays)
        return f"{days} {_format_minutes(self.minutes)}"


def _parse_datetime(day: str, clock: str) -> datetime:
    if clock == "24:00":
        return _parse_datetime(day, "00:00") + timedelta(days=1)
    return datetime.fromisoformat(f"{day}T{clock}")


class TimeOff:
    """A span of local time off, such as "2027-07-01 to 2027-07-14" or "2027-07-01 13:00 to 15:00"."""

    def __init__(self, start: datetime, end: datetime) -> None:
        self.start = start
        self.end = end

    @classmethod
    def parse(cls, raw: object) -> Self:
        text = " ".join(msgspec.convert(raw, str).split())
        found = _TIME_OFF_RANGE.fullmatch(text)
        try:
            if not found or text.endswith(("to", "-", "–", "—")):
                raise ValueError
            start = _parse_datetime(found[1], found[2] or "00:00")
            end = _parse_datetime(found[3] or found[1], found[4] or "24:00")
        except ValueError:
            examples = '"2027-07-01 to 2027-07-14" or "2027-07-01 13:00 to 15:00"'
            raise ValueError(f"{truncate(text, 60)!r} is not time off such as {examples}") from None
        if end <= start:
            raise ValueError(f"{text!r} ends before it begins")
        return cls(start, end)

    def serialize(self) -> str:
        if self.start.time() != time() or self.end.time() != time():
            return f"{self.start:%Y-%m-%d %H:%M} to {self.end:%Y-%m-%d %H:%M}"
        first = self.start.date()
        last = self.end.date() - timedelta(days=1)
        return f"{first}" if first == last else f"{first} to {last}"

    def covers(self, day: date) -> bool:
        return self.start <= datetime.combine(day, time()) and day < self.end.date()


@lru_cache(1000)
def _public_holidays(region: str, year: int) -> frozenset[date]:
    import holidays  # slow to import, and most businesses name no region

    country, _, part = region.partition("-")
    return frozenset(holidays.country_holidays(country, subdiv=part or None, years=year))


class HolidayRegion(ValidatedStr):
    @staticmethod
    def check(text: str) -> str:
        try:
            if re.fullmatch(r"[A-Z]{2}(-[A-Z0-9]{1,4})?", text.upper()):
                _public_holidays(text.upper(), 2027)
                return text.upper()
        except NotImplementedError:
            pass
        raise ValueError(f"{truncate(text, 60)!r} is not a country or region such as FR, DE-BY or GB-ENG")

    def includes(self, day: date) -> bool:
        return day in _public_holidays(str(self), day.year)
