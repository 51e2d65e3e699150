"""Finds a week's opening hours in text, as websites write them in English, Spanish, French and German."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from babel.dates import get_day_names
from msgspec import Struct

from deskbell.tenants.hours import MINUTES_PER_DAY, OpeningPeriod, WeeklyHours

MAX_PERIODS_PER_DAY = 4
MAX_GAP_LINES = 2
NOON = MINUTES_PER_DAY // 2

_TO = r"[-‐‑–—]|(?:to|till?|until|through|thru|bis|au|à|a|hasta)(?: las?)?\b"
_CLOCK = r"(\d\d?)(?:(?:[:.]| ?h ?)(\d\d))? ?(?:([ap])\.? ?m\b\.?|uhr\b|h\b)?"
_TOKEN = re.compile(
    rf"(?P<period>(?<![\d/£$€:]){_CLOCK} ?(?:{_TO}) ?{_CLOCK}(?![\d/]))|(?P<to>{_TO})|[^\W_]+"
)
_DAY_GROUPS = {"weekdays": "01234", "weekends": "56", "weekend": "56", "daily": "0123456"}
_SYNONYMS = {
    r"\b(every ?day|(7|seven) days a week|täglich|tous les jours|todos los días)\b": "daily",
    r"\b(12 ?)?(noon|midday)\b": "12pm",
    r"\bmidnight\b": "12am",
    r"\b(geschlossen|ruhetag|fermée?s?|cerrados?)\b": "closed",
}
_FILLER_WORDS = {"and", "und", "et", "y", "from", "von", "de", "du", "on", "le", "los", "open", "uhr"}
_HEADING = re.compile(r"\bopen|\bhours|öffnungs|geöffnet|sprechzeit|horaire|ouvert|horario|abierto")


class _Days(Struct):
    days: list[int]


_Run = _Days | list[OpeningPeriod]
"""Days, or their hours. No hours means closed."""


class _Listing(Struct):
    """The hours that neighbouring lines give."""

    is_headed: bool
    days: dict[int, list[OpeningPeriod]] = {}

    def score(self) -> tuple[bool, int]:
        return self.is_headed, len(self.days)

    def is_plausible(self) -> bool:
        """A timetable of classes has days and times too, but short ones."""
        minutes = [closes - opens for periods in self.days.values() for opens, closes in periods]
        is_long = bool(minutes) and sum(minutes) / len(minutes) > 120
        return is_long and len(self.days) >= (2 if self.is_headed else 4)


def find_opening_hours(lines: Iterable[str]) -> WeeklyHours | None:
    """Returns the fullest listing, preferring one that is called opening hours. Days left out are closed."""
    listings = filter(_Listing.is_plausible, _read_listings(lines))
    return _to_week(best) if (best := max(listings, key=_Listing.score, default=None)) else None


def parse_opening_hours(lines: Iterable[str]) -> WeeklyHours | None:
    """For lines that are known to be one week's hours."""
    listing = _Listing(True)
    for line in lines:
        for days, periods in _pair_runs(_read_runs(_normalize(line.title()))):
            for day in days:
                listing.days.setdefault(day, []).extend(periods)
    return _to_week(listing) if any(listing.days.values()) else None


def _to_week(listing: _Listing) -> WeeklyHours:
    days = (sorted(set(listing.days.get(day, ())))[:MAX_PERIODS_PER_DAY] for day in range(7))
    return WeeklyHours(tuple(map(tuple, days)))


def _normalize(line: str) -> str:
    line = re.sub(r"\b(we|do|so|di|mi|sa|su|tu)\b", "word", line).lower()  # Days only with a capital.
    for pattern, word in _SYNONYMS.items():
        line = re.sub(pattern, word, line)
    return line


def _read_listings(lines: Iterable[str]) -> Iterator[_Listing]:
    listing = _Listing(False)
    previous: list[_Run] = []
    gap, last_heading = 0, -MAX_GAP_LINES - 2
    for number, line in enumerate(map(_normalize, lines)):
        if _HEADING.search(line):
            last_heading = number
        previous = runs = _continue_runs(previous, line)
        pairs = list(_pair_runs(runs))
        gap = 0 if runs else gap + 1
        is_repeat = any(
            _overlaps(periods, listing.days.get(day, [])) for days, periods in pairs for day in days
        )
        # Hours given again are another branch's, or another season's.
        is_another = is_repeat and any(len(days) > 1 or len(listing.days) == 7 for days, _ in pairs)
        if listing.days and (gap > MAX_GAP_LINES or is_another):
            yield listing
            listing = _Listing(False)
        if not listing.days:
            listing.is_headed = number - last_heading <= MAX_GAP_LINES + 1
        for days, periods in pairs:
            for day in days:  # "Thursday 9-8" after "Monday to Friday 9-5" is an exception.
                known = listing.days.get(day, [])
                listing.days[day] = periods if not periods or _overlaps(periods, known) else known + periods
    yield listing


def _continue_runs(previous: list[_Run], line: str) -> list[_Run]:
    """Hours on a line with no days are for the days of the line before, unless they are a remark."""
    runs = _read_runs(line)
    days = [run for run in previous if isinstance(run, _Days)]
    if not runs or not days or any(isinstance(run, _Days) for run in runs):
        return runs
    is_remark = len(previous) > 1 and any(kind != "period" for kind, _ in _read_tokens(line))
    return [] if is_remark else [days[-1], runs[0]]


def _overlaps(first: list[OpeningPeriod], second: list[OpeningPeriod]) -> bool:
    return any(one[0] < other[1] and other[0] < one[1] for one in first for other in second)


def _pair_runs(runs: list[_Run]) -> Iterator[tuple[list[int], list[OpeningPeriod]]]:
    """Gives hours to the days before them, or else to those after: "9-5 on weekdays, closed Sunday"."""
    days: list[int] = []
    periods = None
    for run in runs:
        if not isinstance(run, _Days):
            if days:
                yield days, run
            days, periods = [], None if days else run
        elif periods is None:
            days = run.days
        else:
            yield run.days, periods
            periods = None


def _read_runs(line: str) -> list[_Run]:
    runs: list[_Run] = []
    for kind, group in groupby(_read_tokens(line), lambda token: token[0]):
        found = [match for _, match in group]
        if kind == "day" and (days := _expand_days(found)):
            runs.append(_Days(days))
        elif kind == "period" and (periods := list(filter(None, map(_parse_period, found)))):
            runs.append(periods)
        elif kind == "closed":
            runs.append([])
    return runs


def _read_tokens(line: str) -> Iterator[tuple[str, re.Match[str]]]:
    names = _day_names()
    found = [each for each in _TOKEN.finditer(line) if each[0] not in _FILLER_WORDS]
    for token, following in zip(found, [*found[1:], None], strict=False):
        is_prose = following and not (
            following.lastgroup or following[0] in names or following[0] == "closed"
        )
        if token["period"]:
            yield "period", token
        elif token["to"]:
            if following and following[0] in names:
                yield "day", token
        elif token[0] in names and not (len(token[0]) <= 3 and is_prose):  # "We are", "sun beds"
            yield "day", token
        else:
            yield "closed" if token[0] == "closed" else "other", token


def _expand_days(tokens: list[re.Match[str]]) -> list[int]:
    days: list[int] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        named = _day_names().get(token[0], [])
        if days and named and before and before["to"]:
            days += [(days[-1] + step + 1) % 7 for step in range((named[0] - days[-1]) % 7)]
        else:
            days += named
    return list(dict.fromkeys(days))


@cache
def _day_names() -> dict[str, list[int]]:
    names = {"tues": [1], "weds": [2], "thur": [3], "thurs": [3], "miercoles": [2], "sabado": [5]}
    for language in ("es", "fr", "de", "en"):
        short = get_day_names("short" if language == "en" else "abbreviated", locale=language)
        abbreviated = get_day_names("abbreviated", locale=language)
        for day, name in get_day_names("wide", locale=language).items():
            for each in (name, f"{name}s", abbreviated[day], short[day]):
                names[each.lower().rstrip(".")] = [day]
    return names | {name: [int(day) for day in days] for name, days in _DAY_GROUPS.items()}


def _parse_period(found: re.Match[str]) -> OpeningPeriod | None:
    """With no am or pm, takes the reading that fits a working day: "9-5", "2-6"."""
    first, second = found.group(2, 3, 4), found.group(5, 6, 7)
    opens, closes = _parse_clock(*first), _parse_clock(*second)
    if opens is None or closes is None or opens == MINUTES_PER_DAY:
        return None
    if not second[2] and not second[0].startswith("0") and closes <= opens < closes + NOON:
        closes += NOON
    if not first[2] and not first[0].startswith("0") and opens < NOON:
        if second[2] == "p" and opens + NOON < closes and opens < 6 * 60:
            opens += NOON
        elif not second[2] and opens < 6 * 60 and closes < NOON:
            opens, closes = opens + NOON, closes + NOON
    if closes == MINUTES_PER_DAY - 1:
        closes += 1
    return None if opens == closes else (opens, closes + MINUTES_PER_DAY * (closes < opens))


def _parse_clock(hour: str, minute: str | None, half: str | None) -> int | None:
    hours = int(hour) % 12 + 12 * (half == "p") if half and int(hour) <= 12 else int(hour)
    minutes = hours * 60 + int(minute or 0)
    return minutes if int(minute or 0) < 60 and minutes <= MINUTES_PER_DAY else None
