"""The address of the job, in the visitor's own words."""

import re

from deskbell.understanding.commands import SetAddress
from deskbell.understanding.context import Context
from deskbell.understanding.matcher import words_in
from deskbell.understanding.reading import Reading, Span
from deskbell.understanding.spotting import has_a_denial
from deskbell.understanding.vocabulary import is_known

MAX_WORDS_BETWEEN = 3
"""Parts that lie further apart are joined without what is between them."""

_PART_OF_A_BUILDING = re.compile(r"(?:apt|apartment|flat|unit|suite)\.? ?#?[a-z]?\d\w{0,4}\.?", re.IGNORECASE)
_REST_OF_A_WORD = re.compile(r"(?:[-/]\w+)*")


def address_in(reading: Reading, context: Context) -> SetAddress | None:
    if _PART_OF_A_BUILDING.fullmatch(reading.text):
        return SetAddress(words=reading.text)
    is_asked = context.expecting == "address"
    if parts := reading.stated("addr", "place") if is_asked else reading.stated("addr"):
        return SetAddress(words=_joined(reading, parts, is_asked).strip(" ,;"))
    # An address from a country that the tagger has not seen is still the answer to "where?".
    is_untagged = all(each.role == "notmine" and "@" not in reading.quote(each) for each in reading.spans)
    is_bare = is_asked and is_untagged and not any(map(reading.has, reading.acts))
    if is_bare and re.search(r"\d", reading.text) and not has_a_denial(reading.text):
        return SetAddress(words=reading.text)
    return None


def _joined(reading: Reading, parts: list[Span], is_asked: bool) -> str:
    start, end = parts[0].start, parts[-1].end
    if len(reading.without(parts)[start:end].split()) > MAX_WORDS_BETWEEN:
        return ", ".join(map(reading.quote, parts))
    if rest := _REST_OF_A_WORD.match(reading.text, end):
        end = rest.end()  # The second half of "10118-0110".
    return reading.text[0 if is_asked and _begins_earlier(reading, parts[0]) else start : end]


def _begins_earlier(reading: Reading, first: Span) -> bool:
    """Whether all that comes before it is a foreign word for a street, such as "calle del", left untagged."""
    lead = reading.text[: first.start]
    return (
        first == reading.spans[0]
        and reading.quote(first)[0].isalpha()
        and not re.search(r"[,:;!?]", lead)
        and not any(map(is_known, words_in(lead)))
    )
