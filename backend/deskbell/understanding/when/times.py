"""Rules for times of day and lengths of time."""

from msgspec.structs import replace

from deskbell.understanding.when.grammar import Result, Spot, Stage
from deskbell.understanding.when.meanings import (
    HOUR,
    IMPOSSIBLE,
    MIDNIGHT,
    NOON,
    Evidence,
    Length,
    Times,
    Wish,
    at,
    on,
)
from deskbell.understanding.when.narrowing import times_within
from deskbell.understanding.when.words import COUNTED

CLOCKS = Stage()
PARTS = Stage()

FIRST_MORNING_HOUR = 8
"""A bare 7 is likelier to be in the evening, and a bare 8 in the morning."""

UNITS = "unit:UNIT|day|week|month|year"


def clock(
    hour: int, minute: int = 0, half_day: int | None = None, evidence: Evidence = Evidence.PLAIN
) -> Times | Wish:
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
    return at(*[reading % MIDNIGHT for reading in readings], evidence=evidence)


def as_clock(said: Times | int) -> Times | None:
    """A time as it is, or a number read as an hour."""
    if isinstance(said, Times):
        return said
    hour = clock(said, evidence=Evidence.BARE)
    return hour if isinstance(hour, Times) and said > 0 else None


@CLOCKS.rule(
    "NUM -? half_day:am|pm", "NUM . half_day:am|pm", "NUM oclock half_day:am|pm?", "NUM -? ish|sharp"
)
def whole_hour(spot: Spot, num: int, half_day: int | None = None) -> Result:
    return clock(num, 0, half_day)


@PARTS.rule("HALF the? day")
def half_of_the_day(spot: Spot, half: int) -> Result:
    return Times(((0, NOON + HOUR),) if half == 1 else ((NOON, MIDNIGHT),), "PART")


@PARTS.rule("fraction:half|quarter past")
def past_the_hour_shown(spot: Spot, fraction: str) -> Result:
    """With no hour of its own, it is that of the time in the summary."""
    shown = spot.context.proposed
    return at(shown.hour * HOUR + (30 if fraction == "half" else 15)) if shown else None


@CLOCKS.rule("NUM oclock? CLOCK")
def twelve_noon(spot: Spot, num: int, clock: Times) -> Result:
    return clock if num == 12 and clock.readings[0][0] in (0, NOON) and spot.words[-1] in "nytNYT" else None


@CLOCKS.rule(
    "digits:HHMM oclock? half_day:am|pm? ish|sharp?", "digits:DOTTED half_day:am|pm", "digits:HHMM UNIT"
)
def hour_and_minute(
    spot: Spot, digits: list[str], half_day: int | None = None, unit: object = None
) -> Result:
    hour, minute = digits[:2]
    if half_day is None and hour.startswith("0"):
        half_day = 0
    return clock(int(hour), int(minute), half_day)


@CLOCKS.rule("digits:DOTTED ish?")
def dotted(spot: Spot, digits: list[str]) -> Result:
    """ "5.30" may also be a price or a date."""
    hour, minute = map(int, digits)
    odd = minute % 5 and spot.before not in ("at", "around")
    if len(digits[1]) < 2 or hour > 24 or minute >= HOUR or odd or (spot.before == "on" and 0 < minute <= 12):
        return None
    return clock(hour, minute, 0 if digits[0].startswith("0") else None, Evidence.BARE)


@CLOCKS.rule("DIGITS half_day:am|pm?", "DIGITS UNIT")
def run_together(spot: Spot, digits: int, half_day: int | None = None, unit: Length | None = None) -> Result:
    """ "330pm", "1530", "0900 hours". Years are left alone."""
    hour, minute = divmod(digits, 100)
    if half_day is not None:
        return clock(hour, minute, half_day)
    year = 2000 <= digits < 2100 and spot.before in ("MONTH", "NUM", "NTH", ",", "of", "-", "in")
    if year or hour > 23 or minute >= HOUR or minute % 5 or (unit and unit.count != HOUR):
        return None
    return clock(hour, minute, 0 if spot.words[0] == "0" else None, Evidence.PLAIN if unit else Evidence.BARE)


@CLOCKS.rule("hour:NUM -? minute:NUM half_day:am|pm?", "hour:NUM zero:oh|o minute:NUM half_day:am|pm?")
def spoken(spot: Spot, hour: int, minute: int, zero: str = "", half_day: int | None = None) -> Result:
    """ "three thirty", "3 30 pm", but not "March 5 10 am" or "9-11"."""
    spelled = spot.words[0].isalpha()
    if spot.before in ("MONTH", "the") or spot.after == "MONTH" or hour > 23 or minute >= HOUR:
        return None
    if (minute < 10 and not zero and not spot.words.count(" 0")) or ("-" in spot.words and not spelled):
        return None
    plain = half_day is not None or (spelled and minute > 12)
    return clock(hour, minute, half_day, Evidence.PLAIN if plain else Evidence.BARE)


@CLOCKS.rule(
    "a? amount:quarter|half -? side:past|after|to|until|before|of -? hour:NUM|CLOCK oclock? half_day:am|pm?",
    "amount:NUM UNIT? side:past|after|to|until|before hour:NUM|CLOCK oclock? half_day:am|pm?",
    "amount:half hour:NUM half_day:am|pm?",
)
def past_or_to(
    spot: Spot,
    amount: int | str,
    hour: int | Times,
    side: str = "past",
    unit: Length | None = None,
    half_day: int | None = None,
) -> Result:
    if isinstance(amount, str):
        minutes = 15 if amount == "quarter" else 30
    else:
        minutes = amount
        # "5 to 6" is a range, and "ten to four" a time.
        told = unit or side == "past" or spot.before == "at" or amount > 12 or spot.words[0].isalpha()
        dated = spot.before in ("from", "between", "MONTH", "the") or spot.after in ("MONTH", "of")
        ranged = not unit and side != "past" and (amount % 5 or amount == 15 or side == "until")
        if not told or dated or ranged or amount > 29 or (unit and unit.count != 1):
            return None
    if isinstance(hour, Times):
        half_day, hour = hour.readings[0][0], 12
    if not 1 <= hour <= 12 or spot.after in ("UNIT", "day", "week", "month"):
        return None
    return clock(hour, minutes if side in ("past", "after") else -minutes, half_day)


@CLOCKS.rule(f"a? count:NUM|FEW of? -? {UNITS}", f"a {UNITS}")
def length(spot: Spot, unit: Length, count: int = 1) -> Result:
    if spot.before == "MONTH":
        return None
    return Length(count * unit.count, unit.unit, rough=any(w in spot.words for w in ("few", "several")))


@CLOCKS.rule(f"a {UNITS} or NUM")
def one_or_two(spot: Spot, unit: Length, num: int) -> Result:
    """The "two" of "a day or two" is no hour."""
    return Length(2 * unit.count, unit.unit, rough=True) if num == 2 else None


@CLOCKS.rule("NUM working day")
def working_days(spot: Spot, num: int) -> Result:
    return Length(num, "workday")


@CLOCKS.rule("a? half -? a? UNIT", "one:a UNIT and a half", "NUM UNIT and a half", "NUM and a half UNIT")
def half_hours(spot: Spot, unit: Length, num: int = 0, one: str = "") -> Result:
    return Length((num + bool(one)) * HOUR + HOUR // 2, "minute") if unit.count == HOUR else None


@PARTS.rule("which:early|late|mid of? -? in? the? PART", "which:earlier|later in the PART")
def half_of_part(spot: Spot, which: str, part: Times) -> Times:
    start, end = part.readings[0]
    quarter = (end - start) // 4
    start += {"early": 0, "earlier": 0, "mid": quarter}.get(which, 2 * quarter)
    return Times(((start, start + 2 * quarter),), "PART")


@PARTS.rule("which:early|late|earlier|later? this PART")
def part_of_today(spot: Spot, part: Times, which: str = "") -> Result:
    return on(spot.today), half_of_part(spot, which, part) if which else replace(
        part, evidence=Evidence.PLAIN
    )


@PARTS.rule("time:CLOCK|NUM in|at the? PART", "time:CLOCK PART")
def clock_in_part(spot: Spot, time: Times | int, part: Times) -> Result:
    exact = as_clock(time)
    within = exact and times_within(exact, part)
    return within and replace(within, evidence=Evidence.PLAIN)


@PARTS.rule("PART time:CLOCK|NUM")
def part_then_clock(spot: Spot, time: Times | int, part: Times) -> Result:
    """ "Evening 6:30"."""
    if spot.before == "the" and spot.words.lower().endswith(" one"):  # "The morning one".
        return part
    return None if spot.after in COUNTED else clock_in_part(spot, time, part)


@PARTS.rule("half_day:am|pm")
def half_of_day(spot: Spot, half_day: int) -> Result:
    """ "Friday pm"."""
    if spot.before not in ("DAYS", "WEEKDAYS") or spot.after == "i":
        return None
    return Times(((NOON, 18 * HOUR) if half_day else (6 * HOUR, NOON),), "PART")
