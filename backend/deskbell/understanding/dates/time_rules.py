"""Rules for times of day and durations."""

from msgspec.structs import replace

from deskbell.understanding.dates.arithmetic import intersect_times
from deskbell.understanding.dates.grammar import GrammarStage, RuleMatch, RuleResult
from deskbell.understanding.dates.meanings import (
    HOUR,
    IMPOSSIBLE,
    MIDNIGHT,
    NOON,
    Duration,
    Evidence,
    TimePreference,
    TimesMeaning,
    at_times,
    on_day,
)
from deskbell.understanding.dates.tokens import COUNTED_NOUNS

CLOCK_RULES = GrammarStage()
DAY_PART_RULES = GrammarStage()

FIRST_MORNING_HOUR = 8
"""A bare 7 is likelier to be in the evening, and a bare 8 in the morning."""

UNITS = "unit:UNIT|day|week|month|year"


def clock_time(
    hour: int, minute: int = 0, half_day: int | None = None, evidence: Evidence = Evidence.PLAIN
) -> TimesMeaning | TimePreference:
    """Every time that the face of a clock may mean. `minute` is negative for "ten to"."""
    if hour > 24 or minute >= HOUR or (hour > 12 and half_day == 0):
        return IMPOSSIBLE
    morning = hour % 12 * HOUR + minute
    if hour > 12 or (hour == 0 and not half_day):
        readings = [hour * HOUR + minute]
    elif half_day is not None:
        readings = [morning + half_day]
    elif hour == 12:
        readings = [morning + NOON]
    else:
        readings = [morning, morning + NOON] if hour >= FIRST_MORNING_HOUR else [morning + NOON, morning]
    return at_times(*[reading % MIDNIGHT for reading in readings], evidence=evidence)


def to_clock_time(time: TimesMeaning | int) -> TimesMeaning | None:
    """A time as it is, or a number read as an hour."""
    if isinstance(time, TimesMeaning):
        return time
    hour = clock_time(time, evidence=Evidence.BARE)
    return hour if isinstance(hour, TimesMeaning) and time > 0 else None


@CLOCK_RULES.rule(
    "NUM -? half_day:am|pm", "NUM . half_day:am|pm", "NUM oclock half_day:am|pm?", "NUM -? ish|sharp"
)
def whole_hour(match: RuleMatch, num: int, half_day: int | None = None) -> RuleResult:
    return clock_time(num, 0, half_day)


@DAY_PART_RULES.rule("HALF the? day")
def first_or_second_half_of_day(match: RuleMatch, half: int) -> RuleResult:
    return TimesMeaning(((0, NOON + HOUR),) if half == 1 else ((NOON, MIDNIGHT),), "PART")


@DAY_PART_RULES.rule("fraction:half|quarter past")
def past_the_hour_shown(match: RuleMatch, fraction: str) -> RuleResult:
    """Reads a bare "half past" or "quarter past" with the hour of the time in the summary."""
    shown = match.context.proposed
    return at_times(shown.hour * HOUR + (30 if fraction == "half" else 15)) if shown else None


@CLOCK_RULES.rule("NUM oclock? CLOCK")
def twelve_noon(match: RuleMatch, num: int, clock: TimesMeaning) -> RuleResult:
    return clock if num == 12 and clock.readings[0][0] in (0, NOON) and match.words[-1] in "nytNYT" else None


@CLOCK_RULES.rule(
    "digits:HHMM oclock? half_day:am|pm? ish|sharp?", "digits:DOTTED half_day:am|pm", "digits:HHMM UNIT"
)
def hour_and_minute(
    match: RuleMatch, digits: list[str], half_day: int | None = None, unit: object = None
) -> RuleResult:
    hour, minute = digits[:2]
    if half_day is None and hour.startswith("0"):
        half_day = 0
    return clock_time(int(hour), int(minute), half_day)


@CLOCK_RULES.rule("digits:DOTTED ish?")
def dotted_time(match: RuleMatch, digits: list[str]) -> RuleResult:
    """Reads "5.30" as a time, unless it looks more like a price or a date."""
    hour, minute = map(int, digits)
    odd = minute % 5 and match.before not in ("at", "around")
    is_a_date = match.before == "on" and 0 < minute <= 12
    if len(digits[1]) < 2 or hour > 24 or minute >= HOUR or odd or is_a_date:
        return None
    return clock_time(hour, minute, 0 if digits[0].startswith("0") else None, Evidence.BARE)


@CLOCK_RULES.rule("DIGITS half_day:am|pm?", "DIGITS UNIT")
def compact_time(
    match: RuleMatch, digits: int, half_day: int | None = None, unit: Duration | None = None
) -> RuleResult:
    """Reads a time with no separator, but not a year: "330pm", "1530", "0900 hours"."""
    hour, minute = divmod(digits, 100)
    if half_day is not None:
        return clock_time(hour, minute, half_day)
    year = 2000 <= digits < 2100 and match.before in ("MONTH", "NUM", "NTH", ",", "of", "-", "in")
    if year or hour > 23 or minute >= HOUR or minute % 5 or (unit and unit.count != HOUR):
        return None
    evidence = Evidence.PLAIN if unit else Evidence.BARE
    return clock_time(hour, minute, 0 if match.words[0] == "0" else None, evidence)


@CLOCK_RULES.rule("hour:NUM -? minute:NUM half_day:am|pm?", "hour:NUM zero:oh|o minute:NUM half_day:am|pm?")
def spoken_time(
    match: RuleMatch, hour: int, minute: int, zero: str = "", half_day: int | None = None
) -> RuleResult:
    """Reads two numbers as a time: "three thirty", "3 30 pm", but not "March 5 10 am" or "9-11"."""
    spelled = match.words[0].isalpha()
    if match.before in ("MONTH", "the") or match.after == "MONTH" or hour > 23 or minute >= HOUR:
        return None
    if (minute < 10 and not zero and not match.words.count(" 0")) or ("-" in match.words and not spelled):
        return None
    plain = half_day is not None or (spelled and minute > 12)
    return clock_time(hour, minute, half_day, Evidence.PLAIN if plain else Evidence.BARE)


@CLOCK_RULES.rule(
    "a? amount:quarter|half -? side:past|after|to|until|before|of -? hour:NUM|CLOCK oclock? half_day:am|pm?",
    "amount:NUM UNIT? side:past|after|to|until|before hour:NUM|CLOCK oclock? half_day:am|pm?",
    "amount:half hour:NUM half_day:am|pm?",
)
def past_or_to(
    match: RuleMatch,
    amount: int | str,
    hour: int | TimesMeaning,
    side: str = "past",
    unit: Duration | None = None,
    half_day: int | None = None,
) -> RuleResult:
    if isinstance(amount, str):
        minutes = 15 if amount == "quarter" else 30
    else:
        minutes = amount
        # "5 to 6" is a range, and "ten to four" a time.
        cued = unit or side == "past" or match.before == "at" or amount > 12 or match.words[0].isalpha()
        dated = match.before in ("from", "between", "MONTH", "the") or match.after in ("MONTH", "of")
        ranged = not unit and side != "past" and (amount % 5 or amount == 15 or side == "until")
        if not cued or dated or ranged or amount > 29 or (unit and unit.count != 1):
            return None
    if isinstance(hour, TimesMeaning):
        half_day = hour.readings[0][0]
        hour = 12
    if not 1 <= hour <= 12 or match.after in ("UNIT", "day", "week", "month"):
        return None
    return clock_time(hour, minutes if side in ("past", "after") else -minutes, half_day)


@CLOCK_RULES.rule(f"a? count:NUM|FEW of? -? {UNITS}", f"a {UNITS}")
def duration(match: RuleMatch, unit: Duration, count: int = 1) -> RuleResult:
    if match.before == "MONTH":
        return None
    return Duration(count * unit.count, unit.unit, rough=any(w in match.words for w in ("few", "several")))


@CLOCK_RULES.rule(f"a {UNITS} or NUM")
def one_or_two(match: RuleMatch, unit: Duration, num: int) -> RuleResult:
    """Reads "a day or two" as a duration, so that its "two" is not taken for an hour."""
    return Duration(2 * unit.count, unit.unit, rough=True) if num == 2 else None


@CLOCK_RULES.rule("NUM working day")
def working_days(match: RuleMatch, num: int) -> RuleResult:
    return Duration(num, "workday")


@CLOCK_RULES.rule("a? half -? a? UNIT", "one:a UNIT and a half", "NUM UNIT and a half", "NUM and a half UNIT")
def half_hours(match: RuleMatch, unit: Duration, num: int = 0, one: str = "") -> RuleResult:
    return Duration((num + bool(one)) * HOUR + HOUR // 2, "minute") if unit.count == HOUR else None


@DAY_PART_RULES.rule("which:early|late|mid of? -? in? the? PART", "which:earlier|later in the PART")
def half_of_part(match: RuleMatch, which: str, part: TimesMeaning) -> TimesMeaning:
    start, end = part.readings[0]
    quarter = (end - start) // 4
    start += {"early": 0, "earlier": 0, "mid": quarter}.get(which, 2 * quarter)
    return TimesMeaning(((start, start + 2 * quarter),), "PART")


@DAY_PART_RULES.rule("which:early|late|earlier|later? this PART")
def part_of_today(match: RuleMatch, part: TimesMeaning, which: str = "") -> RuleResult:
    hours = half_of_part(match, which, part) if which else replace(part, evidence=Evidence.PLAIN)
    return on_day(match.today), hours


@DAY_PART_RULES.rule("time:CLOCK|NUM in|at the? PART", "time:CLOCK PART")
def clock_in_part(match: RuleMatch, time: TimesMeaning | int, part: TimesMeaning) -> RuleResult:
    exact = to_clock_time(time)
    within = exact and intersect_times(exact, part)
    return within and replace(within, evidence=Evidence.PLAIN)


@DAY_PART_RULES.rule("PART time:CLOCK|NUM")
def part_then_clock(match: RuleMatch, time: TimesMeaning | int, part: TimesMeaning) -> RuleResult:
    """Reads a time after a part of the day: "evening 6:30"."""
    if match.before == "the" and match.words.lower().endswith(" one"):  # "The morning one".
        return part
    return None if match.after in COUNTED_NOUNS else clock_in_part(match, time, part)


@DAY_PART_RULES.rule("half_day:am|pm")
def bare_am_or_pm(match: RuleMatch, half_day: int) -> RuleResult:
    """Reads am or pm after a day as a part of it: "Friday pm"."""
    if match.before not in ("DAYS", "WEEKDAYS") or match.after == "i":
        return None
    return TimesMeaning(((NOON, 18 * HOUR) if half_day else (6 * HOUR, NOON),), "PART")
