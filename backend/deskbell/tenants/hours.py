"""Opening hours, as owners write them: `{mon-fri: ["09:00-12:00", "13:00-18:00"]}`."""

import re
from datetime import date
from itertools import groupby
from typing import Self

import msgspec

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAY = 24 * 60
MAX_PERIODS_A_DAY = 24
MAX_OVERRIDES = 2000

Period = tuple[int, int]
"""Wall-clock minutes after the midnight of the day it opens. An overnight period closes past 1440."""
Periods = tuple[Period, ...]

_CLOCK = r"(\d{1,2})(?:[:.](\d\d))? ?([ap]m)?"
_PERIOD = re.compile(rf"{_CLOCK} ?(?:[-–—]|to) ?{_CLOCK}")


def _minutes(hour: str, minute: str | None, half: str | None) -> int | None:
    if int(minute or 0) > 59 or (half and not 1 <= int(hour) <= 12):
        return None
    minutes = (int(hour) % 12 + 12 * (half == "pm") if half else int(hour)) * 60 + int(minute or 0)
    return minutes if minutes <= DAY else None


def _period(text: str) -> Period:
    found = _PERIOD.fullmatch(" ".join(text.lower().split()))
    opens, closes = (_minutes(*found.groups()[:3]), _minutes(*found.groups()[3:])) if found else (None, None)
    if not found or opens is None or closes is None or opens == DAY:
        raise ValueError(f'{text[:40]!r} is not a period such as "09:00-17:00"')
    # "9-5" and "1-5pm" would otherwise be read as running through the night.
    bare_close = closes <= opens < 13 * 60 and not found[6] and len(found[4]) == 1
    if bare_close or bool(found[3]) != bool(found[6]):
        raise ValueError(f'{text!r} could be morning or evening: write it like "09:00-17:00"')
    return opens, closes + DAY * (closes <= opens)


def _periods(raw: object) -> Periods:
    texts = raw.split(",") if isinstance(raw, str) else msgspec.convert(raw or [], list[str])
    if len(texts) > MAX_PERIODS_A_DAY:
        raise ValueError(f"a day can have at most {MAX_PERIODS_A_DAY} periods")
    return tuple(sorted({_period(text) for text in texts if text.strip().lower() != "closed"}))


def written_periods(periods: Periods) -> list[str]:
    def clock(minutes: int) -> str:
        return "{:02}:{:02}".format(*divmod(minutes if minutes <= DAY else minutes - DAY, 60))

    return [f"{clock(opens)}-{clock(closes)}" for opens, closes in periods]


def _weekday(name: str) -> int:
    name = name.strip().lower().rstrip(".")
    for number, weekday in enumerate(WEEKDAYS):
        if len(name) >= 3 and weekday.startswith(name):
            return number
    raise ValueError(f"{name[:40]!r} is not a day such as mon, or a range such as mon-fri")


def _weekdays(names: str) -> list[int]:
    days: list[int] = []
    for part in names.split(","):
        ends = [_weekday(name) for name in re.split("[-–—]| to ", part, maxsplit=1)]
        days += [(ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1)]
    return days


class Week:
    """The periods of each weekday, Monday first."""

    def __init__(self, days: tuple[Periods, ...]) -> None:
        self.days = days

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Week) and other.days == self.days

    def __hash__(self) -> int:
        return hash(self.days)

    @classmethod
    def parse(cls, raw: object) -> Self:
        days: dict[int, Periods] = {}
        for names, periods in msgspec.convert(raw, dict[str, object]).items():
            for day in _weekdays(names):
                if day in days:
                    raise ValueError(f"{WEEKDAYS[day].title()} is given twice")
                days[day] = _periods(periods)
        return cls(tuple(days.get(day, ()) for day in range(7)))

    def runs(self) -> list[tuple[int, int, Periods]]:
        """First day, last day and periods, for each run of days that are alike."""
        runs = [(list(days), periods) for periods, days in groupby(range(7), self.days.__getitem__)]
        return [(days[0], days[-1], periods) for days, periods in runs]

    def written(self) -> dict[str, list[str]]:
        return {
            "-".join(WEEKDAYS[day][:3] for day in sorted({first, last})): written_periods(periods)
            for first, last, periods in self.runs()
            if periods
        }


class Overrides:
    """Dates whose hours differ from the week's. No periods means closed."""

    def __init__(self, days: dict[date, Periods] | None = None) -> None:
        self.days = days or {}

    @classmethod
    def parse(cls, raw: object) -> Self:
        given = msgspec.convert(raw, dict[str, object])
        if len(given) > MAX_OVERRIDES:
            raise ValueError(f"there can be at most {MAX_OVERRIDES} dates")
        return cls({_date(day): _periods(periods) for day, periods in given.items()})

    def written(self) -> dict[str, list[str]]:
        return {day.isoformat(): written_periods(periods) for day, periods in sorted(self.days.items())}


def _date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ValueError(f"{text[:40]!r} is not a date such as 2027-12-24") from None


class Weekly:
    """A time of day on some days of the week: "mon,wed 18:00"."""

    def __init__(self, weekdays: list[int], minutes: int) -> None:
        self.weekdays, self.minutes = sorted(set(weekdays)), minutes

    @classmethod
    def parse(cls, raw: object) -> Self:
        text = " ".join(msgspec.convert(raw, str).lower().split())
        found = re.fullmatch(rf"(\D+) {_CLOCK}", text)
        minutes = _minutes(*found.groups()[1:]) if found and (found[3] or found[4]) else None
        if not found or minutes is None or minutes == DAY:
            raise ValueError(f'{text[:40]!r} is not days and a time such as "mon,wed 18:00"')
        return cls(_weekdays(found[1]), minutes)

    def written(self) -> str:
        days = ",".join(WEEKDAYS[day][:3] for day in self.weekdays)
        return "{} {:02}:{:02}".format(days, *divmod(self.minutes, 60))
