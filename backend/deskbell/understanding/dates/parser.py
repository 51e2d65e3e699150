"""Runs the grammar's stages over a message, and combines the days and times found into one `When`.

A message is cut into tokens. Each stage of the grammar then joins neighbours into something larger, in one
pass: "half", "past", "3" into a time; "after" and that time into a range. What is left are mentions of days
and times, which are weighed against the words around them and combined into one `When`.
"""

from collections.abc import Callable, Sequence
from datetime import date
from itertools import pairwise, zip_longest
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deskbell.understanding.context import DateRange, ReaderContext, TimeRange, When
from deskbell.understanding.dates import day_rules, phrase_rules, range_rules, relative_rules, time_rules
from deskbell.understanding.dates.arithmetic import (
    WEEK,
    intersect_days,
    intersect_times,
    merge_ranges,
    minute_of_day,
    starts_on_screen,
)
from deskbell.understanding.dates.meanings import (
    MIDNIGHT,
    NO_SUCH_DAY,
    DaysMeaning,
    Evidence,
    TimePreference,
    TimesMeaning,
)
from deskbell.understanding.dates.mentions import DateMention, find_mentions, mark_moves
from deskbell.understanding.dates.time_zones import convert_zone, find_zones
from deskbell.understanding.dates.tokens import tokenize
from deskbell.understanding.reading import Span

MAX_CHOICES = 16
"""A message that lists more days or times than this is read in part, and unsure."""

T = TypeVar("T", DaysMeaning, TimesMeaning)


STAGES = (
    phrase_rules.PHRASE_RULES,
    time_rules.CLOCK_RULES,
    day_rules.DATE_RULES,
    time_rules.DAY_PART_RULES,
    day_rules.WEEK_RULES,
    day_rules.WEEKDAY_RULES,
    relative_rules.RELATIVE_RULES,
    range_rules.RANGE_RULES,
)


class ParsedWhen(Struct, frozen=True):
    when: When
    spans: tuple[tuple[int, int], ...]
    """The characters that were read, with their prepositions and negations, in order."""
    sure: bool
    is_plain: bool = True
    """Some of the words can be nothing but a day or a time."""
    no_such_day: tuple[int, int] | None = None
    """The characters of a date that the calendar does not have."""


class _Alternatives(Generic[T]):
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
            self.wanted = narrowed if self.link != "instead" or new.kind in ("CLOCK", "WEEKDAYS") else [new]
        elif self.link == "instead":
            self.wanted = [new]
        elif len(self.wanted) < MAX_CHOICES:
            self.sure &= not self.wanted or self.link in ("or", "list")
            self.wanted.append(new)
        else:
            self.sure = False
        self.link = "list"


def _resolve_mentions(mentions: list[DateMention], context: ReaderContext) -> ParsedWhen | None:
    if not (mentions := mentions if context.looks_back else _drop_past_mentions(mentions, context)):
        return None
    days, times = _Alternatives(intersect_days), _Alternatives(intersect_times)
    wishes = []
    for mention in mentions:
        for choices in (days, times):
            if mention.link in ("or", "instead") or (mention.link == "apart" and choices.link == "list"):
                choices.link = mention.link
        meaning = mention.meaning
        if isinstance(meaning, TimePreference):
            wishes.append(_negate_preference(meaning) if mention.refused else meaning)
        elif isinstance(meaning, DaysMeaning):
            if not mention.refused:
                days.want(meaning)
            elif meaning.opposite:
                days.want(DaysMeaning((meaning.opposite,)))
            else:
                days.refused.append(meaning)
        elif not mention.refused:
            times.want(meaning)
        elif meaning.kind == "BOUND":
            opposite = tuple((0, first) if first else (last, MIDNIGHT) for first, last in meaning.readings)
            times.want(replace(meaning, readings=opposite))
        else:
            times.refused.append(meaning)
    _split_refused_pairs(mentions, days, times)

    today = date.min if context.looks_back else context.now.date()
    if not context.looks_back and _is_too_late(times.wanted, context):
        days.wanted = [_roll_to_next_week(each, today) for each in days.wanted]
    dates = merge_ranges(
        (max(a, today) if b >= today else a, b) for each in days.wanted for a, b in each.ranges if a <= b
    )
    weekdays = {day for each in days.wanted if not each.named for day in each.weekdays}
    if weekdays and dates and any(not each.ranges for each in days.wanted):  # "Friday or any weekend"
        weekdays |= {day for each in days.wanted for day in each.weekdays}
        days.sure &= all(each.weekdays for each in days.wanted)
        dates = ()
    readings = _sort_by_likelihood(times.wanted, dates, context)
    not_weekdays = {day for each in days.refused if each.named or not each.ranges for day in each.weekdays}
    not_dates = merge_ranges(span for each in days.refused if not each.named for span in each.ranges)
    not_times = dict.fromkeys(reading for each in times.refused for reading in each.readings)
    when = When(
        dates=dates,
        weekdays=tuple(sorted(weekdays)),
        times=readings,
        not_dates=tuple(span for span in not_dates if _overlaps(span, dates)),
        not_weekdays=tuple(day for day in sorted(not_weekdays) if _weekday_in_ranges(day, dates)),
        not_times=tuple(span for span in not_times if _overlaps(span, readings)),
        shift=next((wish.shift for wish in reversed(wishes) if wish.shift), None),
        soonest=any(wish.soonest for wish in wishes),
    )
    sure = days.sure and times.sure and all(mention.sure for mention in mentions)
    is_plain = any(each.meaning.evidence == Evidence.PLAIN for each in mentions)
    missing = next(((each.start, each.end) for each in mentions if each.meaning is NO_SUCH_DAY), None)
    is_past = bool(dates) and dates[0][0] < today
    return ParsedWhen(when, _merge_spans(mentions), sure and not is_past, is_plain, missing)


def _drop_past_mentions(mentions: list[DateMention], context: ReaderContext) -> list[DateMention]:
    """Drops days that are over, as in "I came last Friday", unless they are the whole answer to "when?"."""
    today = context.now.date()
    past = False
    kept = []
    for mention in mentions:
        meaning = mention.meaning
        if isinstance(meaning, DaysMeaning):
            past = bool(meaning.ranges) and meaning.last < today
        elif mention.link != "beside":
            past = False
        if not past:
            kept.append(mention)
    return kept or (mentions if context.expecting in ("slots", "summary") else [])


def _is_too_late(wanted: list[TimesMeaning], context: ReaderContext) -> bool:
    """Whether today's work is over, or the times asked for are."""
    now = minute_of_day(context.now)
    closes = MIDNIGHT if context.closes is None else context.closes
    readings = [span for times in wanted for span in times.readings]
    still_to_come = [first for first, last in readings if last >= now]
    gone = len(still_to_come) < len(readings) and all(first >= closes for first in still_to_come)
    return gone or now >= closes


def _roll_to_next_week(days: DaysMeaning, today: date) -> DaysMeaning:
    """Moves a weekday that names today to next week, as "Monday" means on a Monday evening."""
    ranges = ((a + WEEK, b + WEEK) if b == today else (a, b) for a, b in days.ranges)
    return replace(days, ranges=tuple(ranges)) if days.named else days


def _negate_preference(wish: TimePreference) -> TimePreference:
    return TimePreference(sure=False) if wish.shift else TimePreference()


def _split_refused_pairs(
    mentions: list[DateMention], days: _Alternatives[DaysMeaning], times: _Alternatives[TimesMeaning]
) -> None:
    """Keeps the half that matters of a refused day and time, as `When` cannot say "not Monday at 3"."""
    for one, other in pairwise(mentions):
        if not (one.refused and other.refused and other.link == "beside"):
            continue
        day, time = one.meaning, other.meaning
        if not isinstance(day, DaysMeaning):
            day, time = time, day
        if not (isinstance(day, DaysMeaning) and isinstance(time, TimesMeaning)):
            continue
        if day in days.refused[:MAX_CHOICES]:
            if times.wanted and not days.wanted:
                days.refused.remove(day)
                days.wanted.append(day)
            elif time in times.refused[:MAX_CHOICES]:
                times.refused.remove(time)


def _sort_by_likelihood(
    wanted: list[TimesMeaning], dates: tuple[DateRange, ...], context: ReaderContext
) -> tuple[TimeRange, ...]:
    now = context.now
    shown = {minute_of_day(start) for start in starts_on_screen(context)}
    gone = minute_of_day(now) if dates == ((now.date(), now.date()),) else 0
    rows = []
    for times in wanted:
        row = sorted(times.readings, key=lambda span: (span[1] < gone, span[0] not in shown))
        # The other reading of "after 3" would let in the whole day.
        rows.append(row[:1] if times.kind == "BOUND" else row)
    return tuple(dict.fromkeys(span for rank in zip_longest(*rows) for span in rank if span))


def _overlaps(span: DateRange | TimeRange, wanted: tuple[DateRange, ...] | tuple[TimeRange, ...]) -> bool:
    return not wanted or any(span[0] <= last and first <= span[1] for first, last in wanted)  # type: ignore[operator]


def _weekday_in_ranges(weekday: int, dates: tuple[DateRange, ...]) -> bool:
    return not dates or any((weekday - first.weekday()) % 7 <= (last - first).days for first, last in dates)


def _merge_spans(mentions: list[DateMention]) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for mention in mentions:
        if spans and mention.start <= spans[-1][1] + 1:
            spans[-1] = (spans[-1][0], max(mention.end, spans[-1][1]))
        else:
            spans.append((mention.start, mention.end))
    return tuple(spans)


def parse_when(text: str, context: ReaderContext, tagged: Sequence[Span] = ()) -> ParsedWhen | None:
    """The days and times that the message asks for or rules out, or None if it names none.

    `tagged` are the words that a reader takes for days and times, with their roles.
    """
    zones = list(find_zones(text, context))
    characters = list(text)
    for start, end in (zone.span for zone in zones):
        characters[start:end] = " " * (end - start)
    found = _parse_without_zones("".join(characters), context, tagged)
    if not (found and zones and (found.when.times or found.when.not_times)):
        return found
    when = convert_zone(found.when, zones, context)
    spans = tuple(sorted((*found.spans, *(zone.span for zone in zones))))
    return replace(found, when=when or found.when, spans=spans, sure=found.sure and when is not None)


def _parse_without_zones(text: str, context: ReaderContext, tagged: Sequence[Span]) -> ParsedWhen | None:
    tokens = tokenize(text)
    mark_moves(tokens)
    for stage in STAGES:
        tokens = stage.apply(tokens, text, context)
    return _resolve_mentions(find_mentions(tokens, context, tagged), context)
