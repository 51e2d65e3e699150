"""The days and times of a message. The reader gives the words their roles, and the grammar works them out."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from msgspec.structs import replace

from deskbell.understanding.commands import Command, SetWhen, Unknown
from deskbell.understanding.context import Context, DateRange, When
from deskbell.understanding.matcher import words_in
from deskbell.understanding.reading import SURE, Reading, Role, Span
from deskbell.understanding.when import Found, find_when, resembles_a_time, upcoming

WANTED_ROLES: tuple[Role, ...] = ("when", "notwhen", "after", "before")
WORDS_OF_A_BARE_TIME = 4


def when_in(reading: Reading, spans: Sequence[Span], context: Context) -> Found | None:
    """From these spans alone."""
    lead = {"notwhen": "not ", "after": "after ", "before": "before "}
    text, tagged = "", list[Span]()
    for span in spans:
        text += (
            f" or {lead.get(span.role, '')}"
            if tagged and span.role == tagged[-1].role
            else f", {lead.get(span.role, '')}"
        )
        words = span.meaning or reading.quote(span)
        tagged.append(Span(span.role, len(text), len(text) + len(words)))
        text += words
    return find_when(text, context, tagged)


def wanted_when(reading: Reading, context: Context) -> Found | None:
    """The grammar also reads the words between the tagged ones, and any that nothing has claimed."""
    tagged = reading.stated(*WANTED_ROLES)
    if (
        not tagged
        and not reading.has("cancel", "move", "my_booking", "keep")
        and context.expecting != "cancelling"
    ):
        tagged = reading.stated("oldwhen")  # With no booking to change, it can only be the wanted time.
    is_all_that = all(each.role == "otherwhen" for each in reading.spans) and not any(
        map(reading.has, reading.acts)
    )
    if not tagged and context.expecting == "slots" and is_all_that:
        tagged = reading.find("otherwhen")  # Asked for a time, they have given nothing else.
    if reading.read_by == "model":
        return when_in(reading, tagged, context)
    text = list(reading.without([each for each in reading.spans if each not in tagged], "_"))
    for span in tagged:
        text[span.start : span.end] = reading.quote(span)
    for one, other in pairwise(tagged):
        if (one.role, other.role) == ("notwhen", "when") and text[one.end] == ",":
            text[one.end] = "."  # "Not Thursday, Friday" is no list.
    found = find_when("".join(text), context, tagged)
    # Alone in a longer message, "second" or "May" is likely to be a word that the tagger rightly passed over.
    is_a_guess = (
        found and not tagged and len(reading.text.split()) > WORDS_OF_A_BARE_TIME and not found.is_plain
    )
    # "No preference" is about the time only where a time was asked for.
    is_about_another_thing = found and not tagged and found.when == When() and found.sure
    is_a_reason = not tagged and reading.score("drop") >= SURE  # "Not this month, so I'll leave it."
    if is_a_guess or is_a_reason or (is_about_another_thing and context.expecting != "slots"):
        return None
    return found


def time_commands(reading: Reading, context: Context) -> Iterator[Command]:
    if not (found := wanted_when(reading, context)):
        return
    if found.no_such_day and reading.read_by == "local":
        yield Unknown("day", words=reading.text[slice(*found.no_such_day)].removeprefix("on ").strip())
        return
    sure = found.sure and not any(map(resembles_a_time, _words_left_over(reading, found)))
    # Someone in a hurry agrees to any summary, so a time that may be misread leads to none.
    when = replace(found.when, doubtful=not sure and bool(found.when.times or found.when.dates))
    points = "one" in words_in(reading.text)[-3:] and bool(context.offered)
    yield SetWhen(when, points, confidence=1.0 if sure else 0.5)


def _words_left_over(reading: Reading, found: Found) -> list[str]:
    """Those tagged as a day or time and the word before, less any that the grammar is known to have read."""
    read = [Span("when", *span) for span in found.spans] if reading.read_by == "local" else []
    rest = reading.without(read)
    spans = reading.stated(*WANTED_ROLES)
    untagged = reading.without([*read, *reading.spans], "_")
    leading = (re.search(r"[^\W_]* ?$", untagged[max(span.start - 20, 0) : span.start]) for span in spans)
    texts = [
        *(span.meaning or rest[span.start : span.end] for span in spans),
        *(each[0] for each in leading if each),
    ]
    return words_in(" ".join(texts))


def days_asked_about(reading: Reading, context: Context, today: date) -> DateRange | None:
    """Saturdays in general are answered for the next one."""
    found = when_in(reading, reading.asked_about("when", "otherwhen"), context)
    when = found.when if found else When()
    days = [day for both in when.dates for day in both] or [upcoming(day, today) for day in when.weekdays]
    return (min(days), max(days)) if days else None
