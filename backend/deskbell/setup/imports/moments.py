"""Dates and times as exports write them. One that can be read two ways is asked about, never guessed."""

import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from typing import Literal
from zoneinfo import ZoneInfo

from babel.dates import get_day_names, get_month_names

from deskbell.infra.errors import BadInput
from deskbell.setup.imports.amounts import quoted
from deskbell.setup.imports.reading import Record
from deskbell.tenants.profile import ZoneName

DateOrder = Literal["day_first", "month_first"]

_WITH_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)")
_WITH_YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_CLOCK = r"(\d\d?)(?:[:.h](\d\d)(?::(\d\d)(?:\.0+)?)?)? ?(?:([ap])\.? ?m\b\.?|uhr|h\b)?"
_TIME = re.compile(rf"{_CLOCK} ?(?P<zone>[a-z+-].*)?")
_TIME_BEGINS = re.compile(r"(?<![\d.:/-])\d\d?(?:[:h]\d\d| ?[ap]\.? ?m\b|\.\d\d(?![\d.]))")
_OFFSET = re.compile(r"(?:utc|gmt|z)?(?:([+-])([01]?\d):?([0-5]\d)?)?")


@cache
def _words() -> tuple[dict[str, int], set[str]]:
    """Months with their numbers, and words that say nothing of the date."""
    months, fillers = (
        {"sept": 9},
        {"at", "of", "de", "um", "à", "st", "nd", "rd", "th", "er", "t", "tues", "thurs"},
    )
    for language in ("en", "es", "fr", "de"):
        for width in ("wide", "abbreviated"):
            names = get_month_names(width, locale=language)
            months |= {name.lower().rstrip("."): number for number, name in names.items()}
            fillers |= {name.lower().rstrip(".") for name in get_day_names(width, locale=language).values()}
    return months, fillers


def order_of_dates(records: Iterable[Record], fields: Sequence[str], given: DateOrder | None) -> DateOrder:
    """One date that can be read only one way settles it for the file."""
    found = [
        (int(match[1]), int(match[3]), f"{quoted(match[0])} in row {record.row}")
        for record in records
        for field in fields
        if (match := _WITH_YEAR_LAST.search(record.values.get(field, "")))
    ]
    day_first = any(first > 12 >= second for first, second, _ in found)
    month_first = any(second > 12 >= first for first, second, _ in found)
    if given or day_first != month_first:
        return given or ("day_first" if day_first else "month_first")
    for first, second, place in found:
        if first != second:
            raise BadInput(f"Does the day or the month come first in {place}? Say how dates are written.")
    return "day_first"


def _date_in(text: str, order: DateOrder) -> date:
    months, fillers = _words()
    words = [word for word in re.findall(r"[^\W\d_]+", text) if word in months or word not in fillers]
    numbers = re.findall(r"\d+", text)
    bare = re.sub(r"[^\W\d_]+\.?|,", "", text).strip()
    if len(words) == 1 and words[0] in months and len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        month = str(months[words[0]])
    elif not words and (found := _WITH_YEAR_FIRST.fullmatch(bare)):
        year, month, day = filter(None, found.groups())
    elif not words and (found := _WITH_YEAR_LAST.fullmatch(bare)):
        day, month, year = found.group(1, 3, 4) if order == "day_first" else found.group(3, 1, 4)
    else:
        raise ValueError
    if not 1900 <= (full_year := int(year) + 2000 * (len(year) == 2)) < 2200:
        raise ValueError
    return date(full_year, int(month), int(day))


def _time_in(found: re.Match[str]) -> time:
    hour, minute, second = (int(each or 0) for each in found.group(1, 2, 3))
    if half := found[4]:
        if not 1 <= hour <= 12:
            raise ValueError
        hour = hour % 12 + 12 * (half == "p")
    elif found[2] is None:
        raise ValueError
    return time(hour, minute, second)


def zone_named(name: str) -> tzinfo:
    try:
        return ZoneInfo(ZoneName.check(name))
    except ValueError as error:
        raise BadInput(f"{error}.") from None


def _placed(local: datetime, named: str | None, zone: tzinfo, text: str, *, exact: bool) -> datetime:
    if named and (offset := _OFFSET.fullmatch(named)):
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return local.replace(tzinfo=timezone(-ahead if offset[1] == "-" else ahead))
    first, second = (local.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
    if named:
        for moment in (first, second):
            if (moment.tzname() or "").lower() == named:
                return moment
        raise BadInput(f"{quoted(text)} ends in something other than your time zone, {first.tzname()}.")
    if exact and first.utcoffset() != second.utcoffset():
        raise BadInput(f"The clocks change at {quoted(text)}. Add its offset, such as {first:%z}.")
    return first


def moment_in(text: str, order: DateOrder, zone: tzinfo, *, exact: bool = True) -> datetime:
    """In UTC. Unless it must be `exact`, a date alone will do."""
    lower = text.lower()[:200]
    begins = _TIME_BEGINS.search(lower)
    day_part, time_part = (lower[: begins.start()], lower[begins.start() :]) if begins else (lower, "0:00")
    if swapped := not day_part.strip() and re.fullmatch(r"(.+?) - (\w+day, .+)", time_part):
        time_part, day_part = swapped.groups()  # Calendly: "10:00am - Tuesday, March 9, 2027"
    try:
        day = _date_in(day_part, order)
        if exact and not begins:
            raise BadInput(f"The time is missing from {quoted(text)}. Add one, such as 14:30.")
        if not (found := _TIME.fullmatch(time_part)):
            raise ValueError
        local = datetime.combine(day, _time_in(found))
    except ValueError:
        raise BadInput(f"{quoted(text)} is not a date and time such as 2027-03-09 14:30.") from None
    return _placed(local, found["zone"], zone, text, exact=exact).astimezone(UTC)


def may_be_afternoon(text: str) -> bool:
    """Whether its time, such as "1:30", has nothing to say that it is not on a twelve-hour clock."""
    lower = text.lower()[:200]
    begins = _TIME_BEGINS.search(lower)
    if not begins or not (found := _TIME.match(lower, begins.start())):
        return False
    return 1 <= int(found[1]) <= 11 and not found[4] and not _OFFSET.fullmatch(found["zone"] or "none")


def has_date(text: str) -> bool:
    return bool(re.search(r"(?<![+\d-])\d{4}", text) or _WITH_YEAR_LAST.search(text))


def date_part(text: str) -> str:
    begins = _TIME_BEGINS.search(text.lower())
    return text[: begins.start()].rstrip("T ") if begins else text


def as_range(text: str) -> tuple[str, str | None]:
    """In a column of times alone, "10:00-10:45" is a start and an end, and no offset."""
    found = re.fullmatch(
        r"(\d\d?[:.]\d\d(?::00)?(?: ?[ap]m)?) ?(?:-|–|to) ?(\d\d?[:.]\d\d.*)", text, re.IGNORECASE
    )
    # In "2:00-3:00pm" the start lacks its half of the day, and stays unreadable.
    whole = found and found[1].lower().endswith("m") == found[2].lower().endswith("m")
    return (found[1], found[2]) if found and whole else (text, None)
