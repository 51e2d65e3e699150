"""Extracts the visitor's name, email and phone number, and the address of the job."""

import re
from collections.abc import Iterator

from rapidfuzz.distance import OSA

from deskbell.understanding.commands import SetAddress, SetContact
from deskbell.understanding.context import ReaderContext
from deskbell.understanding.phrases import has_negation_word
from deskbell.understanding.reading import DOUBT_THRESHOLD, MessageReading, Span
from deskbell.understanding.vocabulary import PLAIN_WORDS, is_known_word, normalized_words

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

MAX_ADDRESS_GAP_WORDS = 3
"""Parts that lie further apart are joined without what is between them."""

_UNIT_NUMBER = re.compile(r"(?:apt|apartment|flat|unit|suite)\.? ?#?[a-z]?\d\w{0,4}\.?", re.IGNORECASE)
_WORD_SUFFIX = re.compile(r"(?:[-/]\w+)*")

MAX_NAME_WORDS = 6

_NAME_PART = re.compile(r"\b(?:(?P<first>first|given|fore)|last|family|second|sur) ?name", re.IGNORECASE)


def add_contact_spans(reading: MessageReading, context: ReaderContext) -> MessageReading:
    """Adds a span for each email and phone. One that the reader says is not theirs keeps that role."""
    for find in (_find_emails, _find_phones):
        others = reading.find("notmine")
        found = [
            Span("notmine", each.start, each.end)
            if any(_is_someone_elses(other, each, reading) for other in others)
            else each
            for each in find(reading, context)
        ]
        reading = reading.with_spans(found)
    return reading


def _is_someone_elses(other: Span, found: Span, reading: MessageReading) -> bool:
    """Whether a "notmine" span covers it. A tag on an email's domain alone is the tagger's mistake."""
    return found in other and not reading.quote(other).startswith("@")


def _find_emails(reading: MessageReading, context: ReaderContext) -> list[Span]:
    spans = []
    for found in _EMAIL.finditer(reading.text):
        # "Look at example.com" names a site, and "Friday @ 3.30pm" a time.
        is_a_site = found["at"].lower() == " at " and (
            found["box"].lower() in PLAIN_WORDS or found["domain"][0].isdigit()
        )
        if not is_a_site and not _CLOCK.fullmatch(found["domain"]):
            heard = f"{found['box']}@{found['domain']}".replace(" underscore ", "_")
            email = re.sub(_SPOKEN_DOT, ".", heard, flags=re.IGNORECASE)
            spans.append(Span("email", *found.span(), meaning=email))
    broken = _BROKEN_EMAIL.search(reading.text)
    if not broken and context.awaits == "email":
        broken = _EMAIL_WITHOUT_AT.search(reading.text)
    if spans or not broken or _CLOCK.fullmatch(broken[0].rpartition("@")[2]):
        return spans
    return [Span("email", *broken.span(), meaning=broken[0].strip(" .,"))]


def _find_phones(reading: MessageReading, context: ReaderContext) -> Iterator[Span]:
    text = reading.text_without(reading.find("email"), "_")
    expected = context.awaits == "phone"
    min_digits = 5 if expected else 7
    other_numbers = reading.find("addr", "when", "otherwhen", "q")
    for found in _PHONE.finditer(text):
        span = Span("phone", *found.span(), meaning=found[0])
        digits = sum(map(str.isdigit, found[0]))
        enough = digits >= min_digits or (expected and found[0] == text.strip())
        is_other = digits < 10 and any(span in each for each in other_numbers)
        is_zip_code = not expected and _ZIP_CODE.match(found[0])
        if enough and not (is_other or is_zip_code or _DATE_OR_TIMES.match(found[0])):
            yield span
    for found in _SPOKEN_PHONE.finditer(text):
        spoken = "".join(_DIGIT_WORDS.get(word, "") for word in re.split(r"\W+", found[0].lower()))
        yield Span("phone", *found.span(), meaning=spoken)


def extract_address(reading: MessageReading, context: ReaderContext) -> SetAddress | None:
    if _UNIT_NUMBER.fullmatch(reading.text):
        return SetAddress(words=reading.text)
    is_asked = context.expecting == "address"
    if parts := reading.find_stated("addr", "place") if is_asked else reading.find_stated("addr"):
        return SetAddress(words=_join_address_parts(reading, parts, is_asked).strip(" ,;"))
    # An address from a country that the tagger has not seen is still the answer to "where?".
    is_untagged = all(each.role == "notmine" and "@" not in reading.quote(each) for each in reading.spans)
    is_bare = is_asked and is_untagged and not reading.has_any_act
    if is_bare and re.search(r"\d", reading.text) and not has_negation_word(reading.text):
        return SetAddress(words=reading.text)
    return None


def _join_address_parts(reading: MessageReading, parts: list[Span], is_asked: bool) -> str:
    start, end = parts[0].start, parts[-1].end
    if len(reading.text_without(parts)[start:end].split()) > MAX_ADDRESS_GAP_WORDS:
        return ", ".join(map(reading.quote, parts))
    if rest := _WORD_SUFFIX.match(reading.text, end):
        end = rest.end()  # The second half of "10118-0110".
    return reading.text[0 if is_asked and _has_untagged_street_prefix(reading, parts[0]) else start : end]


def _has_untagged_street_prefix(reading: MessageReading, first: Span) -> bool:
    """Whether all that comes before it is a foreign word for a street, such as "calle del", left untagged."""
    lead = reading.text[: first.start]
    return (
        first == reading.spans[0]
        and reading.quote(first)[0].isalpha()
        and not re.search(r"[,:;!?]", lead)
        and not any(map(is_known_word, normalized_words(lead)))
    )


def extract_contact(reading: MessageReading, context: ReaderContext) -> SetContact | None:
    """Extracts a name, an email and a phone number. Of two emails or phones, the later one counts."""
    email, phone = ([None, *(span.meaning for span in reading.find(role))][-1] for role in ("email", "phone"))
    name = _tagged_name(reading) or (_untagged_name(reading) if context.awaits == "name" else None)
    if name and context.name and reading.has("change", "wrong_name"):
        name = _correct_name_part(context.name, name, reading.text)
    return SetContact(name, email, phone) if name or email or phone else None


def _tagged_name(reading: MessageReading) -> str | None:
    names = [reading.quote(span).strip(" ,.;:-–") for span in reading.find("name")]
    fullest = max(reversed(names), key=lambda name: len(name.split()), default="")
    if len(names) == 2 and all(" " not in name for name in names) and not reading.has("change"):
        # A first name and a surname, given apart.
        fullest = " ".join(dict.fromkeys(reversed(names) if _has_surname_first(reading) else names))
    return fullest if 0 < len(fullest.split()) <= MAX_NAME_WORDS else None


def _has_surname_first(reading: MessageReading) -> bool:
    first, second = reading.find("name")
    if label := _NAME_PART.search(reading.text, 0, first.start):
        return not label["first"]
    return reading.text[first.end : second.start].strip() == ","


def _correct_name_part(old: str, new: str, text: str) -> str:
    """Applies a one-word correction to the part of a name that the text mentions, or that it resembles."""
    parts = old.split()
    if len(parts) < 2 or " " in new:
        return new
    likeness = [OSA.normalized_similarity(part.casefold(), new.casefold()) for part in parts]
    if named := _NAME_PART.search(text):
        parts[0 if named["first"] else -1] = new
    elif max(likeness) >= 0.5:
        parts[likeness.index(max(likeness))] = new
    else:
        return new
    return " ".join(parts)


def _untagged_name(reading: MessageReading) -> str | None:
    """Finds a name that the tagger missed, such as one in another script, if it stands alone."""
    contact = reading.find("email", "phone")
    rest = reading.text_without(contact).strip(" ,.;-\n")
    words = rest.split()
    says_more = len(reading.spans) > len(contact) or max(reading.acts.values()) >= DOUBT_THRESHOLD
    if says_more or not 0 < len(words) <= 4:
        return None
    is_unusual = all(not word[0].islower() and not is_known_word(word.lower()) for word in words)
    return rest if is_unusual and not re.search(r"[\d?!@:/]", rest) else None
