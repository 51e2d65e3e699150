"""Extracts days and times: the tagger gives the words their roles, and the date grammar parses them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from deskbell.understanding.commands import Command, SetWhen, Unknown
from deskbell.understanding.context import DateRange, ReaderContext, When
from deskbell.understanding.dates.arithmetic import next_weekday
from deskbell.understanding.dates.parser import ParsedWhen, parse_when
from deskbell.understanding.dates.tokens import resembles_time_word
from deskbell.understanding.reading import SURE, Act, MessageReading, Role, Span
from deskbell.understanding.vocabulary import normalized_words

WANTED_ROLES: tuple[Role, ...] = ("when", "notwhen", "after", "before")
MAX_BARE_TIME_WORDS = 4

_EXISTING_BOOKING_ACTS: tuple[Act, ...] = ("cancel", "move", "my_booking", "keep")


def parse_time_spans(
    reading: MessageReading, spans: Sequence[Span], context: ReaderContext
) -> ParsedWhen | None:
    """Parses the days and times in these spans, ignoring the rest of the message."""
    lead = {"notwhen": "not ", "after": "after ", "before": "before "}
    text = ""
    tagged = list[Span]()
    for span in spans:
        text += " or " if tagged and span.role == tagged[-1].role else ", "
        text += lead.get(span.role, "")
        words = span.meaning or reading.quote(span)
        tagged.append(Span(span.role, len(text), len(text) + len(words)))
        text += words
    return parse_when(text, context, tagged)


def parse_wanted_time(reading: MessageReading, context: ReaderContext) -> ParsedWhen | None:
    """Parses the time that the visitor wants, from the tagged words and any that have no other role."""
    tagged = reading.find_stated(*WANTED_ROLES)
    is_about_a_booking = context.expecting == "cancelling" or reading.has(*_EXISTING_BOOKING_ACTS)
    if not tagged and not is_about_a_booking:
        tagged = reading.find_stated("oldwhen")  # With no booking to change, it can only be the wanted time.
    is_all_that = all(each.role == "otherwhen" for each in reading.spans) and not reading.has_any_act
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
    if tagged or not found:
        return found
    # Alone in a longer message, "second" or "May" is likely to be a word that the tagger rightly passed over.
    is_a_guess = len(reading.text.split()) > MAX_BARE_TIME_WORDS and not found.is_plain
    # "No preference" is about the time only where a time was asked for.
    is_about_another_thing = found.when == When() and found.sure and context.expecting != "slots"
    is_a_reason = reading.score("drop") >= SURE  # "Not this month, so I'll leave it."
    return None if is_a_guess or is_a_reason or is_about_another_thing else found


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
    """The words tagged as a day or time, and the word before each span, that the grammar did not read."""
    read = [Span("when", *span) for span in found.spans] if reading.read_by == "local" else []
    rest = reading.text_without(read)
    spans = reading.find_stated(*WANTED_ROLES)
    untagged = reading.text_without([*read, *reading.spans], "_")
    leading = (re.search(r"[^\W_]* ?$", untagged[max(span.start - 20, 0) : span.start]) for span in spans)
    texts = [span.meaning or rest[span.start : span.end] for span in spans]
    texts += [each[0] for each in leading if each]
    return normalized_words(" ".join(texts))


def parse_question_dates(reading: MessageReading, context: ReaderContext) -> DateRange | None:
    """The days that a question asks about. For Saturdays in general, it is the next one."""
    found = parse_time_spans(reading, reading.find_in_questions("when", "otherwhen"), context)
    when = found.when if found else When()
    today = context.now.date()
    days = [day for both in when.dates for day in both] or [next_weekday(day, today) for day in when.weekdays]
    return (min(days), max(days)) if days else None
