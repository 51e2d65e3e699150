"""Combines the mentions in a message into one `When`."""

from collections.abc import Callable
from datetime import date
from itertools import pairwise, zip_longest
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deskbell.understanding.context import Context, DateRange, TimeRange, When
from deskbell.understanding.when.calendar import WEEK, merged, on_screen
from deskbell.understanding.when.meanings import HOUR, MIDNIGHT, NO_SUCH_DAY, Days, Evidence, Times, Wish
from deskbell.understanding.when.mentions import Mention
from deskbell.understanding.when.narrowing import days_within, times_within

MOST_CHOICES = 16
"""A message that lists more days or times than this is read in part, and unsure."""

T = TypeVar("T", Days, Times)


class Found(Struct, frozen=True):
    when: When
    spans: tuple[tuple[int, int], ...]
    """The characters that were read, with their prepositions and negations, in order."""
    sure: bool
    is_plain: bool = True
    """Some of the words can be nothing but a day or a time."""
    no_such_day: tuple[int, int] | None = None
    """The characters of a date that the calendar does not have."""


class _Choices(Generic[T]):
    """The days, or the times, that would suit so far."""

    def __init__(self, within: Callable[[T, T], T | None]) -> None:
        self.within: Callable[[T, T], T | None] = within
        self.wanted: list[T] = []
        self.refused: list[T] = []
        self.link = "apart"
        """The strongest link since the last of them."""
        self.sure = True

    def want(self, new: T) -> None:
        narrowed = [both for old in self.wanted if (both := self.within(old, new))]
        # "After 9 and before 1."
        both_limits = new.kind == "BOUND" and all(each.kind == "BOUND" for each in self.wanted)
        if narrowed and both_limits:
            self.wanted = narrowed
        elif narrowed and self.link != "or":
            self.wanted = narrowed if self.link != "instead" or _narrows(new) else [new]
        elif self.link == "instead":
            self.wanted = [new]
        elif len(self.wanted) < MOST_CHOICES:
            self.sure &= not self.wanted or self.link in ("or", "list")
            self.wanted.append(new)
        else:
            self.sure = False
        self.link = "list"


def _narrows(new: Days | Times) -> bool:
    return new.kind in ("CLOCK", "WEEKDAYS")


def resolve(mentions: list[Mention], context: Context) -> Found | None:
    if not (mentions := mentions if context.looks_back else _without_past(mentions, context)):
        return None
    days, times = _Choices(days_within), _Choices(times_within)
    wishes = []
    for mention in mentions:
        for choices in (days, times):
            if mention.link in ("or", "instead") or (mention.link == "apart" and choices.link == "list"):
                choices.link = mention.link
        meaning = mention.meaning
        if isinstance(meaning, Wish):
            wishes.append(_opposite(meaning) if mention.refused else meaning)
        elif isinstance(meaning, Days):
            if not mention.refused:
                days.want(meaning)
            elif meaning.opposite:
                days.want(Days((meaning.opposite,)))
            else:
                days.refused.append(meaning)
        elif not mention.refused:
            times.want(meaning)
        elif meaning.kind == "BOUND":
            times.want(
                replace(
                    meaning, readings=tuple((b, MIDNIGHT) if not a else (0, a) for a, b in meaning.readings)
                )
            )
        else:
            times.refused.append(meaning)
    _untangle(mentions, days, times)

    today = date.min if context.looks_back else context.now.date()
    if not context.looks_back and _is_too_late(times.wanted, context):
        days.wanted = [_from_tomorrow(each, today) for each in days.wanted]
    dates = merged(
        (max(a, today) if b >= today else a, b) for each in days.wanted for a, b in each.ranges if a <= b
    )
    weekdays = {day for each in days.wanted if not each.named for day in each.weekdays}
    if weekdays and dates and any(not each.ranges for each in days.wanted):  # "Friday or any weekend"
        weekdays |= {day for each in days.wanted for day in each.weekdays}
        days.sure &= all(each.weekdays for each in days.wanted)
        dates = ()
    readings = _likeliest_first(times.wanted, dates, context)
    not_weekdays = {day for each in days.refused if each.named or not each.ranges for day in each.weekdays}
    not_dates = merged(span for each in days.refused if not each.named for span in each.ranges)
    not_times = dict.fromkeys(reading for each in times.refused for reading in each.readings)
    when = When(
        dates=dates,
        weekdays=tuple(sorted(weekdays)),
        times=readings,
        not_dates=tuple(span for span in not_dates if _touches(span, dates)),
        not_weekdays=tuple(day for day in sorted(not_weekdays) if _falls_in(day, dates)),
        not_times=tuple(span for span in not_times if _touches(span, readings)),
        shift=next((wish.shift for wish in reversed(wishes) if wish.shift), None),
        soonest=any(wish.soonest for wish in wishes),
    )
    sure = days.sure and times.sure and all(mention.sure for mention in mentions)
    is_plain = any(each.meaning.evidence == Evidence.PLAIN for each in mentions)
    missing = next(((each.start, each.end) for each in mentions if each.meaning is NO_SUCH_DAY), None)
    return Found(when, _spans(mentions), sure and (not dates or dates[0][0] >= today), is_plain, missing)


def _without_past(mentions: list[Mention], context: Context) -> list[Mention]:
    """ "I came last Friday" is no request, unless it is all the answer there is to "when?"."""
    today, past, kept = context.now.date(), False, []
    for mention in mentions:
        meaning = mention.meaning
        if isinstance(meaning, Days):
            past = bool(meaning.ranges) and meaning.last < today
        elif mention.link != "beside":
            past = False
        if not past:
            kept.append(mention)
    return kept or (mentions if context.expecting in ("slots", "summary") else [])


def _is_too_late(wanted: list[Times], context: Context) -> bool:
    """Whether today's work is over, or the times asked for are."""
    now = context.now.hour * HOUR + context.now.minute
    closes = MIDNIGHT if context.closes is None else context.closes
    readings = [span for times in wanted for span in times.readings]
    still_to_come = [first for first, last in readings if last >= now]
    gone = len(still_to_come) < len(readings) and all(first >= closes for first in still_to_come)
    return gone or now >= closes


def _from_tomorrow(days: Days, today: date) -> Days:
    """Said on a Monday evening, "Monday" is next week's."""
    ranges = ((a + WEEK, b + WEEK) if b == today else (a, b) for a, b in days.ranges)
    return replace(days, ranges=tuple(ranges)) if days.named else days


def _opposite(wish: Wish) -> Wish:
    return Wish(sure=False) if wish.shift else Wish()


def _untangle(mentions: list[Mention], days: _Choices[Days], times: _Choices[Times]) -> None:
    """ "Not Monday at 3" refuses the pair, which `When` cannot say. Keeps the half that matters."""
    for one, other in pairwise(mentions):
        if not (one.refused and other.refused and other.link == "beside"):
            continue
        day, time = (
            (one.meaning, other.meaning) if isinstance(one.meaning, Days) else (other.meaning, one.meaning)
        )
        if isinstance(day, Days) and isinstance(time, Times) and day in days.refused[:MOST_CHOICES]:
            if times.wanted and not days.wanted:
                days.refused.remove(day)
                days.wanted.append(day)
            elif time in times.refused[:MOST_CHOICES]:
                times.refused.remove(time)


def _likeliest_first(
    wanted: list[Times], dates: tuple[DateRange, ...], context: Context
) -> tuple[TimeRange, ...]:
    now = context.now
    shown = {start.hour * HOUR + start.minute for start in on_screen(context)}
    gone = now.hour * HOUR + now.minute if dates == ((now.date(), now.date()),) else 0
    rows = []
    for times in wanted:
        row = sorted(times.readings, key=lambda span: (span[1] < gone, span[0] not in shown))
        # The other reading of "after 3" would let in the whole day.
        rows.append(row[:1] if times.kind == "BOUND" else row)
    return tuple(dict.fromkeys(span for rank in zip_longest(*rows) for span in rank if span))


def _touches(span: DateRange | TimeRange, wanted: tuple[DateRange, ...] | tuple[TimeRange, ...]) -> bool:
    return not wanted or any(span[0] <= last and first <= span[1] for first, last in wanted)  # type: ignore[operator]


def _falls_in(weekday: int, dates: tuple[DateRange, ...]) -> bool:
    return not dates or any((weekday - first.weekday()) % 7 <= (last - first).days for first, last in dates)


def _spans(mentions: list[Mention]) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for mention in mentions:
        if spans and mention.start <= spans[-1][1] + 1:
            spans[-1] = (spans[-1][0], max(mention.end, spans[-1][1]))
        else:
            spans.append((mention.start, mention.end))
    return tuple(spans)
