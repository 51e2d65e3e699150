"""Matches and refines a wish: the days and times that would suit a visitor."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import TypeVar

from msgspec.structs import replace

from deskbell.tenants.hours import MINUTES_PER_DAY
from deskbell.understanding.context import TimeRange, When

T = TypeVar("T")

NEARLY_OPEN_MINUTES = 120
MAX_EXCLUSIONS = 50
NEARBY_DAYS = timedelta(days=3)
NEARBY_MINUTES = 90


def time_of_day(moment: datetime) -> int:
    return moment.hour * 60 + moment.minute


def exact_wish(moment: datetime) -> When:
    day, minute = moment.date(), time_of_day(moment)
    return When(dates=((day, day),), times=((minute, minute),))


def single_day(wish: When) -> date | None:
    days = {day for both in wish.dates for day in both}
    return days.pop() if len(days) == 1 else None


def single_time(wish: When) -> int | None:
    minutes = {minute for both in wish.times for minute in both}
    return minutes.pop() if len(minutes) == 1 else None


def has_exact_time(wish: When) -> bool:
    return bool(wish.times) and all(first == last for first, last in wish.times)


def _is_within(minute: int, times: Sequence[TimeRange]) -> bool:
    return any(minute == a or (a < minute < b if a <= b else not b <= minute < a) for a, b in times)


def day_allowed(wish: When, day: date) -> bool:
    return day.weekday() not in wish.not_weekdays and not any(a <= day <= b for a, b in wish.not_dates)


def day_fits(wish: When, day: date) -> bool:
    return (
        day_allowed(wish, day)
        and (not wish.weekdays or day.weekday() in wish.weekdays)
        and (not wish.dates or any(first <= day <= last for first, last in wish.dates))
    )


def time_allowed(wish: When, minute: int) -> bool:
    return not _is_within(minute, wish.not_times)


def time_fits(wish: When, minute: int) -> bool:
    return time_allowed(wish, minute) and (not wish.times or _is_within(minute, wish.times))


def fits(wish: When, start: datetime) -> bool:
    return day_fits(wish, start.date()) and time_fits(wish, time_of_day(start))


def minutes_off(minute: int, times: Sequence[TimeRange]) -> int:
    return min((max(first - minute, minute - last, 0) for first, last in times), default=0)


def refine_wish(old: When, new: When, on_screen: Sequence[datetime]) -> When:
    """Combines an earlier wish with a new one. `on_screen` is the chosen time, or else those on offer."""
    if new.shift and on_screen and not new.times:
        return _shift_wish(old, new, on_screen)
    if new == When() or (new.soonest and not new.times and not new.dates):
        old = When(not_dates=old.not_dates, not_weekdays=old.not_weekdays, not_times=old.not_times)
    new_days = bool(new.dates or new.weekdays)
    names_days = single_day(new) or new.weekdays
    days = new if new_days else old
    wish = When(
        dates=days.dates,
        weekdays=days.weekdays,
        times=new.times or old.times,
        not_dates=_merge_exclusions(new.not_dates, () if single_day(new) else old.not_dates),
        not_weekdays=_merge_exclusions(new.not_weekdays, () if names_days else old.not_weekdays),
        not_times=_merge_exclusions(new.not_times, () if new.times else old.not_times),
        soonest=new.soonest,
    )
    # "Not Monday" takes back the Monday that was asked for before, but not the time of year.
    if not new_days and (day := single_day(wish)) and not day_allowed(wish, day):
        wish = replace(wish, dates=((day - NEARBY_DAYS, day + NEARBY_DAYS),))
    if not new.times and not any(time_allowed(wish, first) for first, _ in wish.times):
        wish = replace(wish, times=())
    if not new_days and has_exact_time(new) and not single_day(wish):
        wish = _use_displayed_day(wish, on_screen)
    return _widen_times(wish) if new.doubtful and has_exact_time(wish) else wish


def _widen_times(wish: When) -> When:
    """Turns exact times into ranges around them, so that the visitor picks one."""
    around = (
        (max(at - NEARBY_MINUTES, 0), min(at + NEARBY_MINUTES, MINUTES_PER_DAY)) for at, _ in wish.times
    )
    return replace(wish, times=tuple(around))


def _merge_exclusions(new: tuple[T, ...], old: tuple[T, ...]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(new + old))[:MAX_EXCLUSIONS]


def _use_displayed_day(wish: When, on_screen: Sequence[datetime]) -> When:
    """Gives a wish for a bare time the day on screen that has it, or else the only day on screen."""
    matching = [moment for moment in on_screen if time_fits(wish, time_of_day(moment))]
    days = {moment.date() for moment in matching or on_screen}
    return replace(wish, dates=tuple((day, day) for day in days)) if len(days) == 1 else wish


def _shift_wish(old: When, new: When, on_screen: Sequence[datetime]) -> When:
    first, last = min(on_screen), max(on_screen)
    base = refine_wish(replace(old, times=()), replace(new, shift=None, times=((0, MINUTES_PER_DAY),)), ())
    if new.dates and single_day(new) != first.date() and len(on_screen) > 1:
        return base
    if first.date() != last.date():
        # Offers over several days move by days.
        if new.shift == "later":
            return replace(base, dates=((last.date() + timedelta(days=1), date.max),), times=old.times)
        return replace(base, dates=((date.min, first.date()),), times=old.times, soonest=True)
    times = (time_of_day(last) + 1, MINUTES_PER_DAY) if new.shift == "later" else (0, time_of_day(first))
    return replace(base, dates=new.dates or ((first.date(), first.date()),), times=(times,))


def resolve_am_pm(wish: When, open_minutes: set[int]) -> When:
    """Decides between morning and evening for a bare "at 3", by when the business has anything free."""

    def distance(times: TimeRange) -> int:
        off = min((minutes_off(minute, [times]) for minute in open_minutes), default=0)
        return off if off > NEARLY_OPEN_MINUTES else 0

    def twins(one: TimeRange, other: TimeRange) -> bool:
        return one != other and all(
            abs(a - b) == MINUTES_PER_DAY // 2 or a == b in (0, MINUTES_PER_DAY)
            for a, b in zip(one, other, strict=True)
        )

    kept: list[TimeRange] = []
    for times in sorted(wish.times, key=distance) if len(wish.times) > 1 else wish.times:
        if not any(twins(times, other) for other in kept):
            kept.append(times)
    return replace(wish, times=tuple(kept))
