"""Sums on dates, and the choice of a date that was only partly given."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from deskbell.understanding.context import Context, DateRange
from deskbell.understanding.when.meanings import Length

DAY = timedelta(days=1)
WEEK = timedelta(weeks=1)
OPEN_END = timedelta(days=365)
"""How far "after Friday" reaches."""


def on_screen(context: Context) -> tuple[datetime, ...]:
    return (context.proposed,) if context.proposed else context.offered


def week_of(day: date) -> DateRange:
    monday = day - day.weekday() * DAY
    return monday, monday + 6 * DAY


def month_of(day: date) -> DateRange:
    return day.replace(day=1), day.replace(day=monthrange(day.year, day.month)[1])


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def add(day: date, length: Length, sign: int = 1) -> date:
    if length.unit == "month":
        return add_months(day, sign * length.count)
    if length.unit == "workday":
        for _ in range(length.count):
            day += sign * DAY
            while day.weekday() > 4:
                day += sign * DAY
        return day
    return day + sign * length.count * (WEEK if length.unit == "week" else DAY)


def upcoming(weekday: int, start: date) -> date:
    return start + (weekday - start.weekday()) % 7 * DAY


def nearest_weekday(weekday: int, context: Context) -> date:
    """One that is on screen, else the one in the week on screen, else the next."""
    today, shown = context.now.date(), on_screen(context)
    for start in shown:
        if start.weekday() == weekday:
            return start.date()
    return upcoming(weekday, max(today, week_of(shown[0].date())[0]) if shown else today)


def days_numbered(number: int, context: Context) -> list[date]:
    """The coming days with this number, nearest to what is on screen first."""
    today, shown = context.now.date(), on_screen(context)
    near = max(today, shown[0].date()) if shown else today
    days = []
    for step in range(-1, 4):
        year, month = divmod(near.year * 12 + near.month - 1 + step, 12)
        if number <= monthrange(year, month + 1)[1] and (day := date(year, month + 1, number)) >= today:
            days.append(day)
    if not days:
        raise ValueError(f"no month has a day {number}")
    offered = {start.date() for start in shown}
    return sorted(days, key=lambda day: (day not in offered, abs(day - near)))


def next_date(month: int, day: int, today: date) -> date:
    return date(today.year + ((month, day) < (today.month, today.day)), month, day)


def merged(ranges: Iterable[DateRange]) -> tuple[DateRange, ...]:
    """In order, with those that touch joined."""
    result: list[DateRange] = []
    for first, last in sorted(ranges):
        if result and first - result[-1][1] <= DAY:
            result[-1] = (result[-1][0], max(last, result[-1][1]))
        else:
            result.append((first, last))
    return tuple(result)
