"""Rules for what is counted from now, from another day or from the times on screen."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from deskbell.understanding.dates import arithmetic
from deskbell.understanding.dates.arithmetic import DAY, WEEK, add_duration, minute_of_day, week_of
from deskbell.understanding.dates.grammar import GrammarStage, RuleMatch, RuleResult
from deskbell.understanding.dates.meanings import (
    HOUR,
    IMPOSSIBLE,
    MIDNIGHT,
    DaysMeaning,
    Duration,
    Evidence,
    TimePreference,
    TimesMeaning,
    WordMeaning,
    at_times,
    during,
    on_day,
)
from deskbell.understanding.vocabulary import word_set

RELATIVE_RULES = GrammarStage()

UNIT = "length:day|week|month"
MOVE_CUES = word_set(". , - suggest correction INTO do it come no yes ok but or about on for try anything")
"""After one of these, "an hour before" moves the visit."""
BACKWARDS = ("earlier", "before", "ago", "forward", "previous", "up")


def _offset_start(start: datetime, length: Duration, sign: int = 1) -> RuleResult:
    if length.unit == "minute":
        moment = start + sign * timedelta(minutes=length.count)
        return on_day(moment.date()), at_times(minute_of_day(moment))
    day = add_duration(start.date(), length, sign)
    if length.rough:
        margin = DAY if length.unit == "day" else WEEK
        return during(day - margin, day + margin)
    return DaysMeaning(((day, day),), week=None if length.unit == "day" else week_of(day))


@RELATIVE_RULES.rule(
    "in around|about? LENGTH '? time|from_now?", "LENGTH from_now", "after LENGTH", "LENGTH way:ago"
)
def from_now(match: RuleMatch, length: Duration, way: str = "") -> RuleResult:
    if match.after in ("from", "after", "ago", "earlier"):
        return None
    return _offset_start(match.context.now, length, -1 if way else 1)


@RELATIVE_RULES.rule("in least:NUM or|to|- LENGTH time?")
def from_now_roughly(match: RuleMatch, least: int, length: Duration) -> RuleResult:
    if length.unit == "minute" or least > length.count:
        return None
    return during(add_duration(match.today, replace(length, count=least)), add_duration(match.today, length))


@RELATIVE_RULES.rule(
    "in|within|over|during|for? the? next|coming|following LENGTH",
    "within:within LENGTH",
    "in|within|over|during the next|coming length:UNIT",
    "within:within the length:UNIT|week|month",
    "in|within|over|during? the? NUM next|coming length:UNIT|day|week|month",
)
def coming_period(match: RuleMatch, length: Duration, num: int = 1, within: str = "") -> RuleResult:
    length = replace(length, count=length.count * num)
    now = match.context.now
    if length.unit != "minute":
        return during(match.today if within else match.today + DAY, add_duration(match.today, length))
    end = now + timedelta(minutes=length.count)
    if end.date() > match.today:
        return during(match.today, end.date())
    return on_day(match.today), TimesMeaning(((minute_of_day(now), minute_of_day(end)),), "HOURS")


@RELATIVE_RULES.rule(
    "in? LENGTH way:from|after|before base:DAYS|WEEKDAYS",
    f"the? {UNIT} way:after|before|from base:DAYS|WEEKDAYS",
    "LENGTH on? base:DAYS|WEEKDAYS",
    "base:DAYS|WEEKDAYS length:week",
)
def offset_from_day(match: RuleMatch, length: Duration, base: DaysMeaning, way: str = "") -> RuleResult:
    """Counts from another day: "the day after tomorrow", "a week on Friday", "Friday week"."""
    if length.unit == "minute" or not base.ranges or match.before in ("for", "any", "WISH"):
        return None
    if not way and (length.unit != "week" or base.first != base.last):
        return None
    start, sign = (base.first, -1) if way == "before" else (base.last, 1)
    return on_day(add_duration(start, length, sign), sure=base.sure)


@RELATIVE_RULES.rule(
    "LENGTH way:later|earlier|after|before",
    "way:back|forward|later|earlier|up by? LENGTH",
    f"the {UNIT} way:after|before that?",
    f"the way:next|following|previous {UNIT}",
    "way:next|following length:day",
)
def offset_from_screen(match: RuleMatch, length: Duration, way: str) -> RuleResult:
    if match.after in ("CLOCK", "NUM", "PART", "the", "my") and way in ("after", "before"):
        return None
    if way == "before" and match.before not in MOVE_CUES:
        return WordMeaning("OTHER")  # "Call me an hour before".
    sign = -1 if way in BACKWARDS else 1
    shown = arithmetic.reference_starts(match.context)
    if not shown:
        return _offset_start(match.context.now, length) if way in ("later", "next", "following") else None
    if length.unit == "minute" and len(shown) > 1:
        return TimePreference(shift="earlier" if sign < 0 else "later")
    start = min(shown) if sign < 0 else max(shown)
    if length.unit == "week" and not match.context.proposed:
        return during(*week_of(add_duration(start.date(), length, sign)))
    return _offset_start(start, length, sign)


@RELATIVE_RULES.rule("the? same time ,|but? DAYS?")
def same_time(match: RuleMatch, days: DaysMeaning | None = None) -> RuleResult:
    shown = arithmetic.reference_starts(match.context)
    if len(shown) != 1:
        return (IMPOSSIBLE, days) if days else None
    time = at_times(minute_of_day(shown[0]))
    if days and days.ranges == (week_of(match.today + WEEK),):
        return on_day(shown[0].date() + WEEK), time
    return (days, time) if days else time


@RELATIVE_RULES.rule("the? which:same|that unit:day|date|week")
def same_day(match: RuleMatch, which: str, unit: Duration | str) -> RuleResult:
    days = {start.date() for start in arithmetic.reference_starts(match.context)}
    if len(days) != 1:
        return None
    return during(*week_of(min(days))) if unit == Duration(1, "week") else on_day(min(days))


@RELATIVE_RULES.rule("way:earlier|later|too_early|too_late on?")
def earlier_or_later(match: RuleMatch, way: str) -> RuleResult:
    if match.before in ("CLOCK", "NUM") and way.startswith("too"):
        return None
    evidence = Evidence.CUED if arithmetic.starts_on_screen(match.context) else Evidence.BARE
    return TimePreference(
        shift="earlier" if way in ("earlier", "too_late") else "later",
        evidence=evidence,
        from_refusal=way.startswith("too"),
    )


@RELATIVE_RULES.rule("edge:early|late")
def early_or_late(match: RuleMatch, edge: str) -> RuleResult:
    hours = (6 * HOUR, 10 * HOUR) if edge == "early" else (16 * HOUR, MIDNIGHT)
    return TimesMeaning((hours,), "PART", Evidence.BARE)
