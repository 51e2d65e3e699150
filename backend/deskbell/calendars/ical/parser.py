"""Splits iCalendar text into events, and parses the properties that bear on busy time.

Each event is parsed by itself, so a broken one spoils no other. An unreadable value is replaced by a guess
that blocks at least as much time.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from icalendar import Event, vDDDLists, vDDDTypes, vDuration, vRecur
from icalendar.timezone import tzp
from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

from deskbell.calendars.ical.recurrence import VALID_VALUES, intended_date, series_end
from deskbell.calendars.schemas import Occurrence, SyncWindow
from deskbell.infra.errors import BadInput

STAMP_PROPERTY = "X-DESKBELL-COPY"
MAX_DEPTH = 20

_TIME_PROPERTIES = {"DTSTART", "RRULE", "RDATE", "EXDATE"}
_KEPT_PROPERTIES = {
    "VEVENT": _TIME_PROPERTIES
    | {"DTEND", "DURATION", "RECURRENCE-ID", "UID", "SEQUENCE", "STATUS", "TRANSP", STAMP_PROPERTY},
    "VFREEBUSY": {"FREEBUSY"},
    "VTIMEZONE": {"TZID"},
    "STANDARD": _TIME_PROPERTIES | {"TZOFFSETFROM", "TZOFFSETTO"},
    "DAYLIGHT": _TIME_PROPERTIES | {"TZOFFSETFROM", "TZOFFSETTO"},
}
_NAME = re.compile(r"[\w-]*")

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

# What the libraries raise for a value they cannot make sense of.
PARSE_ERRORS = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, AssertionError)
MAX_ZONE_NAME_LENGTH = 200

# The colon of "(UTC-08:00)" does not end the parameters, even where the quotes around it are missing.
_LINE = re.compile(r'([\w-]+)((?:"[^"]*"|(?<=[+-]\d\d):(?=\d\d\b)|[^":])*+):(.*)')
_PARAMETER = re.compile(r';\s*([\w-]+)=(?:"([^"]*)"|([^;]*))')
_DAY = re.compile(r"\d{4}-?\d\d-?\d\d")


def _unfold_lines(document: bytes) -> list[str]:
    if document.startswith((b"\xff\xfe", b"\xfe\xff")):
        document = document.decode("utf-16", "replace").encode()
    # Unfolded before decoding: a fold may fall inside a character.
    unfolded = re.sub(rb"\n[ \t]", b"", re.sub(rb"[\r\n]+", b"\n", document))
    return [line.strip() for line in unfolded.decode("utf-8-sig", "replace").split("\n")]


def split_components(document: bytes) -> Iterator[tuple[str, str]]:
    """Yields each one's kind and text. Refuses a partial calendar, which could pass for an empty one."""
    inside: list[str] = []
    kept: list[str] = []
    is_calendar = False
    for line in _unfold_lines(document):
        head, _, value = line.partition(":")
        name = _NAME.findall(head)[0].upper()
        value = value.strip()
        if not inside and (name, value.upper()) != ("BEGIN", "VCALENDAR"):
            continue
        is_calendar = True
        if name == "BEGIN":
            inside.append(value.upper())
            if len(inside) > MAX_DEPTH:
                raise BadInput(f"The calendar is damaged: it is nested more than {MAX_DEPTH} deep.")
            if inside[-1] in _KEPT_PROPERTIES:
                kept.append(f"BEGIN:{inside[-1]}")
        elif name == "END" and value.upper() in inside[-2:]:
            if inside[-1] != value.upper() and inside.pop() in _KEPT_PROPERTIES:
                raise BadInput("The calendar is damaged: one of its events has no end.")
            if (kind := inside.pop()) in _KEPT_PROPERTIES:
                kept.append(f"END:{kind}")
                if not any(outer in _KEPT_PROPERTIES for outer in inside):
                    yield kind, "\r\n".join(kept)
                    kept = []
        elif value and name in _KEPT_PROPERTIES.get(inside[-1], ()):
            kept.append(line.rstrip(",;"))
    if not is_calendar:
        raise BadInput("That is not a calendar. A calendar’s link usually ends in .ics.")
    if inside:
        raise BadInput("The calendar is damaged: it breaks off before its end.")


@lru_cache(maxsize=256)
def possible_zones(name: str, year: int) -> tuple[tzinfo, ...]:
    """The time zones that a TZID may mean when the calendar does not define it.

    Outlook and Exchange write the name that Windows shows, in the user's language: "(UTC+01:00) Amsterdam,
    Berlin, Bern, Rom". There are several if it gives an offset but leaves open whether the clocks change.
    """
    stated = _OFFSET.search(name)
    words = _normalize_name(_OFFSET.sub(" ", name))
    cities = _find_named_zones(words, _cities())
    if not stated:
        # Only a whole region counts: "Eastern European" is not "Eastern".
        region = _regions().get(words.removeprefix("tzone microsoft "))
        return (ZoneInfo(region),) if region else tuple(cities[:1])
    sign, hours, minutes = stated.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes)) * (-1 if sign == "-" else 1)
    if abs(offset) > timedelta(hours=14):
        return tuple(cities[:1])
    for zone in (*cities, *_find_named_zones(words, _regions())):
        if min(_offsets(zone, year)) == offset:
            return (zone,)
    if words in ("", "coordinated universal"):
        return (timezone(offset),)
    windows = (ZoneInfo(key) for key in WINDOWS_TO_OLSON.values())
    fitting = [zone for zone in windows if min(_offsets(zone, year)) == offset]
    # A city whose offset has changed since the name was written is as likely as the offset.
    return tuple({_offsets(zone, year): zone for zone in (*fitting, *cities[:1])}.values())


def _normalize_name(text: str) -> str:
    return " ".join(word for word in re.findall(r"[^\W\d_]+", text.casefold()) if word not in _FILLERS)


@cache
def _cities() -> dict[str, str]:
    keys = sorted(key for key in available_timezones() if key.startswith(_AREAS))
    return {_normalize_name(key.rpartition("/")[2]): key for key in keys}


@cache
def _regions() -> dict[str, str]:
    # Of ids that differ only in fillers the shortest wins: "Eastern" is New York, "US Eastern" Indiana.
    ids = sorted(WINDOWS_TO_OLSON, key=len, reverse=True)
    return {_normalize_name(each): WINDOWS_TO_OLSON[each] for each in ids} | _OTHER_REGIONS


def _find_named_zones(words: str, places: dict[str, str]) -> list[ZoneInfo]:
    """Longest first: "Central America" before "Central"."""
    found = [place for place in places if f" {place} " in f" {words} "]
    return [ZoneInfo(places[place]) for place in sorted(found, key=len, reverse=True)]


def _offsets(zone: tzinfo, year: int) -> tuple[timedelta, ...]:
    """In January and July. The smaller is the standard one, which Windows shows."""
    return tuple(zone.utcoffset(datetime(year, month, 15, tzinfo=zone)) or timedelta() for month in (1, 7))


class ContentLine(NamedTuple):
    parameters: dict[str, str]
    value: str


class EventParser:
    def __init__(self, text: str, window: SyncWindow) -> None:
        self.damaged = False
        """Something had to be left out or guessed."""
        self._window = window
        self._lines: dict[str, list[ContentLine]] = defaultdict(list)
        for line in text.split("\r\n"):
            if found := _LINE.match(line):
                pairs = _PARAMETER.findall(found[2])
                parameters = {name.upper(): quoted or bare.strip() for name, quoted, bare in pairs}
                self._lines[found[1].upper()].append(ContentLine(parameters, found[3].strip()))
            else:
                self.damaged = True
        names = {line.parameters.get("TZID", "") for lines in self._lines.values() for line in lines}
        self._zones = {name: self._resolve_zones(name) for name in names if name}
        self.zone_guesses = max(map(len, self._zones.values()), default=1)
        self._guess = 0

    def first_value(self, name: str) -> str:
        return next((line.value for line in self._lines[name]), "")

    def event(self, zone_guess: int) -> Event | None:
        """The event with its values repaired, or None if nothing says when it is."""
        self._guess = zone_guess
        replaces = self._first_moment("RECURRENCE-ID")
        if not (span := self._span(replaces)):
            self.damaged = True
            return None
        event = Event({name: self.first_value(name) for name in ("UID", "STATUS", "TRANSP", STAMP_PROPERTY)})
        start, end = span
        event["DTSTART"] = vDDDTypes(start)
        event["DTEND"] = vDDDTypes(end)
        with suppress(ValueError):
            event["SEQUENCE"] = int(self.first_value("SEQUENCE"))
        if replaces:
            event["RECURRENCE-ID"] = vDDDTypes(replaces)
            if reach := self._lines["RECURRENCE-ID"][0].parameters.get("RANGE"):
                event["RECURRENCE-ID"].params["RANGE"] = reach
        elif self._lines["RECURRENCE-ID"]:  # With the series' UID it would pass for the series itself.
            event["UID"] = ""
        repeats: dict[str, list[Any]] = {
            "RRULE": [rule for line in self._lines["RRULE"] if (rule := self._parse_rule(line.value, start))],
            "RDATE": [vDDDLists([each]) for each in self._extra_dates(start)],
            "EXDATE": [vDDDLists([each]) for each in self._excluded_dates(start)],
        }
        event.update({name: values for name, values in repeats.items() if values})
        return event

    def free_busy_periods(self) -> Iterator[Occurrence]:
        for line, text in self._items("FREEBUSY"):
            try:
                if period := self._parse_period(line, text, self._window.zone):
                    span = self._window.to_timestamp(period[0]), self._window.to_timestamp(period[1])
                    yield Occurrence(span=span, free=line.parameters.get("FBTYPE", "").upper() == "FREE")
            except OverflowError:
                self.damaged = True

    def _resolve_zones(self, name: str) -> tuple[tzinfo, ...]:
        with suppress(*PARSE_ERRORS, OSError):
            if known := tzp.timezone(name) or tzp.timezone(re.sub(r"\\([,;])", r"\1", name)):
                return (known,)
        zones = possible_zones(name[:MAX_ZONE_NAME_LENGTH], self._window.start.year)
        self.damaged |= len(zones) != 1
        return zones or (self._window.zone,)

    def _items(self, name: str) -> Iterator[tuple[ContentLine, str]]:
        for line in self._lines[name]:
            yield from ((line, text.strip()) for text in line.value.split(",") if text.strip())

    def _parse_moment(self, line: ContentLine, text: str) -> date | None:
        with suppress(ValueError):
            if _DAY.fullmatch(text):
                return date.fromisoformat(text)
            moment = datetime.fromisoformat(text.upper())
            if not moment.tzinfo and (zones := self._zones.get(line.parameters.get("TZID", ""))):
                return moment.replace(tzinfo=zones[self._guess % len(zones)])
            return moment
        self.damaged = True
        return None

    def _parse_moment_or_day(self, line: ContentLine, text: str) -> date | None:
        day = _DAY.match(text)
        return self._parse_moment(line, text) or (self._parse_moment(line, day[0]) if day else None)

    def _first_moment(self, name: str) -> date | None:
        return next((self._parse_moment(line, text) for line, text in self._items(name)), None)

    def _span(self, replaces: date | None) -> tuple[date, date] | None:
        exact = self._first_moment("DTSTART")
        end = self._first_moment("DTEND")
        if not (start := exact or self._first_day("DTSTART") or self._guess_day(end, replaces)):
            return None
        if isinstance(end, datetime) and not isinstance(start, datetime):
            start = datetime.combine(start, time(), None if end.tzinfo is UTC else end.tzinfo)
        start = _with_default_zone(start, self._window.zone)
        if end:
            return start, _with_default_zone(end, self._zone_of(start))
        if duration := self.first_value("DURATION"):
            start_of_length, end = self._apply_duration(start, duration)
            return (start_of_length, end) if exact else (start, self._end_of_day(start, _to_date(end)))
        if self._lines["DTEND"] or not isinstance(start, datetime):
            return start, self._end_of_day(start, self._first_day("DTEND"))
        return start, start

    def _first_day(self, name: str) -> date | None:
        """Falls back to the day if the value's time cannot be read."""
        return next((self._parse_moment_or_day(line, text) for line, text in self._items(name)), None)

    def _guess_day(self, end: date | None, replaces: date | None) -> date | None:
        self.damaged = True
        if end:  # An all-day event ends on the day after its last.
            return end.date() if isinstance(end, datetime) else end - timedelta(days=1)
        return _to_date(replaces) if replaces else None

    def _end_of_day(self, start: date, last_day: date | None = None) -> date:
        if isinstance(start, datetime) and start.tzinfo is UTC:
            start = start.astimezone(self._window.zone)
        day = max(_to_date(start), last_day or date.min) + timedelta(days=1)
        return datetime.combine(day, time(), start.tzinfo) if isinstance(start, datetime) else day

    def _apply_duration(self, start: date, duration: str) -> tuple[date, date]:
        with suppress(*PARSE_ERRORS):
            length = vDuration.from_ical(duration.upper())  # type: ignore[no-untyped-call]
            if length.seconds and not isinstance(start, datetime):
                start = datetime.combine(start, time(), self._window.zone)
            return start, start + length
        self.damaged = True
        return start, self._end_of_day(start)

    def _parse_period(self, line: ContentLine, text: str, zone: tzinfo) -> tuple[date, date] | None:
        first, _, second = text.partition("/")
        if not (start := self._parse_moment_or_day(line, first)):
            return None
        start = _with_default_zone(start, zone)
        if second[:1].isdigit() and (end := self._parse_moment(line, second)):
            return start, _with_default_zone(end, zone)
        return self._apply_duration(start, second)

    def _zone_of(self, start: date) -> tzinfo:
        return getattr(start, "tzinfo", None) or self._window.zone

    def _extra_dates(self, start: date) -> Iterator[date | tuple[date, date]]:
        for line, text in self._items("RDATE"):
            period = self._parse_period(line, text, self._zone_of(start)) if "/" in text else None
            if period and all(isinstance(each, datetime) for each in (start, *period)):
                yield min(period), max(period)
            elif moment := self._parse_moment_or_day(line, text.partition("/")[0]):
                if not isinstance(start, datetime):
                    yield intended_date(moment, self._window.zone)
                elif isinstance(moment, datetime):
                    yield _with_default_zone(moment, self._zone_of(start))
                else:
                    yield datetime.combine(moment, start.timetz())

    def _excluded_dates(self, start: date) -> Iterator[date]:
        for line, text in self._items("EXDATE"):
            if moment := self._parse_moment(line, text):
                yield moment if isinstance(start, datetime) else intended_date(moment, self._window.zone)

    def _parse_rule(self, text: str, start: date) -> vRecur | None:
        rule = vRecur()
        for part in text.upper().split(";"):
            name, _, values = (each.strip() for each in part.partition("="))
            if name == "UNTIL":
                if until := self._parse_moment_or_day(ContentLine({}, values), values):
                    rule[name] = [series_end(until, start, self._window.zone)]
            # Some programs write a count of 0 or -1 for "no end".
            elif name in VALID_VALUES and (name, values) not in (("COUNT", "0"), ("COUNT", "-1")):
                given = re.findall(r"[^\s,]+", values)
                valid = [each for each in given if VALID_VALUES[name].fullmatch(each)]
                self.damaged |= valid != given
                if valid:
                    rule[name] = valid if name.startswith("BY") else valid[:1]
        self.damaged |= "FREQ" not in rule
        return rule if "FREQ" in rule else None


def _to_date(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def _with_default_zone(moment: date, zone: tzinfo) -> date:
    return moment.replace(tzinfo=zone) if isinstance(moment, datetime) and not moment.tzinfo else moment
