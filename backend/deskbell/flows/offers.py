"""Choosing a handful of times to offer from all that are free."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import groupby, islice

from msgspec import Struct

from deskbell.flows import wishes
from deskbell.flows.wishes import time_of_day
from deskbell.understanding.context import When

HANDFUL = 6
NEAREST = 4
A_DAY_OFF = 180
"""Coming a day later is taken to be as inconvenient as coming this many minutes later."""


class Offer(Struct, frozen=True):
    wish: When
    starts: Sequence[datetime]
    fits: bool
    """False when these are only the nearest."""
    taken: Sequence[datetime] = ()
    """Then, the times that would fit if others had not booked them."""

    @property
    def the_one(self) -> datetime | None:
        """The time itself, if the visitor named a day and a time and it is free."""
        named = wishes.one_day(self.wish) and wishes.one_time(self.wish) is not None
        return self.starts[0] if named and self.fits and len(self.starts) == 1 else None


def fitting_starts(starts: Sequence[datetime], wish: When, window: int | None) -> list[datetime]:
    """An arrival window fits a time that lies within it."""
    days = {day for day in {start.date() for start in starts} if wishes.day_fits(wish, day)}
    named = [first for first, last in wish.times if first == last] if window else []

    def time_fits(minute: int) -> bool:
        return wishes.time_fits(wish, minute) or any(0 <= each - minute < (window or 0) for each in named)

    return [start for start in starts if start.date() in days and time_fits(time_of_day(start))]


def offer_from(free: Sequence[datetime], wish: When, window: int | None = None) -> Offer:
    """`free` is in order, in the zone that the visitor means."""
    wish = wishes.settled(wish, set(map(time_of_day, free)))
    if fitting := fitting_starts(free, wish, window):
        return Offer(wish, fitting[:NEAREST] if wish.soonest else _spread(fitting), fits=True)
    return Offer(wish, _nearest(free, wish), fits=False)


def _spread(starts: Sequence[datetime]) -> list[datetime]:
    """A few from each of the first days, from early to late."""
    days = [list(day) for _, day in islice(groupby(starts, datetime.date), HANDFUL)]
    if any(len(day) > 1 for day in days[:3]):
        days = days[:3]
    return [start for day in days for start in _evenly(day, HANDFUL // len(days))]


def _evenly(starts: list[datetime], count: int) -> list[datetime]:
    if len(starts) <= count:
        return starts
    # From the first of the day to a little short of the last.
    return [starts[index * len(starts) * 2 // (2 * count - 1)] for index in range(count)]


def _nearest(free: Sequence[datetime], wish: When) -> list[datetime]:
    def days_off(day: date) -> int:
        if not wish.dates:
            return (day - free[0].date()).days + 3 * (not wishes.day_fits(wish, day))
        return min(max((first - day).days, (day - last).days, 0) for first, last in wish.dates)

    def distance(index: int) -> tuple[bool, int]:
        day, minute = free[index].date(), time_of_day(free[index])
        ruled_out = not (wishes.day_allowed(wish, day) and wishes.time_allowed(wish, minute))
        return ruled_out, A_DAY_OFF * days_off(day) + wishes.minutes_off(minute, wish.times)

    if not wish.times:
        best = sorted(
            {start.date() for start in free},
            key=lambda day: (not wishes.day_allowed(wish, day), days_off(day)),
        )
        allowed = [start for start in free if wishes.time_allowed(wish, time_of_day(start))] or free
        return _spread([start for start in allowed if start.date() in best[:2]] or allowed)
    return [free[index] for index in sorted(sorted(range(len(free)), key=distance)[:NEAREST])]
