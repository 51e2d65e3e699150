"""Rules for ranges, with two ends or one."""

from datetime import date

from msgspec.structs import replace

from deskbell.understanding.dates.arithmetic import DAY, OPEN_END, WEEK, add_duration, add_months
from deskbell.understanding.dates.grammar import GrammarStage, RuleMatch, RuleResult
from deskbell.understanding.dates.meanings import (
    HOUR,
    IMPOSSIBLE,
    MIDNIGHT,
    NOON,
    DaysMeaning,
    Duration,
    Evidence,
    TimePreference,
    TimesMeaning,
    WordMeaning,
    during,
)
from deskbell.understanding.dates.time_rules import to_clock_time

RANGE_RULES = GrammarStage()

TIME = "CLOCK|NUM"
DAYS = "DAYS|WEEKDAYS"
LOWER_BOUND_WORDS = ("after", "from", "starting", "onwards", "past")


@RANGE_RULES.rule(
    f"cue:from|between|starting? start:{TIME} DAYS? to|until|- end:{TIME}",
    f"cue:between start:{TIME} DAYS? and end:{TIME}",
)
def time_range(
    match: RuleMatch,
    start: TimesMeaning | int,
    end: TimesMeaning | int,
    cue: str = "",
    days: DaysMeaning | None = None,
) -> RuleResult:
    one, other = to_clock_time(start), to_clock_time(end)
    if not one or not other:
        return None
    pairs = [(first, last or MIDNIGHT) for first, _ in one.readings for last, _ in other.readings]
    forwards = [(first, last) for first, last in pairs if first < last]
    readings = tuple((first, last) for first, last in forwards if last - first <= NOON) or tuple(forwards[:1])
    evidence = max(one.evidence, other.evidence, Evidence.CUED if cue else Evidence.BARE)
    if not readings:  # Past midnight.
        return TimesMeaning(((pairs[0][0], MIDNIGHT),), "HOURS", evidence, sure=False)
    hours = TimesMeaning(readings, "HOURS", evidence)
    return (days, hours) if days else hours


@RANGE_RULES.rule(f"one:{TIME} or|/ other:CLOCK")
def either_time(match: RuleMatch, one: TimesMeaning | int, other: TimesMeaning) -> RuleResult:
    """Puts the first of two times in the second's half of the day: "8 or 9pm"."""
    first = to_clock_time(one)
    if not first or len(first.readings) == 1 or len(other.readings) > 1:
        return None
    nearest = min(first.readings, key=lambda reading: abs(reading[0] - other.readings[0][0]))
    return TimesMeaning((nearest, *other.readings))


@RANGE_RULES.rule(
    "for LENGTH ,? from|starting start:CLOCK|DAYS|WEEKDAYS",
    "from|starting start:CLOCK|DAYS|WEEKDAYS for LENGTH",
)
def start_and_duration(match: RuleMatch, start: TimesMeaning | DaysMeaning, length: Duration) -> RuleResult:
    if isinstance(start, TimesMeaning) and length.unit == "minute":
        readings = tuple((first, min(first + length.count, MIDNIGHT)) for first, _ in start.readings)
        return TimesMeaning(readings, "HOURS")
    if isinstance(start, DaysMeaning) and start.ranges and length.unit != "minute" and length.count:
        return during(start.first, add_duration(start.first, length) - DAY)
    return None


@RANGE_RULES.rule(
    f"side:after|before|by|until|starting|past around|about? the? time:{TIME}|PART",
    f"side:from around|about? time:{TIME}",
    f"from? time:{TIME} side:onwards|at_latest",
    f"time:{TIME} ,|.? so|and? WISH|anything|sometime? side:after|before that|then",
)
def time_bound(match: RuleMatch, side: str, time: TimesMeaning | int) -> RuleResult:
    edge = to_clock_time(time)
    if not edge:
        return None
    if side in LOWER_BOUND_WORDS:
        # After lunch is from about when it is over.
        starts = [max(first, last - HOUR) if side == "after" else first for first, last in edge.readings]
        readings = tuple((start, MIDNIGHT) for start in starts)
    else:
        readings = tuple((0, first or MIDNIGHT) for first, _ in edge.readings)
    return TimesMeaning(readings, "BOUND", max(edge.evidence, Evidence.CUED))


@RANGE_RULES.rule(f"time:{TIME} is? the? WISH")
def earliest_time(match: RuleMatch, time: TimesMeaning | int, wish: TimePreference) -> RuleResult:
    return time_bound(match, "from", time) if match.words.lower().endswith("earliest") else None


@RANGE_RULES.rule(f"time:{TIME} is|was? a? bit|little|way|far? WISH")
def too_early_or_late(match: RuleMatch, time: TimesMeaning | int, wish: TimePreference) -> RuleResult:
    edge = to_clock_time(time)
    if not edge or not wish.shift or match.words.lower().endswith(("earlier", "later", "sooner")):
        return None
    minutes = [minute for minute, _ in edge.readings]
    later = wish.shift == "later"
    left = tuple((m + 1, MIDNIGHT) if later else (0, max(m - 1, 1)) for m in minutes)
    return TimesMeaning(left, "BOUND", from_refusal=True)


@RANGE_RULES.rule(f"from|between? start:{DAYS} to|until|- end:{DAYS}", f"between start:{DAYS} and end:{DAYS}")
def date_range(match: RuleMatch, start: DaysMeaning, end: DaysMeaning) -> RuleResult:
    if not start.ranges or not end.ranges:
        return None
    first, last = start.first, end.last
    if last < first and end.named:
        last += -((last - first) // WEEK) * WEEK
    elif last < first:
        # It has already begun, so its start was taken for the next one.
        earlier = (add_months(first, -months) for months in (1, 12))
        begun = next((day for day in earlier if day <= min(last, match.today)), None)
        if not begun:
            return IMPOSSIBLE
        first = begun
    return DaysMeaning(((first, last),), sure=start.sure and end.sure)


@RANGE_RULES.rule(f"between WISH and end:{DAYS}", f"from? WISH to|until end:{DAYS}")
def from_now_until(match: RuleMatch, wish: TimePreference, end: DaysMeaning) -> RuleResult:
    return during(match.today, end.last) if "now" in match.words.lower() and end.ranges else None


@RANGE_RULES.rule(
    f"side:after|before|by|until|starting|from|since the? days:{DAYS}",
    f"from? days:{DAYS} side:onwards|at_latest",
    f"on inclusive:onwards|at_latest days:{DAYS}",
)
def date_bound(match: RuleMatch, days: DaysMeaning, side: str = "", inclusive: str = "") -> RuleResult:
    side = side or inclusive
    if not days.ranges:
        return None
    if side == "since":
        return during(date.min, date.min)
    day_after = days.last + DAY
    split = day_after if side in ("after", "by", "at_latest") else days.first
    early, late = (match.today, split - DAY), (split, split + OPEN_END)
    evidence = max(days.evidence, Evidence.CUED)
    if side in LOWER_BOUND_WORDS:
        return DaysMeaning((late,), opposite=early, evidence=evidence, sure=days.sure)
    if side == "until":  # "Until Friday" and "not until Friday" both allow Friday.
        early = (match.today, days.last)
    return DaysMeaning((early,), opposite=late, evidence=evidence, sure=days.sure)


@RANGE_RULES.rule("NUM")
def bare_number(match: RuleMatch, num: int) -> RuleResult:
    if match.words.lower() == "one" and match.before not in ("at", "around", "for", ".", "or", "correction"):
        return WordMeaning("one")  # "I'd like one", "the early one".
    hour = to_clock_time(num)
    if num > 12 and match.before not in ("at", "around", "DAYS", "WEEKDAYS") and hour:
        return replace(hour, sure=False)
    return hour
