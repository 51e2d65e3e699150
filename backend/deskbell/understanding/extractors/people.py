"""Extracts the staff who are wanted or refused, and the party that is coming."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from rapidfuzz.distance import OSA

from deskbell.understanding.commands import Command, Exclude, SetParty, SetStaff, Unknown
from deskbell.understanding.context import Candidate, Party, ReaderContext
from deskbell.understanding.dates.tokens import is_day_name
from deskbell.understanding.encoder import WORD
from deskbell.understanding.extractors.services import match_service
from deskbell.understanding.reading import SURE, MessageReading, Span
from deskbell.understanding.vocabulary import TITLES, is_known_word, normalized_words

_NUMBERS = {
    word: number
    for number, words in enumerate(
        ["one", "two both couple pair", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
    for word in words.split()
}
_FIRST_PERSON = re.compile(r"\b(?:me|myself|i)\b", re.IGNORECASE)
_OF_US = re.compile(rf"\b(?:\d\d?|{'|'.join([*_NUMBERS][1:])})(?= of us\b)", re.IGNORECASE)

_AND = re.compile(r",|&|\+|\b(?:and|plus|with)\b", re.IGNORECASE)


def match_staff_name(words: str, staff: Sequence[Candidate]) -> list[str]:
    """Finds the keys of staff by any part of their name, or failing that by a nickname or a typo."""
    typed = {*normalized_words(words)} - TITLES
    own = {each.key: {*normalized_words(" ".join(each.names))} - TITLES for each in staff}
    counts = {key: len(typed & parts) for key, parts in own.items()}
    if best := max(counts.values(), default=0):
        return [key for key, count in counts.items() if count == best]
    return [key for key in own if any(_is_nickname_or_typo(*pair) for pair in product(typed, own[key]))]


def _is_nickname_or_typo(word: str, name: str) -> bool:
    is_typo = len(word) > 3 and word[0] == name[0] and OSA.distance(word, name) <= 1
    return not is_known_word(word) and (is_typo or (len(word) > 2 and name.startswith(word)))


def match_staff_spans(reading: MessageReading, spans: Sequence[Span], context: ReaderContext) -> list[str]:
    keys = []
    for span in spans:
        known = [each.key for each in context.staff if each.key == span.meaning]
        keys += known or match_staff_name(reading.quote(span), context.staff)
    return keys


def add_staff_spans(reading: MessageReading, context: ReaderContext) -> MessageReading:
    """Tags staff names that the tagger, which does not know the staff, missed or took for the visitor's."""
    if reading.read_by == "model" or reading.find("staff"):
        return reading
    if reading.has("yes", "thanks", "praise", "complaint", "team", "human", "wait"):
        return reading
    names = {part for each in context.staff for part in normalized_words(" ".join(each.names))} - TITLES
    is_bare = len(reading.text.split()) <= 2 and context.expecting == "staff"
    # Beside an email, or as the answer to "what's your name?", a Ben is the visitor.
    is_their_own = reading.find("email", "phone") or (
        context.expecting in ("open", "contact", "booked") and not reading.has("change")
    )
    open_to_doubt = ["person", *([] if is_their_own else ["name"])]
    open_to_doubt += ["guest"] if reading.has("change") and not reading.has("for_other") else []
    found = []
    for word in WORD.finditer(reading.text):
        key = "".join(normalized_words(word[0]))
        span = Span("staff", *word.span())
        roles = [each for each in reading.spans if span in each and each.role not in ("q", "need", "note")]
        is_free = all(each.role in open_to_doubt and each.end - each.start == len(word[0]) for each in roles)
        if key not in names or not is_free:
            continue
        if is_bare or (len(key) > 2 and not is_known_word(key) and not is_day_name(key)):
            found.append(span)
    return reading.with_spans(found)


def extract_staff(reading: MessageReading, context: ReaderContext) -> Iterator[Command]:
    spans = reading.find_stated("staff")
    refused = match_staff_spans(reading, reading.find_stated("notstaff"), context)
    matches = (match_staff_spans(reading, [span], context) for span in spans)
    named = [[key for key in keys if key not in refused] for keys in matches]
    wanted = list(dict.fromkeys(key for keys in named for key in keys))
    is_all_that = all(each.role in ("staff", "note") for each in reading.spans) and not refused
    names_only_chosen = wanted and tuple(wanted) == context.chosen_staff and is_all_that
    if names_only_chosen and reading.has("change", "no", "wrong_staff"):
        # Whoever asks for a change, and names only the person shown, wants another.
        refused = wanted
        wanted = []
    people = [keys[0] for keys in named if keys]
    if len(wanted) == 1:
        yield SetStaff(wanted[0])
    elif pairs := wanted and _pair_staff_with_services(reading, context, people):
        yield SetStaff(wanted[0], pairs)
    elif wanted:
        refused = [each.key for each in context.staff if each.key not in wanted]
    elif stranger := next((span for span in spans if _is_unknown_staff(reading, span, context)), None):
        yield Unknown("staff", words=reading.quote(stranger))
    if refused and len(wanted) != 1:
        yield Exclude(staff=tuple(dict.fromkeys(refused)))
    elif len(wanted) != 1 and reading.has("anyone"):
        yield SetStaff(None)


def _is_unknown_staff(reading: MessageReading, span: Span, context: ReaderContext) -> bool:
    words = reading.quote(span)
    return (
        bool(context.staff)
        and span.confidence >= SURE
        and words.istitle()
        and not match_staff_name(words, context.staff)
    )


def _pair_staff_with_services(
    reading: MessageReading, context: ReaderContext, people: Sequence[str]
) -> tuple[tuple[str, str], ...]:
    """Pairs the services and the staff in the order named. Empty unless every one has a partner."""
    spans = reading.find_stated("svc", "addsvc")
    services = [match_service(reading, span, context.services) for span in spans]
    if len(services) != len(people) or not all(services):
        return ()
    return tuple((str(service), key) for service, key in zip(services, people, strict=True))


def add_party_size_span(reading: MessageReading) -> MessageReading:
    """Tags the number in "the four of us" in a request to book, which the tagger may miss."""
    found = _OF_US.search(reading.text) if reading.has("book") and not reading.find("count") else None
    span = found and Span("count", *found.span())
    is_an_aside = span and any(span in each for each in reading.find("need", "note"))
    return reading.with_spans([span]) if span and not is_an_aside else reading


def extract_party(reading: MessageReading) -> SetParty | None:
    if reading.has("seat_more", "seat_fewer") and not _party_size(reading, total_only=True):
        more = reading.score("seat_more") > reading.score("seat_fewer")
        return SetParty(Party(one_more=more, one_fewer=not more))
    guests = [name for span in reading.find_stated("guest") for name in _AND.split(reading.quote(span))]
    names = tuple(filter(None, map(str.strip, guests)))
    size = _party_size(reading)
    if reading.has("for_me"):
        return SetParty(Party(size=size or 1, for_others=False))
    for_others = reading.score("for_other") >= SURE and not (size and reading.has("several"))
    if not (names or size or for_others):
        return None
    return SetParty(Party(size=size, names=names, for_others=True if names or for_others else None))


def _party_size(reading: MessageReading, *, total_only: bool = False) -> int | None:
    for span in reading.find_stated("count"):
        words = span.meaning or reading.quote(span)
        numbers = [
            int(word) if word.isdigit() else _NUMBERS[word]
            for word in normalized_words(words)
            if word in _NUMBERS or (word.isdigit() and len(word) < 4)
        ]
        people = len(_AND.split(words))
        if people > 1:
            size = people + sum(numbers) - len(numbers)
        else:
            size = sum(numbers) or bool(_FIRST_PERSON.search(words))
        if size > total_only:
            return int(size)
    return None
