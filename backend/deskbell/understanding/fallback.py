"""Reads a message while the tagger's model is missing: only as the plain answer to what was just asked."""

import re

from deskbell.understanding.contact import with_contact
from deskbell.understanding.context import Context
from deskbell.understanding.labels import ACTS
from deskbell.understanding.matcher import words_in
from deskbell.understanding.reading import Reading, Span
from deskbell.understanding.vocabulary import PLAIN

_NAME = re.compile(
    r"[\s,;.]*(?:(?:hi|hello|hey)\b[\s,!.]*)?"
    r"(?:(?:(?:my )?name(?: is|['’]s|:)|i['’]?m|i am|it['’]?s|this is) +)?"
    r"(?P<name>[^\d,;:!?@\n]+?)[ .-]*(?:$|[,;!\n]| (?:and|my|e-?mail|phone|mobile|tel)\b)",
    re.IGNORECASE,
)
MAX_CHARACTERS_BEFORE_A_NAME_ENDS = 200


def read_without_model(text: str, context: Context) -> Reading:
    """It finds no acts, so a typed yes is never consent. The template's safety phrases need no model."""
    reading = Reading(text, dict.fromkeys(ACTS, 0.0), ())
    if context.expecting == "address":
        is_an_answer = "?" not in text and not _is_small_talk(text)
        return reading.with_spans([Span("addr", 0, len(text))] if is_an_answer else [])
    reading = with_contact(reading, context)
    if context.awaits != "name" or "?" in text:
        return reading
    found = _NAME.match(reading.without(list(reading.spans), ",")[:MAX_CHARACTERS_BEFORE_A_NAME_ENDS])
    if not found or _is_small_talk(found["name"]):
        return reading
    return reading.with_spans([Span("name", *found.span("name"))])


def _is_small_talk(text: str) -> bool:
    """By a majority of its words, since Will and May are names."""
    words = words_in(text)
    return not words or 2 * sum(word in PLAIN for word in words) > len(words)
