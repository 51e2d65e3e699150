"""The days that a message names."""

import re
from datetime import date, datetime, timedelta

from msgspec import Struct
from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.understanding.context import Context
from deskbell.understanding.when import Found, find_when
from deskbell.understanding.when.calendar import WEEK, add_months

HALF_A_DAY = 12 * 60

_AHEAD = re.compile(r"(?i)\b(?:tomorrow|next|coming|\d{4})\b")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_A_MONTH = re.compile(rf"(?i)\b{_MONTH}\w* \d|\d\w* (?:of )?{_MONTH}")
_A_DATE = re.compile(r"(?i)\d(?:st|nd|rd|th|[/.-]\d)")


class Days(Struct, frozen=True):
    first: date
    last: date
    minutes: tuple[int, int] | None
    """A part of the day, if one is named."""
    rest: str
    """The message's other words."""

    @property
    def as_input(self) -> dict[str, object]:
        """In the fields that the booking tools share."""
        given: dict[str, object] = {"day": self.first.isoformat()}
        if self.last != self.first:
            given["last_day"] = self.last.isoformat()
        for name, minute in zip(("from_time", "to_time"), self.minutes or (), strict=False):
            given[name] = _clock(minute)
        return given


class Moment(Struct, frozen=True):
    day: date | None = None
    time: str | None = None
    rest: str = ""


def _find(
    caller: Caller, text: str, *, looks_back: bool = False, booked: datetime | None = None
) -> Found | None:
    business = caller.business
    now = caller.now.astimezone(business.zone).replace(tzinfo=None)
    context = Context(now=now, zone=business.zone, locale=business.profile.locale, looks_back=looks_back)
    return find_when(text, replace(context, booked=booked and booked.replace(tzinfo=None)))


def _rest(text: str, found: Found) -> str:
    for start, end in reversed(found.spans):
        text = f"{text[:start]} {text[end:]}"
    return " ".join(re.findall(r"[\w'’]+", text))


def _clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


def moment_in(caller: Caller, text: str, booked: datetime | None = None) -> Moment | None:
    """One day, one time, both or neither, but no stretch or choice. "An hour later" counts from `booked`."""
    if not (found := _find(caller, text, booked=booked)):
        return Moment(rest=text)
    when = found.when
    days, minutes = {day for each in when.dates for day in each}, [at for each in when.times for at in each]
    rules_out = when.not_dates or when.not_weekdays or when.not_times
    if rules_out or len(days) > 1 or any((each - minutes[0]) % HALF_A_DAY for each in minutes):
        return None
    return Moment(min(days, default=None), _clock(minutes[0]) if minutes else None, _rest(text, found))


def days_in(caller: Caller, text: str, *, looks_back: bool = False) -> Days | None:
    """Only one unbroken stretch, said plainly. Anything subtler is for a model."""
    found = _find(caller, text, looks_back=looks_back)
    if not (found and found.sure and (when := found.when).dates):
        return None
    first, last = min(each[0] for each in when.dates), max(each[1] for each in when.dates)
    has_gaps = sum((end - start).days + 1 for start, end in when.dates) <= (last - first).days
    part = when.times[0] if when.times else None
    if has_gaps or when.not_dates or when.not_weekdays or when.not_times or last - first > timedelta(days=31):
        return None
    if first != last and (when.weekdays or part):
        return None
    # "From 2 to 4" has a second reading, twelve hours off.
    if part and (part[0] >= part[1] or any((start - part[0]) % HALF_A_DAY for start, _ in when.times)):
        return None
    return Days(first, last, part, _rest(text, found))


def days_gone_in(caller: Caller, text: str) -> Days | None:
    """For a question in the past tense, in which "Monday" and "3 March" are the latest, not the next."""
    days, today = days_in(caller, text, looks_back=True), caller.today
    if not days or days.first <= today or _AHEAD.search(text):
        return days
    if _A_MONTH.search(text):
        back = [add_months(day, -12) for day in (days.first, days.last)]
    elif days.first - today <= WEEK and not _A_DATE.search(text):
        back = [day - WEEK for day in (days.first, days.last)]
    else:
        return None
    return replace(days, first=back[0], last=back[1])
