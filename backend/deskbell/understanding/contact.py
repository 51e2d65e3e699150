"""Finds email addresses and phone numbers, as heard."""

import re
from collections.abc import Iterator

from deskbell.understanding.context import Context
from deskbell.understanding.reading import Reading, Span
from deskbell.understanding.vocabulary import PLAIN

_MAILBOX = r"(?<![\w.+'%&-])\w[\w.+'%&-]{0,63}+"
_SPOKEN_DOT = r"(?: dot | ?[(\[]dot[)\]] ?)"
_DOMAIN = rf"[\w-]{{1,63}}+(?:(?:\.|{_SPOKEN_DOT})[\w-]{{1,63}}+){{1,5}}"
_EMAIL = re.compile(
    rf"(?P<box>{_MAILBOX}(?:(?: dot | underscore )\w{{1,30}}+){{0,3}})"
    rf"(?P<at> ?@ ?| at | ?[(\[]at[)\]] ?)(?P<domain>{_DOMAIN})(?<![\d_])(?!@)",
    re.IGNORECASE,
)
_BROKEN_EMAIL = re.compile(
    rf"{_MAILBOX}@[\w@.,-]{{0,100}}(?<![.,])|(?<!\S)@[a-z][\w-]{{1,63}}\.[a-z.]{{2,20}}"
)
_CLOCK = re.compile(r"\d\d?(?:\.\d\d)?(?:[ap]m|ish)?", re.IGNORECASE)
_EMAIL_WITHOUT_AT = re.compile(
    rf"{_MAILBOX}(?<=\.com|\.net|\.org)|{_MAILBOX} at [a-z]{{3,30}}$", re.IGNORECASE
)

_GERMAN_AREA_CODE = r"0\d{2,4} ?/ ?(?=\d{2})"
_PHONE = re.compile(
    rf"(?<![\w:/.+-])(?:\+ ?|{_GERMAN_AREA_CODE})?\(?\d(?:[ .()-]{{0,2}}\d){{2,16}}(?![\w:/])"
)
_DATE_OR_TIMES = re.compile(
    r"\d{4}[.-]\d\d?[.-]\d\d?\b|\d\d?[.-]\d\d?[.-](?:20)?\d\d(?: |$)|\d\d?\.\d\d ?-|\d\d? 20\d\d\b"
)
_ZIP_CODE = re.compile(r"\d{5}-\d{4}$")
_DIGIT_WORDS = {
    "zero": "0", "oh": "0", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6",
    "seven": "7", "eight": "8", "nine": "9",
}  # fmt: skip
_SPOKEN_PHONE = re.compile(rf"\b(?:(?:{'|'.join(_DIGIT_WORDS)})\b[ ,-]{{0,2}}){{7,15}}", re.IGNORECASE)


def with_contact(reading: Reading, context: Context) -> Reading:
    """Adds a span for each email and phone. One that the reader says is not theirs keeps that role."""
    for find in (_emails, _phones):
        others = reading.find("notmine")
        found = [
            Span("notmine", each.start, each.end)
            if any(_disowns(other, each, reading) for other in others)
            else each
            for each in find(reading, context)
        ]
        reading = reading.with_spans(found)
    return reading


def _disowns(other: Span, found: Span, reading: Reading) -> bool:
    """A tag on the domain alone is a slip of the tagger's."""
    return found in other and not reading.quote(other).startswith("@")


def _emails(reading: Reading, context: Context) -> list[Span]:
    spans = []
    for found in _EMAIL.finditer(reading.text):
        # "Look at example.com" names a site, and "Friday @ 3.30pm" a time.
        is_a_site = found["at"].lower() == " at " and (
            found["box"].lower() in PLAIN or found["domain"][0].isdigit()
        )
        if not is_a_site and not _CLOCK.fullmatch(found["domain"]):
            heard = f"{found['box']}@{found['domain']}".replace(" underscore ", "_")
            spans.append(
                Span("email", *found.span(), meaning=re.sub(_SPOKEN_DOT, ".", heard, flags=re.IGNORECASE))
            )
    broken = _BROKEN_EMAIL.search(reading.text)
    if not broken and context.awaits == "email":
        broken = _EMAIL_WITHOUT_AT.search(reading.text)
    if spans or not broken or _CLOCK.fullmatch(broken[0].rpartition("@")[2]):
        return spans
    return [Span("email", *broken.span(), meaning=broken[0].strip(" .,"))]


def _phones(reading: Reading, context: Context) -> Iterator[Span]:
    text, expected = reading.without(reading.find("email"), "_"), context.awaits == "phone"
    fewest_digits = 5 if expected else 7
    for found in _PHONE.finditer(text):
        span, digits = Span("phone", *found.span(), meaning=found[0]), sum(map(str.isdigit, found[0]))
        enough = digits >= fewest_digits or (expected and found[0] == text.strip())
        is_other = digits < 10 and any(
            span in each for each in reading.find("addr", "when", "otherwhen", "q")
        )
        if enough and not is_other and not _DATE_OR_TIMES.match(found[0]):
            yield from [span] if expected or not _ZIP_CODE.match(found[0]) else []
    for found in _SPOKEN_PHONE.finditer(text):
        spoken = "".join(_DIGIT_WORDS.get(word, "") for word in re.split(r"\W+", found[0].lower()))
        yield Span("phone", *found.span(), meaning=spoken)
