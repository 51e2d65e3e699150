"""Finds the time zone that a TZID means when the calendar does not define it.

Outlook and Exchange write the name that Windows shows, in the user's language:
"(UTC+01:00) Amsterdam, Berlin, Bern, Rom, Stockholm, Wien".
"""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

_OFFSET = re.compile(r"\((?:UTC|GMT)\)|(?:UTC|GMT) ?([+-])(\d\d?)(?:[:.]?(\d\d))?", re.IGNORECASE)
_AREAS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
_FILLERS = {"standard", "daylight", "time", "us", "canada"}
# Shown by Windows, but in neither its own ids nor the tz database's.
_OTHER_REGIONS = {
    "alaska": "America/Anchorage",
    "arizona": "America/Phoenix",
    "baja california": "America/Tijuana",
    "brasilia": "America/Sao_Paulo",
    "cabo verde": "Atlantic/Cape_Verde",
    "chetumal": "America/Cancun",
    "hawaii": "Pacific/Honolulu",
    "indiana": "America/Indiana/Indianapolis",
    "salvador": "America/Bahia",
    "saskatchewan": "America/Regina",
    "west central africa": "Africa/Lagos",
}


@lru_cache(maxsize=256)
def possible_zones(name: str, year: int) -> tuple[tzinfo, ...]:
    """Several if it gives an offset but leaves open whether the clocks change. None if it gives nothing."""
    stated = _OFFSET.search(name)
    words = _words(_OFFSET.sub(" ", name))
    cities = _named_in(words, _cities())
    if not stated:
        # Only a whole region counts: "Eastern European" is not "Eastern".
        region = _regions().get(words.removeprefix("tzone microsoft "))
        return (ZoneInfo(region),) if region else tuple(cities[:1])
    sign, hours, minutes = stated.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    if abs(offset) > timedelta(hours=14):
        return tuple(cities[:1])
    for zone in (*cities, *_named_in(words, _regions())):
        if min(_offsets(zone, year)) == offset:
            return (zone,)
    if words in ("", "coordinated universal"):
        return (timezone(offset),)
    windows = (ZoneInfo(key) for key in WINDOWS_TO_OLSON.values())
    fitting = [zone for zone in windows if min(_offsets(zone, year)) == offset]
    # A city whose offset has changed since the name was written is as likely as the offset.
    return tuple({_offsets(zone, year): zone for zone in (*fitting, *cities[:1])}.values())


def _words(text: str) -> str:
    return " ".join(word for word in re.findall(r"[^\W\d_]+", text.casefold()) if word not in _FILLERS)


@cache
def _cities() -> dict[str, str]:
    keys = sorted(key for key in available_timezones() if key.startswith(_AREAS))
    return {_words(key.rpartition("/")[2]): key for key in keys}


@cache
def _regions() -> dict[str, str]:
    # Of ids that differ only in fillers the shortest wins: "Eastern" is New York, "US Eastern" Indiana.
    ids = sorted(WINDOWS_TO_OLSON, key=len, reverse=True)
    return {_words(each): WINDOWS_TO_OLSON[each] for each in ids} | _OTHER_REGIONS


def _named_in(words: str, places: dict[str, str]) -> list[ZoneInfo]:
    """Longest first: "Central America" before "Central"."""
    found = [place for place in places if f" {place} " in f" {words} "]
    return [ZoneInfo(places[place]) for place in sorted(found, key=len, reverse=True)]


def _offsets(zone: tzinfo, year: int) -> tuple[timedelta, ...]:
    """In January and July. The smaller is the standard one, which Windows shows."""
    return tuple(zone.utcoffset(datetime(year, month, 15, tzinfo=zone)) or timedelta() for month in (1, 7))
