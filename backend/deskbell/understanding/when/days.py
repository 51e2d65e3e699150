"""Rules for dates, weekdays, weeks and months."""

import re
from datetime import date

from msgspec.structs import replace

from deskbell.understanding.when import calendar
from deskbell.understanding.when.calendar import DAY, WEEK, month_of, week_of
from deskbell.understanding.when.grammar import Result, Spot, Stage
from deskbell.understanding.when.meanings import Days, Evidence, Length, during, on
from deskbell.understanding.when.narrowing import days_within
from deskbell.understanding.when.times import clock
from deskbell.understanding.when.words import ALSO_OTHER_WORDS, MONTH_FIRST_REGIONS

DATES = Stage()
WEEKS = Stage()
NARROWED = Stage()

STEPS = {"last": -1, "this": 0, "current": 0, "next": 1, "coming": 1}
STEP = "step:" + "|".join(STEPS)
WEEKDAY = "this|next? WEEKDAY ,?"
YEAR = "year:DIGITS"
_AFTER_THE_VERB_MAY = ("be", "work", "not", "suit", "have", "need", "i", "we")
_FULL_STOP = re.compile(r"(?:\bmay|[a-z]{5}|june|july)\.|[!?;\n]", re.IGNORECASE)
"""As opposed to the dot of "Mar. 3"."""


def _each(*patterns: str) -> list[str]:
    """Each pattern with and without a weekday before it and a year after it."""
    return [f"{a} {b} {c}" for a in ("", WEEKDAY) for b in patterns for c in ("", f",|of|-? {YEAR}")]


@DATES.rule(
    *_each("the? day:NUM|NTH of|-|/? MONTH", "MONTH the|-|/|.? day:NUM|NTH"), "the? day:NTH day of MONTH"
)
def calendar_date(
    spot: Spot, day: int, month: int, year: int | None = None, weekday: int | None = None
) -> Result:
    if (year is not None and not 1900 <= year < 2200) or (
        spot.before == "at" and spot.after in ("NUM", "NTH")
    ):
        return None
    if month == 5 and spot.words.endswith("may") and spot.after in _AFTER_THE_VERB_MAY:
        return None
    if _FULL_STOP.search(spot.words):
        return None  # "In March. 3 would be fine."
    found = date(year, month, day) if year else calendar.next_date(month, day, spot.today)
    return on(found, sure=weekday in (None, found.weekday()))


@DATES.rule("digits:DATE|SLASHED|DOTTED", f"{WEEKDAY} the? digits:DATE|SLASHED|DOTTED")
def numeric_date(spot: Spot, digits: list[str], weekday: int | None = None) -> Result:
    first, second, *rest = map(int, digits)
    if len(digits[0]) == 4:
        return calendar_date(spot, rest[0], second, first, weekday)
    language, _, region = spot.context.locale.replace("_", "-").partition("-")
    month_first = region[-2:].upper() in MONTH_FIRST_REGIONS and language != "fr"
    month, day = (first, second) if (month_first and first <= 12) or second > 12 else (second, first)
    if rest:
        return calendar_date(spot, day, month, rest[0] + (2000 if len(digits[2]) == 2 else 0), weekday)
    dotted = "." in spot.words
    if not (1 <= month <= 12 and 1 <= day <= 31) or (dotted and weekday is None and spot.before != "on"):
        return None
    found = calendar_date(spot, day, month, None, weekday)
    return replace(found, evidence=Evidence.CUED) if isinstance(found, Days) else found


@DATES.rule("the? day:NTH", "the day:NUM", f"{WEEKDAY} the? day:NTH|NUM")
def day_of_month(spot: Spot, day: int, weekday: int | None = None) -> Result:
    if not day or (weekday is None and (day > 39 or spot.after in ("week", "WEEKDAY", "weekend"))):
        return None
    hours_shown = {start.hour % 12 or 12 for start in spot.context.offered}
    is_ordinal = spot.words.lower().endswith(("st", "nd", "rd", "th"))
    if weekday is None and day in hours_shown and not is_ordinal and spot.before != "on":
        return clock(day)  # "The 11", of the times on offer.
    candidates = calendar.days_numbered(day, spot.context)
    if weekday is None:
        evidence = Evidence.BARE if day <= 3 and not spot.words[-3:-2].isdecimal() else Evidence.CUED
        return replace(on(candidates[0], evidence), numbered=True)
    if not is_ordinal and "the" not in spot.words.lower() and day <= 12:
        return None  # "Friday 3" is at 3.
    fitting = next((found for found in candidates if found.weekday() == weekday), candidates[0])
    return on(fitting, sure=fitting == candidates[0] and fitting.weekday() == weekday)


@DATES.rule(f"WEEKDAY? the? day:NTH|NUM of {STEP} month", f"the? day:NTH {STEP} month")
def day_of_nearby_month(spot: Spot, day: int, step: str, weekday: int | None = None) -> Result:
    found = calendar.add_months(spot.today, STEPS[step]).replace(day=day)
    return on(found, sure=weekday in (None, found.weekday()))


@DATES.rule(
    "between|from? the? first:NUM|NTH link:to|until|-|and|or the? last:NUM|NTH of? MONTH year:DIGITS?",
    "between|from? MONTH the? first:NUM|NTH link:to|until|-|and|or the? last:NUM|NTH year:DIGITS?",
)
def two_days_of_month(
    spot: Spot, first: int, link: str, last: int, month: int, year: int | None = None
) -> Result:
    if first >= last or spot.after == "MONTH" or spot.before in ("MONTH", "at"):
        return None
    end = date(year, month, last) if year else calendar.next_date(month, last, spot.today)
    start = end.replace(day=first)
    if link == "or" or (link == "and" and not spot.words.lower().startswith("b")):
        return Days(((start, start), (end, end)))
    return during(start, end)


@DATES.rule("TODAY")
def near_day(spot: Spot, today: int) -> Result:
    return on(spot.today + today * DAY)


@DATES.rule("WEEKDAY")
def weekday_name(spot: Spot, weekday: int) -> Result:
    day = calendar.nearest_weekday(weekday, spot.context)
    return Days(((day, day),), (weekday,), named=True, evidence=_evidence(spot))


@DATES.rule("the following WEEKDAY")
def weekday_after(spot: Spot, weekday: int) -> Result:
    """Counted from what is on screen, or else from what is booked."""
    shown = calendar.on_screen(spot.context) or tuple(filter(None, [spot.context.booked]))
    return on(
        calendar.upcoming(weekday, (max(shown).date() if shown else spot.today) + DAY), sure=bool(shown)
    )


@DATES.rule("weekend")
def weekend(spot: Spot) -> Result:
    sunday = calendar.nearest_weekday(6, spot.context)
    return Days(((sunday - DAY, sunday),), (5, 6), named=True)


@DATES.rule("MONTH", f"MONTH ,|of|-? {YEAR}", f"{STEP} MONTH", f"MONTH of? {STEP} year")
def whole_month(spot: Spot, month: int, year: int | None = None, step: str = "") -> Result:
    today = spot.today
    if spot.words.lower() == "may" and spot.after in _AFTER_THE_VERB_MAY:
        return None
    if spot.words.lower().endswith("year"):
        year = today.year + STEPS[step]
    elif year is None:
        year = today.year + (month < today.month + (step == "next")) - (step == "last")
    elif not 1900 <= year < 2200:
        return None
    return Days((month_of(date(year, month, 1)),), evidence=_evidence(spot))


def _evidence(spot: Spot) -> Evidence:
    word = spot.words.lower()
    maybe_name = word.isalpha() and spot.before in ("im", "dr", "mr", "mrs")
    return Evidence.BARE if maybe_name or word in ALSO_OTHER_WORDS else Evidence.PLAIN


@DATES.rule(f"the|this? {STEP} working:working|work? week", "the? week after:after step:next week?")
def whole_week(spot: Spot, step: str, working: str = "", after: str = "") -> Result:
    if step == "last" and spot.after in ("of", "in"):
        return None
    monday, sunday = week_of(spot.today + (STEPS[step] + bool(after)) * WEEK)
    return during(monday, sunday - 2 * DAY if working else sunday)


@DATES.rule(f"the? {STEP} month", "the? month after:after step:next")
def nearby_month(spot: Spot, step: str, after: str = "") -> Result:
    return during(*month_of(calendar.add_months(spot.today, STEPS[step] + bool(after))))


@DATES.rule("step:next|last year")
def nearby_year(spot: Spot, step: str) -> Result:
    year = spot.today.year + STEPS[step]
    return during(date(year, 1, 1), date(year, 12, 31))


@WEEKS.rule(
    "one:WEEKDAYS or|and|,|/ on? other:WEEKDAYS",
    "one:WEEKDAYS other:WEEKDAYS",
    "one:WEEKDAYS , or|and other:WEEKDAYS",
)
def either_weekday(spot: Spot, one: Days, other: Days) -> Result:
    if spot.after in ("unfit", "is", "works", "then", "instead") and not {"or", "and"} & set(
        spot.words[-30:].split()
    ):
        return None  # "Not Monday, Tuesday is better."
    if spot.before == "not" and "," in spot.words[-12:] and spot.after not in ("or", "and", ","):
        return None
    if spot.before == "between":
        return weekday_range(spot, one, other)
    weekdays = tuple(sorted({*one.weekdays, *other.weekdays}))
    return Days(calendar.merged(one.ranges + other.ranges), weekdays, named=True)


@WEEKS.rule("from? one:WEEKDAYS to|until|- other:WEEKDAYS")
def weekday_range(spot: Spot, one: Days, other: Days) -> Result:
    first = one.weekdays[0]
    count = (other.weekdays[-1] - first) % 7
    weekdays = tuple(sorted((first + step) % 7 for step in range(count + 1)))
    return Days(((one.first, one.first + count * DAY),), weekdays, named=True)


@WEEKS.rule("the? week of|start|starting|commencing DAYS")
def week_containing(spot: Spot, days: Days) -> Result:
    return during(*week_of(days.first)) if days.ranges else None


@WEEKS.rule("the? nth:NTH|last unit:week of|in DAYS", "the? nth:NTH|last WEEKDAYS of|in DAYS")
def nth_in_month(
    spot: Spot, nth: int | str, days: Days, unit: object = None, weekdays: Days | None = None
) -> Result:
    if not days.ranges:
        return None
    # A week belongs to the month that has its Thursday.
    weekday = weekdays.weekdays[0] if weekdays else 3
    start = days.first + (nth - 1) * WEEK if isinstance(nth, int) else days.last - 6 * DAY
    day = calendar.upcoming(weekday, start)
    found = during(day, day + (len(weekdays.weekdays) - 1) * DAY) if weekdays else during(*week_of(day))
    return replace(found, sure=day <= days.last)


@WEEKS.rule("HALF DAYS", "HALF the? unit:week|month")
def half_of_period(spot: Spot, half: int, days: Days | None = None, unit: Length | None = None) -> Result:
    if days and not days.ranges:
        return None
    this = week_of if unit and unit.unit == "week" else month_of
    first, last = (days.first, days.last) if days else this(spot.today)
    middle = first + (last - first).days // 2 * DAY
    return during(first, middle) if half == 1 else during(middle + DAY * ((last - first).days % 2), last)


@WEEKS.rule(
    "the? edge:early|start|mid|late|end|later|earlier|rest on? of|in|-? DAYS",
    "the? edge:early|start|mid|late|end|later|earlier|rest of|in|-? the? unit:week|month|year",
)
def part_of_period(spot: Spot, edge: str, days: Days | None = None, unit: Length | None = None) -> Result:
    today = spot.today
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
        return part_of_period(spot, edge, during(*(week_of if third < 3 * DAY else month_of)(last + DAY)))
    return during(start, end)


@NARROWED.rule("the|this? step:this|next|coming|last|past WEEKDAYS", "WEEKDAYS after:after step:next")
def weekday_of_week(spot: Spot, step: str, weekdays: Days, after: str = "") -> Result:
    today = spot.today
    starts = {"this": today, "coming": today + DAY, "next": week_of(today)[0] + WEEK * (1 + bool(after))}
    start = starts.get(step, today - WEEK)
    if step == "this" and weekdays.weekdays == (today.weekday(),):
        return replace(weekdays, ranges=((today, today),), evidence=Evidence.PLAIN)  # Unless today is over.
    if weekdays.weekdays == (5, 6) and start.weekday() == 6:
        start -= DAY  # A weekend is not split.
    return days_within(weekdays, during(start, start + 6 * DAY))


@NARROWED.rule("a|any|every|each|most WEEKDAYS")
def every_weekday(spot: Spot, weekdays: Days) -> Result:
    return Days(weekdays=weekdays.weekdays)


@NARROWED.rule("WEEKDAYS of|in|,? DAYS", "DAYS on|,? WEEKDAYS")
def weekday_in_period(spot: Spot, weekdays: Days, days: Days) -> Result:
    if days.ranges and days.first == days.last and "," not in spot.words:
        return days_within(weekdays, days) or replace(days, sure=False)
    return days_within(weekdays, days)
