"""The rules that a start time must pass: overlaps, working hours, resources, and daily and weekly caps."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from itertools import accumulate, product
from typing import Literal
from uuid import UUID

import numpy as np
from msgspec import Struct

from deskbell.availability.busy_times import NO_SPANS, BusyTimes, CountedBooking, Mask, Minutes, SpanSet
from deskbell.availability.spans import DateRange, Span, days_span, from_minute, week_start
from deskbell.availability.visits import Visit, VisitPart, person_spans, resource_spans
from deskbell.availability.working_hours import staff_hours, time_off, working_time
from deskbell.infra.errors import BadInput
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.schemas import BookingRules
from deskbell.tenants.services_and_staff import Service, StaffMember

Capped = BookingRules | StaffMember | Service | None

RuleSet = Literal["all", "ignore_grid_and_notice", "overlap_only"]
"""What can refuse a time: everything; all but the grid, notice and horizon; or an overlap alone."""

MAX_DURATION_COMBINATIONS = 1000


def has_cap(capped: Capped) -> bool:
    return bool(capped and (capped.max_per_day or capped.max_per_week))


def is_capped(business: Business, visit: Visit) -> bool:
    people = [calendar.person for part in visit.parts for calendar in part.calendars]
    return any(map(has_cap, [business.profile.booking, *(part.service for part in visit.parts), *people]))


def capped_spans(business: Business, capped: Capped, bookings: Iterable[CountedBooking]) -> list[Span]:
    """The days and weeks in which these bookings reach the cap."""
    if not capped or not has_cap(capped):
        return []
    dates = [from_minute(booking.start, business.zone).date() for booking in bookings]
    caps = [(capped.max_per_day, dates, 0), (capped.max_per_week, map(week_start, dates), 6)]
    return [
        days_span(first, first + timedelta(days=more_days), business.zone)
        for cap, firsts, more_days in caps
        for first, visits in Counter(firsts).items()
        if cap and visits >= cap
    ]


class RuleResult(Struct, frozen=True):
    """For one choice of lengths, who and what is free at each start."""

    offsets: Sequence[int]
    people: Sequence[dict[Calendar, Mask]]
    """For each part."""
    units: Sequence[tuple[list[Span], dict[UUID, Mask]]]
    """For each resource."""
    free: Mask


def _group_by_duration(part: VisitPart) -> list[VisitPart]:
    """The part's people, in groups that take equally long."""
    groups: dict[object, tuple[Service, list[Calendar]]] = {}
    for calendar in part.calendars:
        service = part.service.for_staff(calendar.key)
        groups.setdefault((service.minutes, service.processing), (service, []))[1].append(calendar)
    return [VisitPart(*group) for group in groups.values()]


class RuleChecker:
    def __init__(self, business: Business, busy: BusyTimes, days: DateRange, rules: RuleSet) -> None:
        self._business = business
        self._busy = busy
        self._days = days
        self._rules = rules
        self._away: dict[Calendar, tuple[list[Span], list[Span]]] = {}

    def check(self, visit: Visit, starts: Minutes) -> Iterator[RuleResult]:
        groups = [_group_by_duration(part) for part in visit.parts]
        if math.prod(map(len, groups)) > MAX_DURATION_COMBINATIONS:
            raise BadInput("These services can be shared out in too many ways: name a person for some.")
        under_caps = self._under_caps(visit, starts)
        known: dict[tuple[int, int], dict[Calendar, Mask]] = {}
        for parts in product(*groups):
            offsets = [0, *accumulate(part.service.minutes for part in parts[:-1])]
            timed = list(zip(parts, offsets, strict=True))
            for part, offset in timed:
                if (id(part), offset) not in known:
                    known[id(part), offset] = self._free_staff(part, offset, starts)
            people = [known[id(part), offset] for part, offset in timed]
            units = [
                (spans, self._free_units(need, spans, starts))
                for need, spans in resource_spans([(part.service, offset) for part, offset in timed]).items()
            ]
            needs = [[*each.values()] for each in people] + [[*each.values()] for _, each in units]
            free = under_caps
            for choices in needs:
                free = free & np.any(choices, axis=0)
            yield RuleResult(offsets, people, units, free)

    def _under_caps(self, visit: Visit, starts: Minutes) -> Mask:
        business = self._business
        counted = () if self._rules == "overlap_only" else self._busy.counted
        full = capped_spans(business, business.profile.booking, counted)
        for part in visit.parts:
            service_id = business.service_ids.get(part.service.key)
            full += capped_spans(business, part.service, (b for b in counted if service_id in b.service_ids))
        return _is_clear_of(full, starts, (0, 1))

    def _free_staff(self, part: VisitPart, offset: int, starts: Minutes) -> dict[Calendar, Mask]:
        service = part.service
        spans = person_spans(service, offset)
        free = {
            each: self._busy.booked.get(each.id, NO_SPANS).is_clear(starts, spans) for each in part.calendars
        }
        if self._rules == "overlap_only":
            return free
        # Travel is work. Buffers need not lie within working time.
        work = offset - service.travel_minutes, offset + service.minutes
        at_work = {
            week: working_time(self._business, week, self._days)[1].contains(starts, work)
            for week in {*map(staff_hours, free)}
        }
        for calendar, mask in free.items():
            off, full = self._time_off_and_full_days(calendar)
            mask &= at_work[staff_hours(calendar)]
            if outside := self._busy.outside.get(calendar.id):
                mask &= outside.is_clear(starts, spans)
            if off or full:
                mask &= _is_clear_of(off, starts, work) & _is_clear_of(full, starts, (0, 1))
        return free

    def _time_off_and_full_days(self, calendar: Calendar) -> tuple[list[Span], list[Span]]:
        if calendar not in self._away:
            own = (booking for booking in self._busy.counted if calendar.id in booking.calendar_ids)
            self._away[calendar] = (
                time_off(self._business, calendar),
                capped_spans(self._business, calendar.person, own),
            )
        return self._away[calendar]

    def _free_units(self, resource: str, spans: list[Span], starts: Minutes) -> dict[UUID, Mask]:
        units = self._business.resource_units.get(resource, ())
        return {unit: self._busy.booked.get(unit, NO_SPANS).is_clear(starts, spans) for unit in units}


def _is_clear_of(spans: list[Span], starts: Minutes, span: Span) -> Mask:
    return (SpanSet(spans) if spans else NO_SPANS).is_clear(starts, [span])
