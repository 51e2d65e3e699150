"""Parses the dates in a knowledge file. One that could mean two days is an error."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from babel.dates import get_month_names

from deskbell.infra.errors import BadInput
from deskbell.spreadsheets.reader import EXCEL_EPOCH

_EXCEL_SERIAL = re.compile(r"([3-7]\d{4})([.,]\d+)?")  # From 1982 to 2119.
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?|(\d{4})(\d\d)(\d\d)")
# With hyphens, two digits at the end could as well be the day.
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)(?:[-/. ]+(?=\d{4})|[/.])(\d{4}|\d\d)")


def parse_date(name: str, text: str) -> date:
    dates = set(_readings(text))
    if len(dates) != 1:
        problem = "could mean two different days" if dates else "is not a whole date"
        raise BadInput(f"{name} is {text[:50]!r}, which {problem}. Write it like 2027-03-08.")
    return dates.pop()


def find_day_first(texts: Iterable[str]) -> bool | None:
    """Whether days come before months, if dates such as 18/03/2027 show it and none shows the opposite."""
    pairs = [(int(found[1]), int(found[2])) for text in texts if (found := _match_year_last(text))]
    orders = {first > second for first, second in pairs if min(first, second) <= 12 < max(first, second)}
    return orders.pop() if len(orders) == 1 else None


def settle_date(text: str, day_first: bool | None) -> str:
    """Rewrites a date that could mean two days, where its order is known."""
    if day_first is None or not _match_year_last(text) or len(dates := _readings(text)) < 2:
        return text
    return dates[0 if day_first else 1].isoformat()


def _remove_time(text: str) -> str:
    return re.sub(r"(T|,? )\d{1,2}:\d\d.*", "", " ".join(text[:100].split())).lstrip("'")


def _match_year_last(text: str) -> re.Match[str] | None:
    return _YEAR_LAST.fullmatch(_remove_time(text))


def _readings(text: str) -> list[date]:
    """The days that a text can mean, with the day-first reading first."""
    text = _remove_time(text)
    if serial := _EXCEL_SERIAL.fullmatch(text):
        return [EXCEL_EPOCH + timedelta(days=int(serial[1]))]
    readings: list[tuple[str, ...]] = []
    months = [month for word in re.findall(r"[^\W\d]+", text.lower()) if (month := _months().get(word))]
    numbers = re.findall(r"\d+", text)
    if months and len(numbers) == 2:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        readings = [(year, months[-1], day)]
    elif found := _YEAR_FIRST.fullmatch(text):
        readings = [tuple(filter(None, found.groups()))]
    elif found := _YEAR_LAST.fullmatch(text):
        readings = [found.group(3, 2, 1), found.group(3, 1, 2)]
    dates = []
    for year, month, day in readings:
        with suppress(ValueError, OverflowError):
            if len(year) in (2, 4):
                century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
                dates.append(date(century + int(year), int(month), int(day)))
    return dates


@cache
def _months() -> dict[str, str]:
    return {"sept": "9", "mrz": "3"} | {
        name.lower().rstrip("."): str(number)
        for language in ("de", "es", "fr", "en")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, locale=language).items()
    }
