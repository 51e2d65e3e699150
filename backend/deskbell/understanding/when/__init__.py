"""Days and times in ordinary English.

A message is cut into tokens. Each stage of the grammar then joins neighbours into something larger, in one
pass: "half", "past", "3" into a time; "after" and that time into a range. What is left are mentions of days
and times, which are weighed against the words around them and combined into one `When`.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from deskbell.understanding.context import Context
from deskbell.understanding.reading import Span
from deskbell.understanding.when import days, phrases, ranges, relative, times
from deskbell.understanding.when.calendar import upcoming
from deskbell.understanding.when.mentions import find_mentions, mark_moves
from deskbell.understanding.when.resolving import Found, resolve
from deskbell.understanding.when.tokens import names_a_day, resembles_a_time, tokenize
from deskbell.understanding.when.zones import converted, zones_named

__all__ = ["Found", "find_when", "names_a_day", "resembles_a_time", "upcoming"]

STAGES = (
    phrases.STAGE,
    times.CLOCKS,
    days.DATES,
    times.PARTS,
    days.WEEKS,
    days.NARROWED,
    relative.STAGE,
    ranges.STAGE,
)


def find_when(text: str, context: Context, tagged: Sequence[Span] = ()) -> Found | None:
    """The days and times that the message asks for or rules out, or None if it names none.

    `tagged` are the words that a reader takes for days and times, with their roles.
    """
    zones, characters = list(zones_named(text, context)), list(text)
    for start, end in (zone.span for zone in zones):
        characters[start:end] = " " * (end - start)
    found = _read("".join(characters), context, tagged)
    if not (found and zones and (found.when.times or found.when.not_times)):
        return found
    when = converted(found.when, zones, context)
    spans = tuple(sorted((*found.spans, *(zone.span for zone in zones))))
    return replace(found, when=when or found.when, spans=spans, sure=found.sure and when is not None)


def _read(text: str, context: Context, tagged: Sequence[Span]) -> Found | None:
    tokens = tokenize(text)
    mark_moves(tokens)
    for stage in STAGES:
        tokens = stage.apply(tokens, text, context)
    return resolve(find_mentions(tokens, context, tagged), context)
