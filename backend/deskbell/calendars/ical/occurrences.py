"""Expands iCalendar documents into occurrences. Runs in the limited subprocess."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from icalendar import Component
from icalendar.timezone import tzp
from recurring_ical_events import EventAdapter, Series

from deskbell.calendars.ical.parser import PARSE_ERRORS, STAMP_PROPERTY, EventParser, split_components
from deskbell.calendars.ical.recurrence import check_occurrence_limit, has_occurrence
from deskbell.calendars.schemas import CalendarSnapshot, Occurrence, SyncWindow, parse_booking_id
from deskbell.infra.errors import BadInput

# Wider than any zone's offset: the library compares all-day events with times as if they were in one zone.
_MARGIN = timedelta(days=2)


def expand_documents(documents: Mapping[str, bytes], window: SyncWindow) -> CalendarSnapshot:
    """The keys of `documents` are their remote ids."""
    snapshot = CalendarSnapshot(window)
    any_parsed = False
    for remote_id, document in documents.items():
        parts = list(split_components(document))
        _register_timezones([text for kind, text in parts if kind == "VTIMEZONE"])
        events = [EventParser(text, window) for kind, text in parts if kind == "VEVENT"]
        series: dict[object, list[EventParser]] = defaultdict(list)
        for parser in events:
            series[parser.first_value("UID") or id(parser)].append(parser)
        for parsers in series.values():
            for zone_guess in range(max(parser.zone_guesses for parser in parsers)):
                any_parsed |= _add_series(snapshot, parsers, zone_guess, remote_id)
        lists = [EventParser(text, window) for kind, text in parts if kind == "VFREEBUSY"]
        for parser in lists:
            any_parsed |= _add_periods(snapshot, parser)
        snapshot.unreadable += sum(parser.damaged for parser in (*events, *lists))
    if snapshot.unreadable and not any_parsed:
        raise BadInput("The calendar is damaged: none of its events can be read.")
    return snapshot


def _register_timezones(definitions: list[str]) -> None:
    # icalendar remembers each zone that it parses, and two documents may give one name different rules.
    tzp.use_default()
    for text in definitions:
        with suppress(*PARSE_ERRORS):
            Component.from_ical(text)


def _add_periods(snapshot: CalendarSnapshot, parser: EventParser) -> bool:
    """Returns whether anything could be parsed."""
    periods = list(parser.free_busy_periods())
    for period in periods:
        snapshot.add(period)
    return bool(periods) or not parser.damaged


def _add_series(
    snapshot: CalendarSnapshot, parsers: list[EventParser], zone_guess: int, remote_id: str
) -> bool:
    """Returns whether anything could be parsed."""
    events = []
    for parser in parsers:
        try:
            events.append(parser.event(zone_guess))
        except PARSE_ERRORS:
            parser.damaged = True
    together = [event for event in events if event and event["UID"]]
    alone = [[event] for event in events if event and not event["UID"]]
    for group in filter(None, (together, *alone)):
        try:
            times = _expand_series(group, snapshot.window)
            found = [_to_occurrence(*each, snapshot.window, remote_id) for each in times]
        except PARSE_ERRORS:  # Its rules make no sense together, but each event still has a time of its own.
            parsers[0].damaged = True
            found = []
            for event in group:
                with suppress(*PARSE_ERRORS):
                    found.append(_to_occurrence(*_event_times(event), snapshot.window, remote_id))
        for occurrence in filter(None, found):
            snapshot.add(occurrence)
    return any(events)


def _to_occurrence(event: Any, start: Any, end: Any, window: SyncWindow, remote_id: str) -> Occurrence | None:
    if event["STATUS"].upper() == "CANCELLED":
        return None
    return Occurrence(
        span=(window.to_timestamp(start), window.to_timestamp(end)),
        free=event["TRANSP"].upper() == "TRANSPARENT",
        all_day=not isinstance(start, datetime),
        booking_id=parse_booking_id(event["UID"]),
        stamp=event[STAMP_PROPERTY] or None,
        remote_id=remote_id,
    )


def _event_times(event: Any) -> tuple[Any, Any, Any]:
    return event, *EventAdapter(event).span


def _expand_series(events: list[Any], window: SyncWindow) -> Iterator[tuple[Any, Any, Any]]:
    adapters: list[Any] = [EventAdapter(event) for event in events]
    if len(events) == 1 and not adapters[0].has_recurrence_rules():
        # Also more exact: a series adds its length on the wall clock, even to a flight between two zones.
        yield _event_times(events[0])
        return
    series = Series(adapters)
    wider = SyncWindow(window.start - _MARGIN, window.end + _MARGIN, window.zone)
    rules = getattr(series.recurrence, "rrules", [])
    rules[:] = filter(has_occurrence, rules)
    check_occurrence_limit(rules, wider)
    for each in series.between(wider.start, wider.end):
        yield each.as_component(False), each.start, each.end
