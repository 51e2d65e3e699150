"""The time that is already taken, as arrays that are checked for many start times at once."""

from collections.abc import Mapping, Sequence
from uuid import UUID

import numpy as np
from msgspec import Struct, field
from numpy.typing import ArrayLike, NDArray

from deskbell.availability.spans import Span

Minutes = NDArray[np.int64]
Mask = NDArray[np.bool_]


class SpanSet:
    """Spans in any order, which may overlap."""

    def __init__(self, spans: ArrayLike = ()) -> None:
        self._spans = np.asarray(spans, np.int64).reshape(-1, 2)
        self._starts, ends = self._spans[self._spans[:, 0].argsort(kind="stable")].T.copy()
        # At n: how far the n earliest spans reach.
        self._reach = np.zeros(len(ends) + 1, np.int64)
        np.maximum.accumulate(ends, out=self._reach[1:])

    def union(self, spans: Sequence[Span]) -> "SpanSet":
        return SpanSet(np.vstack([self._spans, spans]))

    def is_clear(self, starts: Minutes, spans: Sequence[Span]) -> Mask:
        """For which starts none of the spans, counted from that start, overlaps this set."""
        mask = np.ones(len(starts), np.bool_)
        for first, last in spans if len(self._starts) else ():
            mask &= self._reach[self._starts.searchsorted(starts + last)] <= starts + first
        return mask

    def contains(self, starts: Minutes, span: Span) -> Mask:
        """For which starts the span, counted from that start, lies within one span of this set."""
        reach: Minutes = self._reach[self._starts.searchsorted(starts + span[0], "right")]
        return reach >= starts + span[1]

    def minutes_within(self, span: Span) -> int:
        return int(np.diff(self._spans.clip(*span)).sum())


NO_SPANS = SpanSet()


class CountedBooking(Struct, frozen=True):
    """What daily and weekly caps need to know of a booking."""

    start: int
    calendar_ids: Sequence[UUID]
    service_ids: Sequence[UUID]


class OpenSession(Struct, frozen=True):
    id: UUID
    start: int
    minutes: int
    calendar_id: UUID
    seats_taken: int


class BusyTimes(Struct, frozen=True, kw_only=True):
    booked: Mapping[UUID, SpanSet] = field(default_factory=dict)
    outside: Mapping[UUID, SpanSet] = field(default_factory=dict)
    counted: Sequence[CountedBooking] = ()
    sessions: Sequence[OpenSession] = ()
