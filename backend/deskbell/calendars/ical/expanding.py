"""Turns iCalendar text into occurrences. A rule can take for ever, so this runs in a limited process."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from icalendar import Component
from icalendar.timezone import tzp
from recurring_ical_events import EventAdapter, Series

from deskbell.calendars.ical.parsing import NONSENSE, EventParser
from deskbell.calendars.ical.recurrence import check_repeats, ever_occurs
from deskbell.calendars.ical.splitting import STAMP, components
from deskbell.calendars.reading import Occurrence, Reading, Window, booking_id_in
from deskbell.infra.errors import BadInput

# Wider than any zone's offset: the library compares all-day events with times as if they were in one zone.
_MARGIN = timedelta(days=2)


def expand(documents: Mapping[str, bytes], window: Window) -> Reading:
    """Takes each document by its place."""
    reading, made_out = Reading(window), False
    for place, document in documents.items():
        parts = list(components(document))
        _learn_zones([text for kind, text in parts if kind == "VTIMEZONE"])
        events = [EventParser(text, window) for kind, text in parts if kind == "VEVENT"]
        series: dict[object, list[EventParser]] = defaultdict(list)
        for parser in events:
            series[parser.word("UID") or id(parser)].append(parser)
        for parsers in series.values():
            for zone_guess in range(max(parser.zone_guesses for parser in parsers)):
                made_out |= _add_series(reading, parsers, zone_guess, place)
        lists = [EventParser(text, window) for kind, text in parts if kind == "VFREEBUSY"]
        for parser in lists:
            made_out |= _add_periods(reading, parser)
        reading.unreadable += sum(parser.damaged for parser in (*events, *lists))
    if reading.unreadable and not made_out:
        raise BadInput("The calendar is damaged: none of its events can be read.")
    return reading


def _learn_zones(definitions: list[str]) -> None:
    # icalendar remembers each zone that it parses, and two documents may give one name different rules.
    tzp.use_default()
    for text in definitions:
        with suppress(*NONSENSE):
            Component.from_ical(text)


def _add_periods(reading: Reading, parser: EventParser) -> bool:
    """Whether anything could be made out."""
    periods = list(parser.free_busy_periods())
    for period in periods:
        reading.add(period)
    return bool(periods) or not parser.damaged


def _add_series(reading: Reading, parsers: list[EventParser], zone_guess: int, place: str) -> bool:
    """Whether anything could be made out."""
    events = []
    for parser in parsers:
        try:
            events.append(parser.event(zone_guess))
        except NONSENSE:
            parser.damaged = True
    together = [event for event in events if event and event["UID"]]
    alone = [[event] for event in events if event and not event["UID"]]
    for group in filter(None, (together, *alone)):
        try:
            found = [_occurrence(*each, reading.window, place) for each in _times(group, reading.window)]
        except NONSENSE:  # Its rules make no sense together, but each event still has a time of its own.
            parsers[0].damaged, found = True, []
            for event in group:
                with suppress(*NONSENSE):
                    found.append(_occurrence(*_own_time(event), reading.window, place))
        for occurrence in filter(None, found):
            reading.add(occurrence)
    return any(events)


def _occurrence(event: Any, start: Any, end: Any, window: Window, place: str) -> Occurrence | None:
    if event["STATUS"].upper() == "CANCELLED":
        return None
    return Occurrence(
        span=(window.second_of(start), window.second_of(end)),
        free=event["TRANSP"].upper() == "TRANSPARENT",
        all_day=not isinstance(start, datetime),
        booking_id=booking_id_in(event["UID"]),
        stamp=event[STAMP] or None,
        place=place,
    )


def _own_time(event: Any) -> tuple[Any, Any, Any]:
    return event, *EventAdapter(event).span


def _times(events: list[Any], window: Window) -> Iterator[tuple[Any, Any, Any]]:
    adapters: list[Any] = [EventAdapter(event) for event in events]
    if len(events) == 1 and not adapters[0].has_recurrence_rules():
        # Also more exact: a series adds its length on the wall clock, even to a flight between two zones.
        yield _own_time(events[0])
        return
    series, wider = Series(adapters), Window(window.start - _MARGIN, window.end + _MARGIN, window.zone)
    rules = getattr(series.recurrence, "rrules", [])
    rules[:] = filter(ever_occurs, rules)
    check_repeats(rules, wider)
    for each in series.between(wider.start, wider.end):
        yield each.as_component(False), each.start, each.end
