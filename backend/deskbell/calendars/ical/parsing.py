"""Reads one event's lines. A value that cannot be read is replaced by one that blocks no less time."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple

from icalendar import Event, vDDDLists, vDDDTypes, vDuration, vRecur
from icalendar.timezone import tzp

from deskbell.calendars.ical.recurrence import VALID_VALUES, day_meant, series_end
from deskbell.calendars.ical.splitting import STAMP
from deskbell.calendars.ical.zones import possible_zones
from deskbell.calendars.reading import Occurrence, Window

# What the libraries raise for a value they cannot make sense of.
NONSENSE = (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, AssertionError)
MAX_ZONE_NAME = 200

# The colon of "(UTC-08:00)" does not end the parameters, even where the quotes around it are missing.
_LINE = re.compile(r'([\w-]+)((?:"[^"]*"|(?<=[+-]\d\d):(?=\d\d\b)|[^":])*+):(.*)')
_PARAMETER = re.compile(r';\s*([\w-]+)=(?:"([^"]*)"|([^;]*))')
_DAY = re.compile(r"\d{4}-?\d\d-?\d\d")


class Line(NamedTuple):
    parameters: dict[str, str]
    value: str


class EventParser:
    def __init__(self, text: str, window: Window) -> None:
        self.damaged = False
        """Something had to be left out or guessed."""
        self._window = window
        self._lines: dict[str, list[Line]] = defaultdict(list)
        for line in text.split("\r\n"):
            if found := _LINE.match(line):
                pairs = _PARAMETER.findall(found[2])
                parameters = {name.upper(): quoted or bare.strip() for name, quoted, bare in pairs}
                self._lines[found[1].upper()].append(Line(parameters, found[3].strip()))
            else:
                self.damaged = True
        names = {line.parameters.get("TZID", "") for lines in self._lines.values() for line in lines}
        self._zones = {name: self._zones_named(name) for name in names if name}
        self.zone_guesses = max(map(len, self._zones.values()), default=1)
        self._guess = 0

    def word(self, name: str) -> str:
        return next((line.value for line in self._lines[name]), "")

    def event(self, zone_guess: int) -> Event | None:
        """None if nothing says when it is."""
        self._guess = zone_guess
        replaces = self._first("RECURRENCE-ID")
        if not (span := self._span(replaces)):
            self.damaged = True
            return None
        event = Event({name: self.word(name) for name in ("UID", "STATUS", "TRANSP", STAMP)})
        start, end = span
        event["DTSTART"], event["DTEND"] = vDDDTypes(start), vDDDTypes(end)
        with suppress(ValueError):
            event["SEQUENCE"] = int(self.word("SEQUENCE"))
        if replaces:
            event["RECURRENCE-ID"] = vDDDTypes(replaces)
            if reach := self._lines["RECURRENCE-ID"][0].parameters.get("RANGE"):
                event["RECURRENCE-ID"].params["RANGE"] = reach
        elif self._lines["RECURRENCE-ID"]:  # With the series' UID it would pass for the series itself.
            event["UID"] = ""
        repeats: dict[str, list[Any]] = {
            "RRULE": [rule for line in self._lines["RRULE"] if (rule := self._rule(line.value, start))],
            "RDATE": [vDDDLists([each]) for each in self._extra_dates(start)],
            "EXDATE": [vDDDLists([each]) for each in self._left_out_dates(start)],
        }
        event.update({name: values for name, values in repeats.items() if values})
        return event

    def free_busy_periods(self) -> Iterator[Occurrence]:
        for line, text in self._items("FREEBUSY"):
            try:
                if period := self._period(line, text, self._window.zone):
                    span = self._window.second_of(period[0]), self._window.second_of(period[1])
                    yield Occurrence(span=span, free=line.parameters.get("FBTYPE", "").upper() == "FREE")
            except OverflowError:
                self.damaged = True

    def _zones_named(self, name: str) -> tuple[tzinfo, ...]:
        with suppress(*NONSENSE, OSError):
            if known := tzp.timezone(name) or tzp.timezone(re.sub(r"\\([,;])", r"\1", name)):
                return (known,)
        zones = possible_zones(name[:MAX_ZONE_NAME], self._window.start.year)
        self.damaged |= len(zones) != 1
        return zones or (self._window.zone,)

    def _items(self, name: str) -> Iterator[tuple[Line, str]]:
        for line in self._lines[name]:
            yield from ((line, text.strip()) for text in line.value.split(",") if text.strip())

    def _moment(self, line: Line, text: str) -> date | None:
        with suppress(ValueError):
            if _DAY.fullmatch(text):
                return date.fromisoformat(text)
            moment = datetime.fromisoformat(text.upper())
            if not moment.tzinfo and (zones := self._zones.get(line.parameters.get("TZID", ""))):
                return moment.replace(tzinfo=zones[self._guess % len(zones)])
            return moment
        self.damaged = True
        return None

    def _moment_or_day(self, line: Line, text: str) -> date | None:
        day = _DAY.match(text)
        return self._moment(line, text) or (self._moment(line, day[0]) if day else None)

    def _first(self, name: str) -> date | None:
        return next((self._moment(line, text) for line, text in self._items(name)), None)

    def _span(self, replaces: date | None) -> tuple[date, date] | None:
        exact, end = self._first("DTSTART"), self._first("DTEND")
        if not (start := exact or self._day_in("DTSTART") or self._guessed_day(end, replaces)):
            return None
        if isinstance(end, datetime) and not isinstance(start, datetime):
            start = datetime.combine(start, time(), None if end.tzinfo is UTC else end.tzinfo)
        start = _in_zone(start, self._window.zone)
        if end:
            return start, _in_zone(end, self._zone_of(start))
        if duration := self.word("DURATION"):
            start_of_length, end = self._lasting(start, duration)
            return (start_of_length, end) if exact else (start, self._end_of_day(start, _day_of(end)))
        if self._lines["DTEND"] or not isinstance(start, datetime):
            return start, self._end_of_day(start, self._day_in("DTEND"))
        return start, start

    def _day_in(self, name: str) -> date | None:
        """For a value whose time cannot be read."""
        return next((self._moment_or_day(line, text) for line, text in self._items(name)), None)

    def _guessed_day(self, end: date | None, replaces: date | None) -> date | None:
        self.damaged = True
        if end:  # An all-day event ends on the day after its last.
            return end.date() if isinstance(end, datetime) else end - timedelta(days=1)
        return _day_of(replaces) if replaces else None

    def _end_of_day(self, start: date, last_day: date | None = None) -> date:
        if isinstance(start, datetime) and start.tzinfo is UTC:
            start = start.astimezone(self._window.zone)
        day = max(_day_of(start), last_day or date.min) + timedelta(days=1)
        return datetime.combine(day, time(), start.tzinfo) if isinstance(start, datetime) else day

    def _lasting(self, start: date, duration: str) -> tuple[date, date]:
        with suppress(*NONSENSE):
            length = vDuration.from_ical(duration.upper())  # type: ignore[no-untyped-call]
            if length.seconds and not isinstance(start, datetime):
                start = datetime.combine(start, time(), self._window.zone)
            return start, start + length
        self.damaged = True
        return start, self._end_of_day(start)

    def _period(self, line: Line, text: str, zone: tzinfo) -> tuple[date, date] | None:
        first, _, second = text.partition("/")
        if not (start := self._moment_or_day(line, first)):
            return None
        start = _in_zone(start, zone)
        if second[:1].isdigit() and (end := self._moment(line, second)):
            return start, _in_zone(end, zone)
        return self._lasting(start, second)

    def _zone_of(self, start: date) -> tzinfo:
        return getattr(start, "tzinfo", None) or self._window.zone

    def _extra_dates(self, start: date) -> Iterator[date | tuple[date, date]]:
        for line, text in self._items("RDATE"):
            period = self._period(line, text, self._zone_of(start)) if "/" in text else None
            if period and all(isinstance(each, datetime) for each in (start, *period)):
                yield min(period), max(period)
            elif moment := self._moment_or_day(line, text.partition("/")[0]):
                if not isinstance(start, datetime):
                    yield day_meant(moment, self._window.zone)
                elif isinstance(moment, datetime):
                    yield _in_zone(moment, self._zone_of(start))
                else:
                    yield datetime.combine(moment, start.timetz())

    def _left_out_dates(self, start: date) -> Iterator[date]:
        for line, text in self._items("EXDATE"):
            if moment := self._moment(line, text):
                yield moment if isinstance(start, datetime) else day_meant(moment, self._window.zone)

    def _rule(self, text: str, start: date) -> vRecur | None:
        rule = vRecur()
        for part in text.upper().split(";"):
            name, _, values = (each.strip() for each in part.partition("="))
            if name == "UNTIL":
                if until := self._moment_or_day(Line({}, values), values):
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


def _day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def _in_zone(moment: date, zone: tzinfo) -> date:
    return moment.replace(tzinfo=zone) if isinstance(moment, datetime) and not moment.tzinfo else moment
