"""Rules for dates, weekdays, weeks and months."""

import re
from datetime import date

from msgspec.structs import replace

from deskbell.understanding.dates import arithmetic
from deskbell.understanding.dates.arithmetic import DAY, WEEK, intersect_days, month_of, week_of
from deskbell.understanding.dates.grammar import GrammarStage, RuleMatch, RuleResult
from deskbell.understanding.dates.meanings import DaysMeaning, Duration, Evidence, during, on_day
from deskbell.understanding.dates.time_rules import clock_time
from deskbell.understanding.dates.tokens import AMBIGUOUS_WORDS, MONTH_FIRST_REGIONS

DATE_RULES = GrammarStage()
WEEK_RULES = GrammarStage()
WEEKDAY_RULES = GrammarStage()

STEPS = {"last": -1, "this": 0, "current": 0, "next": 1, "coming": 1}
STEP = "step:" + "|".join(STEPS)
WEEKDAY = "this|next? WEEKDAY ,?"
YEAR = "year:DIGITS"
_AFTER_THE_VERB_MAY = ("be", "work", "not", "suit", "have", "need", "i", "we")
_FULL_STOP = re.compile(r"(?:\bmay|[a-z]{5}|june|july)\.|[!?;\n]", re.IGNORECASE)
"""The end of a sentence, as opposed to the dot of "Mar. 3"."""


def _with_weekday_and_year(*patterns: str) -> list[str]:
    """Each pattern with and without a weekday before it and a year after it."""
    return [f"{a} {b} {c}" for a in ("", WEEKDAY) for b in patterns for c in ("", f",|of|-? {YEAR}")]


@DATE_RULES.rule(
    *_with_weekday_and_year("the? day:NUM|NTH of|-|/? MONTH", "MONTH the|-|/|.? day:NUM|NTH"),
    "the? day:NTH day of MONTH",
)
def calendar_date(
    match: RuleMatch, day: int, month: int, year: int | None = None, weekday: int | None = None
) -> RuleResult:
    if year is not None and not 1900 <= year < 2200:
        return None
    if match.before == "at" and match.after in ("NUM", "NTH"):
        return None
    if month == 5 and match.words.endswith("may") and match.after in _AFTER_THE_VERB_MAY:
        return None
    if _FULL_STOP.search(match.words):
        return None  # "In March. 3 would be fine."
    found = date(year, month, day) if year else arithmetic.next_date(month, day, match.today)
    return on_day(found, sure=weekday in (None, found.weekday()))


@DATE_RULES.rule("digits:DATE|SLASHED|DOTTED", f"{WEEKDAY} the? digits:DATE|SLASHED|DOTTED")
def numeric_date(match: RuleMatch, digits: list[str], weekday: int | None = None) -> RuleResult:
    first, second, *rest = map(int, digits)
    if len(digits[0]) == 4:
        return calendar_date(match, rest[0], second, first, weekday)
    language, _, region = match.context.locale.replace("_", "-").partition("-")
    month_first = region[-2:].upper() in MONTH_FIRST_REGIONS and language != "fr"
    month, day = (first, second) if (month_first and first <= 12) or second > 12 else (second, first)
    if rest:
        return calendar_date(match, day, month, rest[0] + (2000 if len(digits[2]) == 2 else 0), weekday)
    dotted = "." in match.words
    if not (1 <= month <= 12 and 1 <= day <= 31) or (dotted and weekday is None and match.before != "on"):
        return None
    found = calendar_date(match, day, month, None, weekday)
    return replace(found, evidence=Evidence.CUED) if isinstance(found, DaysMeaning) else found


@DATE_RULES.rule("the? day:NTH", "the day:NUM", f"{WEEKDAY} the? day:NTH|NUM")
def day_of_month(match: RuleMatch, day: int, weekday: int | None = None) -> RuleResult:
    if not day or (weekday is None and (day > 39 or match.after in ("week", "WEEKDAY", "weekend"))):
        return None
    hours_shown = {start.hour % 12 or 12 for start in match.context.offered}
    is_ordinal = match.words.lower().endswith(("st", "nd", "rd", "th"))
    if weekday is None and day in hours_shown and not is_ordinal and match.before != "on":
        return clock_time(day)  # "The 11", of the times on offer.
    candidates = arithmetic.dates_with_day_number(day, match.context)
    if weekday is None:
        evidence = Evidence.BARE if day <= 3 and not match.words[-3:-2].isdecimal() else Evidence.CUED
        return replace(on_day(candidates[0], evidence), numbered=True)
    if not is_ordinal and "the" not in match.words.lower() and day <= 12:
        return None  # "Friday 3" is at 3.
    fitting = next((found for found in candidates if found.weekday() == weekday), candidates[0])
    return on_day(fitting, sure=fitting == candidates[0] and fitting.weekday() == weekday)


@DATE_RULES.rule(f"WEEKDAY? the? day:NTH|NUM of {STEP} month", f"the? day:NTH {STEP} month")
def day_of_nearby_month(match: RuleMatch, day: int, step: str, weekday: int | None = None) -> RuleResult:
    found = arithmetic.add_months(match.today, STEPS[step]).replace(day=day)
    return on_day(found, sure=weekday in (None, found.weekday()))


@DATE_RULES.rule(
    "between|from? the? first:NUM|NTH link:to|until|-|and|or the? last:NUM|NTH of? MONTH year:DIGITS?",
    "between|from? MONTH the? first:NUM|NTH link:to|until|-|and|or the? last:NUM|NTH year:DIGITS?",
)
def two_days_of_month(
    match: RuleMatch, first: int, link: str, last: int, month: int, year: int | None = None
) -> RuleResult:
    if first >= last or match.after == "MONTH" or match.before in ("MONTH", "at"):
        return None
    end = date(year, month, last) if year else arithmetic.next_date(month, last, match.today)
    start = end.replace(day=first)
    if link == "or" or (link == "and" and not match.words.lower().startswith("b")):
        return DaysMeaning(((start, start), (end, end)))
    return during(start, end)


@DATE_RULES.rule("TODAY")
def relative_day(match: RuleMatch, today: int) -> RuleResult:
    return on_day(match.today + today * DAY)


@DATE_RULES.rule("WEEKDAY")
def weekday_name(match: RuleMatch, weekday: int) -> RuleResult:
    day = arithmetic.nearest_weekday(weekday, match.context)
    return DaysMeaning(((day, day),), (weekday,), named=True, evidence=_evidence(match))


@DATE_RULES.rule("the following WEEKDAY")
def weekday_after(match: RuleMatch, weekday: int) -> RuleResult:
    """Counts from what is on screen, or else from what is booked."""
    shown = arithmetic.reference_starts(match.context)
    start = max(shown).date() if shown else match.today
    return on_day(arithmetic.next_weekday(weekday, start + DAY), sure=bool(shown))


@DATE_RULES.rule("weekend")
def weekend(match: RuleMatch) -> RuleResult:
    sunday = arithmetic.nearest_weekday(6, match.context)
    return DaysMeaning(((sunday - DAY, sunday),), (5, 6), named=True)


@DATE_RULES.rule("MONTH", f"MONTH ,|of|-? {YEAR}", f"{STEP} MONTH", f"MONTH of? {STEP} year")
def whole_month(match: RuleMatch, month: int, year: int | None = None, step: str = "") -> RuleResult:
    today = match.today
    if match.words.lower() == "may" and match.after in _AFTER_THE_VERB_MAY:
        return None
    if match.words.lower().endswith("year"):
        year = today.year + STEPS[step]
    elif year is None:
        year = today.year + (month < today.month + (step == "next")) - (step == "last")
    elif not 1900 <= year < 2200:
        return None
    return DaysMeaning((month_of(date(year, month, 1)),), evidence=_evidence(match))


def _evidence(match: RuleMatch) -> Evidence:
    word = match.words.lower()
    maybe_name = word.isalpha() and match.before in ("im", "dr", "mr", "mrs")
    return Evidence.BARE if maybe_name or word in AMBIGUOUS_WORDS else Evidence.PLAIN


@DATE_RULES.rule(f"the|this? {STEP} working:working|work? week", "the? week after:after step:next week?")
def whole_week(match: RuleMatch, step: str, working: str = "", after: str = "") -> RuleResult:
    if step == "last" and match.after in ("of", "in"):
        return None
    monday, sunday = week_of(match.today + (STEPS[step] + bool(after)) * WEEK)
    return during(monday, sunday - 2 * DAY if working else sunday)


@DATE_RULES.rule(f"the? {STEP} month", "the? month after:after step:next")
def nearby_month(match: RuleMatch, step: str, after: str = "") -> RuleResult:
    return during(*month_of(arithmetic.add_months(match.today, STEPS[step] + bool(after))))


@DATE_RULES.rule("step:next|last year")
def nearby_year(match: RuleMatch, step: str) -> RuleResult:
    year = match.today.year + STEPS[step]
    return during(date(year, 1, 1), date(year, 12, 31))


@WEEK_RULES.rule(
    "one:WEEKDAYS or|and|,|/ on? other:WEEKDAYS",
    "one:WEEKDAYS other:WEEKDAYS",
    "one:WEEKDAYS , or|and other:WEEKDAYS",
)
def either_weekday(match: RuleMatch, one: DaysMeaning, other: DaysMeaning) -> RuleResult:
    has_conjunction = {"or", "and"} & set(match.words[-30:].split())
    if match.after in ("unfit", "is", "works", "then", "instead") and not has_conjunction:
        return None  # "Not Monday, Tuesday is better."
    if match.before == "not" and "," in match.words[-12:] and match.after not in ("or", "and", ","):
        return None
    if match.before == "between":
        return weekday_range(match, one, other)
    weekdays = tuple(sorted({*one.weekdays, *other.weekdays}))
    return DaysMeaning(arithmetic.merge_ranges(one.ranges + other.ranges), weekdays, named=True)


@WEEK_RULES.rule("from? one:WEEKDAYS to|until|- other:WEEKDAYS")
def weekday_range(match: RuleMatch, one: DaysMeaning, other: DaysMeaning) -> RuleResult:
    first = one.weekdays[0]
    count = (other.weekdays[-1] - first) % 7
    weekdays = tuple(sorted((first + step) % 7 for step in range(count + 1)))
    return DaysMeaning(((one.first, one.first + count * DAY),), weekdays, named=True)


@WEEK_RULES.rule("the? week of|start|starting|commencing DAYS")
def week_containing(match: RuleMatch, days: DaysMeaning) -> RuleResult:
    return during(*week_of(days.first)) if days.ranges else None


@WEEK_RULES.rule("the? nth:NTH|last unit:week of|in DAYS", "the? nth:NTH|last WEEKDAYS of|in DAYS")
def nth_in_month(
    match: RuleMatch,
    nth: int | str,
    days: DaysMeaning,
    unit: object = None,
    weekdays: DaysMeaning | None = None,
) -> RuleResult:
    if not days.ranges:
        return None
    # A week belongs to the month that has its Thursday.
    weekday = weekdays.weekdays[0] if weekdays else 3
    start = days.first + (nth - 1) * WEEK if isinstance(nth, int) else days.last - 6 * DAY
    day = arithmetic.next_weekday(weekday, start)
    found = during(day, day + (len(weekdays.weekdays) - 1) * DAY) if weekdays else during(*week_of(day))
    return replace(found, sure=day <= days.last)


@WEEK_RULES.rule("HALF DAYS", "HALF the? unit:week|month")
def half_of_period(
    match: RuleMatch, half: int, days: DaysMeaning | None = None, unit: Duration | None = None
) -> RuleResult:
    if days and not days.ranges:
        return None
    this = week_of if unit and unit.unit == "week" else month_of
    first, last = (days.first, days.last) if days else this(match.today)
    middle = first + (last - first).days // 2 * DAY
    return during(first, middle) if half == 1 else during(middle + DAY * ((last - first).days % 2), last)


@WEEK_RULES.rule(
    "the? edge:early|start|mid|late|end|later|earlier|rest on? of|in|-? DAYS",
    "the? edge:early|start|mid|late|end|later|earlier|rest of|in|-? the? unit:week|month|year",
)
def part_of_period(
    match: RuleMatch, edge: str, days: DaysMeaning | None = None, unit: Duration | None = None
) -> RuleResult:
    today = match.today
    if days and not days.ranges:
        return None
    if days:
        first, last = days.first, days.last
    elif unit and unit.count == 12:
        first, last = date(today.year, 1, 1), date(today.year, 12, 31)
    else:
        first, last = week_of(today) if unit and unit.unit == "week" else month_of(today)
    if first == last:
        return days if edge in ("later", "earlier", "rest") and first == today else None
    if edge == "rest" or (edge == "later" and first <= today):
        return during(first, last)
    third = (last - first).days // 3 * DAY
    if edge in ("early", "earlier", "start"):
        start, end = first, first + third
    elif edge == "mid":
        start, end = (first + DAY, first + 3 * DAY) if third < 3 * DAY else (first + third, last - third)
    else:
        start, end = (first + 3 * DAY if third == 2 * DAY else last - third), last
    is_weekend = today.weekday() > 4 and unit and unit.unit == "week"
    if (end < today or is_weekend) and not days:
        return part_of_period(match, edge, during(*(week_of if third < 3 * DAY else month_of)(last + DAY)))
    return during(start, end)


@WEEKDAY_RULES.rule("the|this? step:this|next|coming|last|past WEEKDAYS", "WEEKDAYS after:after step:next")
def weekday_of_week(match: RuleMatch, step: str, weekdays: DaysMeaning, after: str = "") -> RuleResult:
    today = match.today
    starts = {"this": today, "coming": today + DAY, "next": week_of(today)[0] + WEEK * (1 + bool(after))}
    start = starts.get(step, today - WEEK)
    if step == "this" and weekdays.weekdays == (today.weekday(),):
        return replace(weekdays, ranges=((today, today),), evidence=Evidence.PLAIN)  # Unless today is over.
    if weekdays.weekdays == (5, 6) and start.weekday() == 6:
        start -= DAY  # A weekend is not split.
    return intersect_days(weekdays, during(start, start + 6 * DAY))


@WEEKDAY_RULES.rule("a|any|every|each|most WEEKDAYS")
def every_weekday(match: RuleMatch, weekdays: DaysMeaning) -> RuleResult:
    return DaysMeaning(weekdays=weekdays.weekdays)


@WEEKDAY_RULES.rule("WEEKDAYS of|in|,? DAYS", "DAYS on|,? WEEKDAYS")
def weekday_in_period(match: RuleMatch, weekdays: DaysMeaning, days: DaysMeaning) -> RuleResult:
    if days.ranges and days.first == days.last and "," not in match.words:
        return intersect_days(weekdays, days) or replace(days, sure=False)
    return intersect_days(weekdays, days)
