"""Rules for what is counted from now, from another day, or from the times on screen."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from deskbell.understanding.when.calendar import DAY, WEEK, add, on_screen, week_of
from deskbell.understanding.when.grammar import Result, Spot, Stage
from deskbell.understanding.when.meanings import (
    HOUR,
    IMPOSSIBLE,
    MIDNIGHT,
    Days,
    Evidence,
    Length,
    Times,
    Wish,
    Word,
    at,
    during,
    on,
)
from deskbell.understanding.when.words import word_set

STAGE = Stage()

UNIT = "length:day|week|month"
MOVING = word_set(". , - suggest correction INTO do it come no yes ok but or about on for try anything")
"""After one of these, "an hour before" moves the visit."""
BACKWARDS = ("earlier", "before", "ago", "forward", "previous", "up")


def _minute(moment: datetime) -> int:
    return moment.hour * HOUR + moment.minute


def _counted_from(spot: Spot) -> tuple[datetime, ...]:
    """What is on screen, or else the booking that would be moved."""
    return on_screen(spot.context) or tuple(filter(None, [spot.context.booked]))


def _moved(start: datetime, length: Length, sign: int = 1) -> Result:
    if length.unit == "minute":
        moment = start + sign * timedelta(minutes=length.count)
        return on(moment.date()), at(_minute(moment))
    day = add(start.date(), length, sign)
    if length.rough:
        margin = DAY if length.unit == "day" else WEEK
        return during(day - margin, day + margin)
    return Days(((day, day),), week=None if length.unit == "day" else week_of(day))


@STAGE.rule("in around|about? LENGTH '? time|from_now?", "LENGTH from_now", "after LENGTH", "LENGTH way:ago")
def from_now(spot: Spot, length: Length, way: str = "") -> Result:
    if spot.after in ("from", "after", "ago", "earlier"):
        return None
    return _moved(spot.context.now, length, -1 if way else 1)


@STAGE.rule("in least:NUM or|to|- LENGTH time?")
def from_now_roughly(spot: Spot, least: int, length: Length) -> Result:
    if length.unit == "minute" or least > length.count:
        return None
    return during(add(spot.today, replace(length, count=least)), add(spot.today, length))


@STAGE.rule(
    "in|within|over|during|for? the? next|coming|following LENGTH",
    "within:within LENGTH",
    "in|within|over|during the next|coming length:UNIT",
    "within:within the length:UNIT|week|month",
    "in|within|over|during? the? NUM next|coming length:UNIT|day|week|month",
)
def coming_stretch(spot: Spot, length: Length, num: int = 1, within: str = "") -> Result:
    length, now = replace(length, count=length.count * num), spot.context.now
    if length.unit != "minute":
        return during(spot.today if within else spot.today + DAY, add(spot.today, length))
    end = now + timedelta(minutes=length.count)
    if end.date() > spot.today:
        return during(spot.today, end.date())
    return on(spot.today), Times(((_minute(now), _minute(end)),), "HOURS")


@STAGE.rule(
    "in? LENGTH way:from|after|before base:DAYS|WEEKDAYS",
    f"the? {UNIT} way:after|before|from base:DAYS|WEEKDAYS",
    "LENGTH on? base:DAYS|WEEKDAYS",
    "base:DAYS|WEEKDAYS length:week",
)
def from_day(spot: Spot, length: Length, base: Days, way: str = "") -> Result:
    """ "The day after tomorrow", "a week on Friday", "Friday week"."""
    if length.unit == "minute" or not base.ranges or spot.before in ("for", "any", "WISH"):
        return None
    if not way and (length.unit != "week" or base.first != base.last):
        return None
    start, sign = (base.first, -1) if way == "before" else (base.last, 1)
    return on(add(start, length, sign), sure=base.sure)


@STAGE.rule(
    "LENGTH way:later|earlier|after|before",
    "way:back|forward|later|earlier|up by? LENGTH",
    f"the {UNIT} way:after|before that?",
    f"the way:next|following|previous {UNIT}",
    "way:next|following length:day",
)
def from_screen(spot: Spot, length: Length, way: str) -> Result:
    if spot.after in ("CLOCK", "NUM", "PART", "the", "my") and way in ("after", "before"):
        return None
    if way == "before" and spot.before not in MOVING:
        return Word("OTHER")  # "Call me an hour before".
    sign, shown = -1 if way in BACKWARDS else 1, _counted_from(spot)
    if not shown:
        return _moved(spot.context.now, length) if way in ("later", "next", "following") else None
    if length.unit == "minute" and len(shown) > 1:
        return Wish(shift="earlier" if sign < 0 else "later")
    start = min(shown) if sign < 0 else max(shown)
    if length.unit == "week" and not spot.context.proposed:
        return during(*week_of(add(start.date(), length, sign)))
    return _moved(start, length, sign)


@STAGE.rule("the? same time ,|but? DAYS?")
def same_time(spot: Spot, days: Days | None = None) -> Result:
    shown = _counted_from(spot)
    if len(shown) != 1:
        return (IMPOSSIBLE, days) if days else None
    time = at(_minute(shown[0]))
    if days and days.ranges == (week_of(spot.today + WEEK),):
        return on(shown[0].date() + WEEK), time
    return (days, time) if days else time


@STAGE.rule("the? which:same|that unit:day|date|week")
def same_day(spot: Spot, which: str, unit: Length | str) -> Result:
    days = {start.date() for start in _counted_from(spot)}
    if len(days) != 1:
        return None
    return during(*week_of(min(days))) if unit == Length(1, "week") else on(min(days))


@STAGE.rule("way:earlier|later|too_early|too_late on?")
def shift(spot: Spot, way: str) -> Result:
    if spot.before in ("CLOCK", "NUM") and way.startswith("too"):
        return None
    evidence = Evidence.CUED if on_screen(spot.context) else Evidence.BARE
    return Wish(
        shift="earlier" if way in ("earlier", "too_late") else "later",
        evidence=evidence,
        from_refusal=way.startswith("too"),
    )


@STAGE.rule("edge:early|late")
def early_or_late(spot: Spot, edge: str) -> Result:
    return Times(
        ((6 * HOUR, 10 * HOUR) if edge == "early" else (16 * HOUR, MIDNIGHT),), "PART", Evidence.BARE
    )
