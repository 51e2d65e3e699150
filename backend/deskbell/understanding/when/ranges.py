"""Rules for ranges, with two ends or one."""

from datetime import date

from msgspec.structs import replace

from deskbell.understanding.when.calendar import DAY, OPEN_END, WEEK, add, add_months
from deskbell.understanding.when.grammar import Result, Spot, Stage
from deskbell.understanding.when.meanings import (
    HOUR,
    IMPOSSIBLE,
    MIDNIGHT,
    NOON,
    Days,
    Evidence,
    Length,
    Times,
    Wish,
    Word,
    during,
)
from deskbell.understanding.when.times import as_clock

STAGE = Stage()

TIME = "CLOCK|NUM"
DAYS = "DAYS|WEEKDAYS"
OPENING = ("after", "from", "starting", "onwards", "past")


@STAGE.rule(
    f"cue:from|between|starting? start:{TIME} DAYS? to|until|- end:{TIME}",
    f"cue:between start:{TIME} DAYS? and end:{TIME}",
)
def time_range(
    spot: Spot, start: Times | int, end: Times | int, cue: str = "", days: Days | None = None
) -> Result:
    one, other = as_clock(start), as_clock(end)
    if not one or not other:
        return None
    pairs = [(first, last or MIDNIGHT) for first, _ in one.readings for last, _ in other.readings]
    forwards = [(first, last) for first, last in pairs if first < last]
    readings = tuple((first, last) for first, last in forwards if last - first <= NOON) or tuple(forwards[:1])
    evidence = max(one.evidence, other.evidence, Evidence.CUED if cue else Evidence.BARE)
    if not readings:  # Past midnight.
        return Times(((pairs[0][0], MIDNIGHT),), "HOURS", evidence, sure=False)
    hours = Times(readings, "HOURS", evidence)
    return (days, hours) if days else hours


@STAGE.rule(f"one:{TIME} or|/ other:CLOCK")
def either_time(spot: Spot, one: Times | int, other: Times) -> Result:
    """In "8 or 9pm", both are in the evening."""
    first = as_clock(one)
    if not first or len(first.readings) == 1 or len(other.readings) > 1:
        return None
    nearest = min(first.readings, key=lambda reading: abs(reading[0] - other.readings[0][0]))
    return Times((nearest, *other.readings))


@STAGE.rule(
    "for LENGTH ,? from|starting start:CLOCK|DAYS|WEEKDAYS",
    "from|starting start:CLOCK|DAYS|WEEKDAYS for LENGTH",
)
def lasting(spot: Spot, start: Times | Days, length: Length) -> Result:
    if isinstance(start, Times) and length.unit == "minute":
        return Times(
            tuple((first, min(first + length.count, MIDNIGHT)) for first, _ in start.readings), "HOURS"
        )
    if isinstance(start, Days) and start.ranges and length.unit != "minute" and length.count:
        return during(start.first, add(start.first, length) - DAY)
    return None


@STAGE.rule(
    f"side:after|before|by|until|starting|past around|about? the? time:{TIME}|PART",
    f"side:from around|about? time:{TIME}",
    f"from? time:{TIME} side:onwards|at_latest",
    f"time:{TIME} ,|.? so|and? WISH|anything|sometime? side:after|before that|then",
)
def time_bound(spot: Spot, side: str, time: Times | int) -> Result:
    edge = as_clock(time)
    if not edge:
        return None
    if side in OPENING:
        # After lunch is from about when it is over.
        starts = [max(first, last - HOUR) if side == "after" else first for first, last in edge.readings]
        readings = tuple((start, MIDNIGHT) for start in starts)
    else:
        readings = tuple((0, first or MIDNIGHT) for first, _ in edge.readings)
    return Times(readings, "BOUND", max(edge.evidence, Evidence.CUED))


@STAGE.rule(f"time:{TIME} is? the? WISH")
def earliest_time(spot: Spot, time: Times | int, wish: Wish) -> Result:
    return time_bound(spot, "from", time) if spot.words.lower().endswith("earliest") else None


@STAGE.rule(f"time:{TIME} is|was? a? bit|little|way|far? WISH")
def too_early_or_late(spot: Spot, time: Times | int, wish: Wish) -> Result:
    edge = as_clock(time)
    if not edge or not wish.shift or spot.words.lower().endswith(("earlier", "later", "sooner")):
        return None
    minutes = [minute for minute, _ in edge.readings]
    later = wish.shift == "later"
    left = tuple((m + 1, MIDNIGHT) if later else (0, max(m - 1, 1)) for m in minutes)
    return Times(left, "BOUND", from_refusal=True)


@STAGE.rule(f"from|between? start:{DAYS} to|until|- end:{DAYS}", f"between start:{DAYS} and end:{DAYS}")
def date_range(spot: Spot, start: Days, end: Days) -> Result:
    if not start.ranges or not end.ranges:
        return None
    first, last = start.first, end.last
    if last < first and end.named:
        last += -((last - first) // WEEK) * WEEK
    elif last < first:
        # It has already begun, so its start was taken for the next one.
        earlier = (add_months(first, -months) for months in (1, 12))
        begun = next((day for day in earlier if day <= min(last, spot.today)), None)
        if not begun:
            return IMPOSSIBLE
        first = begun
    return Days(((first, last),), sure=start.sure and end.sure)


@STAGE.rule(f"between WISH and end:{DAYS}", f"from? WISH to|until end:{DAYS}")
def from_now_until(spot: Spot, wish: Wish, end: Days) -> Result:
    return during(spot.today, end.last) if "now" in spot.words.lower() and end.ranges else None


@STAGE.rule(
    f"side:after|before|by|until|starting|from|since the? days:{DAYS}",
    f"from? days:{DAYS} side:onwards|at_latest",
    f"on inclusive:onwards|at_latest days:{DAYS}",
)
def date_bound(spot: Spot, days: Days, side: str = "", inclusive: str = "") -> Result:
    side = side or inclusive
    if not days.ranges:
        return None
    if side == "since":
        return during(date.min, date.min)
    split = {"after": days.last + DAY, "by": days.last + DAY, "at_latest": days.last + DAY}.get(
        side, days.first
    )
    early, late = (spot.today, split - DAY), (split, split + OPEN_END)
    if side in OPENING:
        return Days((late,), opposite=early, evidence=max(days.evidence, Evidence.CUED), sure=days.sure)
    if side == "until":  # "Until Friday" and "not until Friday" both allow Friday.
        early = (spot.today, days.last)
    return Days((early,), opposite=late, evidence=max(days.evidence, Evidence.CUED), sure=days.sure)


@STAGE.rule("NUM")
def bare_number(spot: Spot, num: int) -> Result:
    if spot.words.lower() == "one" and spot.before not in ("at", "around", "for", ".", "or", "correction"):
        return Word("one")  # "I'd like one", "the early one".
    hour = as_clock(num)
    if num > 12 and spot.before not in ("at", "around", "DAYS", "WEEKDAYS") and hour:
        return replace(hour, sure=False)
    return hour
