"""Converts times given in another time zone to the one in which times are shown."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Struct
from msgspec.structs import replace

from deskbell.understanding.context import ReaderContext, TimeRange, When
from deskbell.understanding.dates.arithmetic import DAY, WEEK, starts_on_screen
from deskbell.understanding.dates.meanings import HOUR, MIDNIGHT
from deskbell.understanding.dates.tokens import LEXICON
from deskbell.understanding.vocabulary import is_known_word

# People write "EST" all year. Where a name has several meanings, the likeliest comes first.
_ZONE_NAMES = {
    "eastern et est edt": "America/New_York",
    "central ct cdt": "America/Chicago",
    "cst": "America/Chicago Asia/Shanghai",
    "mountain mt mdt": "America/Denver",
    "mst": "America/Denver America/Phoenix",
    "pacific pt pst pdt": "America/Los_Angeles",
    "utc": "UTC",
    "gmt": "UTC Europe/London",
    "bst uk british": "Europe/London",
    "cet cest german french spanish": "Europe/Berlin",
    "eet eest": "Europe/Athens",
    "ist": "Asia/Kolkata Europe/Dublin",
    "india indian": "Asia/Kolkata",
    "aest aedt": "Australia/Sydney Australia/Brisbane",
    "jst japan": "Asia/Tokyo",
    "sgt": "Asia/Singapore",
    "nzst nzdt": "Pacific/Auckland",
}
_ZONE = re.compile(
    r"""\b(?:(?:gmt|utc)\ ?(?P<hours>[+-]\ ?(?:1[0-2]|0?\d))(?P<minutes>:\d\d)?
      | (?P<short>[ecmp][sd]t|gmt|utc|bst|[ce]es?t|ist|ae[sd]t|jst|sgt|nz[sd]t|(?:eastern|pacific)(?!\ [a-z]))
      | (?:in\ )?(?P<place>(?:(?:new|los|san|sao|hong|(?:east|west)(?=\ coast))\ )?[a-z]{2,20})
        \ (?:(?P<kind>standard|daylight|summer|european)\ )?time(?P<zone>\ ?zone)?
      ) \b
      | (?<=[\dm])\ \(?(?P<after_a_time>[ecmp]t|eastern|central|mountain|pacific)
        \b(?!\ [a-z]{0,10}\ ?time)""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_ENDS_WITH_A_TIME = re.compile(r"(?:\d|\d ?[ap]\.?m\.?|noon|clock)[ ,(]{1,3}$", re.IGNORECASE)
_WEEKS_AHEAD = 8


class NamedZone(Struct, frozen=True):
    span: tuple[int, int]
    meanings: Sequence[tzinfo]
    """Empty if it is not known."""


@cache
def _zones_by_name() -> dict[str, list[str]]:
    cities = {key.rpartition("/")[2].replace("_", " ").lower(): [key] for key in available_timezones()}
    return cities | {name: keys.split() for names, keys in _ZONE_NAMES.items() for name in names.split()}


def find_zones(text: str, context: ReaderContext) -> Iterator[NamedZone]:
    own = {
        "my": [context.visitor_zone],
        "our": [context.visitor_zone],
        "your": [context.business_zone],
        "local": [context.zone, context.visitor_zone, context.business_zone],
    }
    for found in _ZONE.finditer(text):
        name = (found["short"] or found["place"] or found["after_a_time"] or "").lower()
        follows_a_time = _ENDS_WITH_A_TIME.search(text, max(0, found.start() - 10), found.start())
        if found["hours"]:
            whole = f"Etc/GMT{-int(found['hours'].replace(' ', '')):+}"
            yield NamedZone(found.span(), [ZoneInfo(whole)] if found["minutes"] in (None, ":00") else [])
        elif name in own:  # "Take your time" names none.
            if follows_a_time or found["zone"]:
                yield NamedZone(found.span(), [zone for zone in own[name] if zone])
        elif found["kind"] and found["kind"].lower() == "european":
            yield NamedZone(found.span(), [ZoneInfo("Europe/Berlin")] if name == "central" else [])
        elif name in _zones_by_name():
            yield NamedZone(found.span(), [ZoneInfo(key) for key in _zones_by_name()[name]])
        elif follows_a_time and not is_known_word(name) and name not in LEXICON:
            yield NamedZone(found.span(), [])


def convert_zone(when: When, named: Sequence[NamedZone], context: ReaderContext) -> When | None:
    """Converts times to the shown zone. None unless the offset is one for every day that may be meant."""
    if not context.zone or not all(each.meanings for each in named):
        return None
    at_hand = {str(context.business_zone), str(context.visitor_zone)}
    meant = [
        zone
        for each in named
        for zone in [zone for zone in each.meanings if str(zone) in at_hand] or each.meanings
    ]
    noons = [datetime.combine(day, time(12)) for day in _candidate_days(when, context)]
    gaps = {
        noon.replace(tzinfo=zone) - noon.replace(tzinfo=context.zone)
        if str(zone) != str(context.zone)
        else timedelta()
        for noon in noons
        for zone in set(meant)
    }
    return _shift_when(when, gaps.pop() // timedelta(minutes=1)) if len(gaps) == 1 else None


def _candidate_days(when: When, context: ReaderContext) -> set[date]:
    """The days that may be meant. The offset depends on them, as clocks change on different days."""
    named = {day for both in when.dates for day in both}
    shown = {start.date() for start in starts_on_screen(context)}
    return named or shown or {context.now.date() + weeks * WEEK for weeks in range(_WEEKS_AHEAD)}


def _shift_when(when: When, minutes: int) -> When | None:
    def move(span: TimeRange) -> TimeRange:
        first, last = span
        if first == last:
            return ((first + minutes) % MIDNIGHT,) * 2
        start = first and min(max(first + minutes, 0), MIDNIGHT - HOUR)
        return start, last if last == MIDNIGHT else min(max(last + minutes, HOUR), MIDNIGHT)

    if not when.times:
        return replace(when, not_times=tuple(map(move, when.not_times)))
    # The likeliest time decides the day. "At 2" may also be 02:00, which is dropped if it falls on another.
    days, *_ = crossed = [(first + minutes) // MIDNIGHT if first else 0 for first, _ in when.times]
    if days and (not when.dates or when.times[0][0] != when.times[0][1]):
        return None
    return replace(
        when,
        dates=tuple((first + days * DAY, last + days * DAY) for first, last in when.dates),
        times=tuple(move(span) for span, each in zip(when.times, crossed, strict=True) if each == days),
        not_times=tuple(map(move, when.not_times)),
    )
