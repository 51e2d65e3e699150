"""Reads a message while the tagger's model is missing, only as the plain answer to what was just asked."""

import re

from deskbell.understanding.context import ReaderContext
from deskbell.understanding.extractors.contact import add_contact_spans
from deskbell.understanding.reading import ACTS, MessageReading, Span
from deskbell.understanding.vocabulary import PLAIN_WORDS, normalized_words

_NAME = re.compile(
    r"[\s,;.]*(?:(?:hi|hello|hey)\b[\s,!.]*)?"
    r"(?:(?:(?:my )?name(?: is|['’]s|:)|i['’]?m|i am|it['’]?s|this is) +)?"
    r"(?P<name>[^\d,;:!?@\n]+?)[ .-]*(?:$|[,;!\n]| (?:and|my|e-?mail|phone|mobile|tel)\b)",
    re.IGNORECASE,
)
MAX_NAME_SEARCH_LENGTH = 200


def read_without_tagger(text: str, context: ReaderContext) -> MessageReading:
    """Finds only contact details or an address. With no acts, a typed yes is never consent."""
    reading = MessageReading(text, dict.fromkeys(ACTS, 0.0), ())
    if context.expecting == "address":
        is_an_answer = "?" not in text and not _is_small_talk(text)
        return reading.with_spans([Span("addr", 0, len(text))] if is_an_answer else [])
    reading = add_contact_spans(reading, context)
    if context.awaits != "name" or "?" in text:
        return reading
    found = _NAME.match(reading.text_without(reading.spans, ",")[:MAX_NAME_SEARCH_LENGTH])
    if not found or _is_small_talk(found["name"]):
        return reading
    return reading.with_spans([Span("name", *found.span("name"))])


def _is_small_talk(text: str) -> bool:
    """Whether most of its words are filler. One is not enough, since Will and May are names."""
    words = normalized_words(text)
    return not words or 2 * sum(word in PLAIN_WORDS for word in words) > len(words)
