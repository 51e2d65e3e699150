"""Extracts days and times: the tagger gives the words their roles, and the date grammar parses them."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from msgspec.structs import replace

from deskbell.understanding.commands import Command, SetWhen, Unknown
from deskbell.understanding.context import DateRange, ReaderContext, When
from deskbell.understanding.dates.arithmetic import next_weekday
from deskbell.understanding.dates.parser import ParsedWhen, parse_when
from deskbell.understanding.dates.tokens import resembles_time_word
from deskbell.understanding.reading import SURE, MessageReading, Role, Span
from deskbell.understanding.vocabulary import normalized_words

WANTED_ROLES: tuple[Role, ...] = ("when", "notwhen", "after", "before")
MAX_BARE_TIME_WORDS = 4


def parse_time_spans(
    reading: MessageReading, spans: Sequence[Span], context: ReaderContext
) -> ParsedWhen | None:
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
    return parse_when(text, context, tagged)


def parse_wanted_time(reading: MessageReading, context: ReaderContext) -> ParsedWhen | None:
    """The grammar also reads the words between the tagged ones, and any that nothing has claimed."""
    tagged = reading.find_stated(*WANTED_ROLES)
    if (
        not tagged
        and not reading.has("cancel", "move", "my_booking", "keep")
        and context.expecting != "cancelling"
    ):
        tagged = reading.find_stated("oldwhen")  # With no booking to change, it can only be the wanted time.
    is_all_that = all(each.role == "otherwhen" for each in reading.spans) and not any(
        map(reading.has, reading.acts)
    )
    if not tagged and context.expecting == "slots" and is_all_that:
        tagged = reading.find("otherwhen")  # Asked for a time, they have given nothing else.
    if reading.read_by == "model":
        return parse_time_spans(reading, tagged, context)
    text = list(reading.text_without([each for each in reading.spans if each not in tagged], "_"))
    for span in tagged:
        text[span.start : span.end] = reading.quote(span)
    for one, other in pairwise(tagged):
        if (one.role, other.role) == ("notwhen", "when") and text[one.end] == ",":
            text[one.end] = "."  # "Not Thursday, Friday" is no list.
    found = parse_when("".join(text), context, tagged)
    # Alone in a longer message, "second" or "May" is likely to be a word that the tagger rightly passed over.
    is_a_guess = (
        found and not tagged and len(reading.text.split()) > MAX_BARE_TIME_WORDS and not found.is_plain
    )
    # "No preference" is about the time only where a time was asked for.
    is_about_another_thing = found and not tagged and found.when == When() and found.sure
    is_a_reason = not tagged and reading.score("drop") >= SURE  # "Not this month, so I'll leave it."
    if is_a_guess or is_a_reason or (is_about_another_thing and context.expecting != "slots"):
        return None
    return found


def extract_times(reading: MessageReading, context: ReaderContext) -> Iterator[Command]:
    if not (found := parse_wanted_time(reading, context)):
        return
    if found.no_such_day and reading.read_by == "local":
        yield Unknown("day", words=reading.text[slice(*found.no_such_day)].removeprefix("on ").strip())
        return
    sure = found.sure and not any(map(resembles_time_word, _unparsed_time_words(reading, found)))
    # Someone in a hurry agrees to any summary, so a time that may be misread leads to none.
    when = replace(found.when, doubtful=not sure and bool(found.when.times or found.when.dates))
    points = "one" in normalized_words(reading.text)[-3:] and bool(context.offered)
    yield SetWhen(when, points, confidence=1.0 if sure else 0.5)


def _unparsed_time_words(reading: MessageReading, found: ParsedWhen) -> list[str]:
    """Those tagged as a day or time and the word before, less any that the grammar is known to have read."""
    read = [Span("when", *span) for span in found.spans] if reading.read_by == "local" else []
    rest = reading.text_without(read)
    spans = reading.find_stated(*WANTED_ROLES)
    untagged = reading.text_without([*read, *reading.spans], "_")
    leading = (re.search(r"[^\W_]* ?$", untagged[max(span.start - 20, 0) : span.start]) for span in spans)
    texts = [
        *(span.meaning or rest[span.start : span.end] for span in spans),
        *(each[0] for each in leading if each),
    ]
    return normalized_words(" ".join(texts))


def parse_question_dates(reading: MessageReading, context: ReaderContext, today: date) -> DateRange | None:
    """Saturdays in general are answered for the next one."""
    found = parse_time_spans(reading, reading.find_in_questions("when", "otherwhen"), context)
    when = found.when if found else When()
    days = [day for both in when.dates for day in both] or [next_weekday(day, today) for day in when.weekdays]
    return (min(days), max(days)) if days else None
