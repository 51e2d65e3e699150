"""The people in a message: the visitor, the staff whom they want, and whoever is coming."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from deskbell.understanding.commands import Command, Exclude, SetContact, SetParty, SetStaff, Unknown
from deskbell.understanding.context import Candidate, Context, Party
from deskbell.understanding.encoder import WORD
from deskbell.understanding.matcher import words_in
from deskbell.understanding.reading import DOUBT_FROM, SURE, Reading, Span
from deskbell.understanding.services import service_named
from deskbell.understanding.vocabulary import TITLES, is_known
from deskbell.understanding.when import names_a_day

MAX_NAME_WORDS = 6

_NUMBERS = {
    word: number
    for number, words in enumerate(
        ["one", "two both couple pair", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
    for word in words.split()
}
_BESIDES_ONESELF = re.compile(r"\b(?:me|myself|i)\b", re.IGNORECASE)
_OF_US = re.compile(rf"\b(?:\d\d?|{'|'.join([*_NUMBERS][1:])})(?= of us\b)", re.IGNORECASE)
_PART_OF_A_NAME = re.compile(r"\b(?:(?P<first>first|given|fore)|last|family|second|sur) ?name", re.IGNORECASE)
_AND = re.compile(r",|&|\+|\b(?:and|plus|with)\b", re.IGNORECASE)


def staff_named(words: str, staff: Sequence[Candidate]) -> list[str]:
    """By any part of their name, or failing that by one that is a slip away."""
    said = {*words_in(words)} - TITLES
    own = {each.key: {*words_in(" ".join(each.names))} - TITLES for each in staff}
    counts = {key: len(said & parts) for key, parts in own.items()}
    if most := max(counts.values(), default=0):
        return [key for key, count in counts.items() if count == most]
    return [
        key for key, parts in own.items() if any(_is_short_for(word, part) for word in said for part in parts)
    ]


def _is_short_for(word: str, name: str) -> bool:
    is_a_slip = len(word) > 3 and word[0] == name[0] and OSA.distance(word, name) <= 1
    return not is_known(word) and (is_a_slip or (len(word) > 2 and name.startswith(word)))


def staff_in(reading: Reading, span: Span, context: Context) -> list[str]:
    known = [each.key for each in context.staff if each.key == span.meaning]
    return known or staff_named(reading.quote(span), context.staff)


def with_staff_names(reading: Reading, context: Context) -> Reading:
    """The tagger does not know the staff, so it may miss a colleague's name, or take it for the visitor's."""
    if reading.read_by == "model" or reading.has(
        "yes", "thanks", "praise", "complaint", "team", "human", "wait"
    ):
        return reading
    names = {part for each in context.staff for part in words_in(" ".join(each.names))} - TITLES
    is_bare = len(reading.text.split()) <= 2 and context.expecting == "staff"
    # Beside an email, or as the answer to "what's your name?", a Ben is the visitor.
    is_their_own = reading.find("email", "phone") or (
        context.expecting in ("open", "contact", "booked") and not reading.has("change")
    )
    open_to_doubt = ["person", *([] if is_their_own else ["name"])]
    open_to_doubt += ["guest"] if reading.has("change") and not reading.has("for_other") else []
    found = []
    for word in WORD.finditer(reading.text):
        key, span = "".join(words_in(word[0])), Span("staff", *word.span())
        roles = [each for each in reading.spans if span in each and each.role not in ("q", "need", "note")]
        is_free = all(each.role in open_to_doubt and each.end - each.start == len(word[0]) for each in roles)
        if (
            key in names
            and is_free
            and (is_bare or (len(key) > 2 and not is_known(key) and not names_a_day(key)))
        ):
            found.append(span)
    return reading.with_spans(found) if not reading.find("staff") else reading


def staff_commands(reading: Reading, context: Context) -> Iterator[Command]:
    spans = reading.stated("staff")
    refused = [key for span in reading.stated("notstaff") for key in staff_in(reading, span, context)]
    named = [
        (span, [key for key in staff_in(reading, span, context) if key not in refused]) for span in spans
    ]
    wanted = list(dict.fromkeys(key for _, keys in named for key in keys))
    is_all_that = all(each.role in ("staff", "note") for each in reading.spans) and not refused
    if (
        tuple(wanted) == context.chosen_staff
        and wanted
        and is_all_that
        and reading.has("change", "no", "wrong_staff")
    ):
        refused, wanted = (
            wanted,
            [],
        )  # Whoever asks for a change, and names only the person shown, wants another.
    if len(wanted) == 1:
        yield SetStaff(wanted[0])
    elif pairs := wanted and _paired(reading, context, [(span, keys[0]) for span, keys in named if keys]):
        yield SetStaff(wanted[0], pairs)
    elif wanted:
        refused = [each.key for each in context.staff if each.key not in wanted]
    elif stranger := next((span for span in spans if _is_a_stranger(reading, span, context)), None):
        yield Unknown("staff", words=reading.quote(stranger))
    if refused and len(wanted) != 1:
        yield Exclude(staff=tuple(dict.fromkeys(refused)))
    elif len(wanted) != 1 and reading.has("anyone"):
        yield SetStaff(None)


def _is_a_stranger(reading: Reading, span: Span, context: Context) -> bool:
    words = reading.quote(span)
    return (
        bool(context.staff)
        and span.confidence >= SURE
        and words.istitle()
        and not staff_named(words, context.staff)
    )


def _paired(
    reading: Reading, context: Context, people: Sequence[tuple[Span, str]]
) -> tuple[tuple[str, str], ...]:
    """Each service with the person named beside it, in either order. All or nothing."""
    services = [service_named(reading, span, context.services) for span in reading.stated("svc", "addsvc")]
    if len(services) != len(people) or not all(services):
        return ()
    return tuple((str(service), key) for service, (_, key) in zip(services, people, strict=True))


def contact_in(reading: Reading, context: Context) -> SetContact | None:
    """Of two emails or phones, the later corrects the earlier."""
    email, phone = ([None, *(span.meaning for span in reading.find(role))][-1] for role in ("email", "phone"))
    name = _own_name(reading) or (_bare_name(reading) if context.awaits == "name" else None)
    if name and context.name and reading.has("change", "wrong_name"):
        name = _with_part_corrected(context.name, name, reading.text)
    return SetContact(name, email, phone) if name or email or phone else None


def _own_name(reading: Reading) -> str | None:
    names = [reading.quote(span).strip(" ,.;:-–") for span in reading.find("name")]
    fullest = max(reversed(names), key=lambda name: len(name.split()), default="")
    if len(names) == 2 and all(" " not in name for name in names) and not reading.has("change"):
        # A first name and a surname, given apart.
        fullest = " ".join(dict.fromkeys(reversed(names) if _has_surname_first(reading) else names))
    return fullest if 0 < len(fullest.split()) <= MAX_NAME_WORDS else None


def _has_surname_first(reading: Reading) -> bool:
    first, second = reading.find("name")
    if label := _PART_OF_A_NAME.search(reading.text, 0, first.start):
        return not label["first"]
    return reading.text[first.end : second.start].strip() == ","


def _with_part_corrected(old: str, new: str, text: str) -> str:
    """One word replaces the part of a full name that is called by its place, or that it looks like."""
    parts = old.split()
    if len(parts) < 2 or " " in new:
        return new
    likeness = [OSA.normalized_similarity(part.casefold(), new.casefold()) for part in parts]
    if named := _PART_OF_A_NAME.search(text):
        parts[0 if named["first"] else -1] = new
    elif max(likeness) >= 0.5:
        parts[likeness.index(max(likeness))] = new
    else:
        return new
    return " ".join(parts)


def _bare_name(reading: Reading) -> str | None:
    """A name that the tagger does not know for one, such as in another script, with nothing beside it."""
    contact = reading.find("email", "phone")
    rest = reading.without(contact).strip(" ,.;-\n")
    words = rest.split()
    if (
        len(reading.spans) > len(contact)
        or max(reading.acts.values()) >= DOUBT_FROM
        or not 0 < len(words) <= 4
    ):
        return None
    is_unusual = all(not word[0].islower() and not is_known(word.lower()) for word in words)
    return rest if is_unusual and not re.search(r"[\d?!@:/]", rest) else None


def with_head_count(reading: Reading) -> Reading:
    """In a request to book, "the four of us" has a shape of its own, which the tagger may pass over."""
    found = _OF_US.search(reading.text) if reading.has("book") and not reading.find("count") else None
    span = found and Span("count", *found.span())
    is_an_aside = span and any(span in each for each in reading.find("need", "note"))
    return reading.with_spans([span]) if span and not is_an_aside else reading


def party_in(reading: Reading) -> SetParty | None:
    if reading.has("seat_more", "seat_fewer") and not _size(reading, total_only=True):
        more = reading.score("seat_more") > reading.score("seat_fewer")
        return SetParty(Party(one_more=more, one_fewer=not more))
    guests = (name.strip() for span in reading.stated("guest") for name in _AND.split(reading.quote(span)))
    names, size = tuple(filter(None, guests)), _size(reading)
    if reading.has("for_me"):
        return SetParty(Party(size=size or 1, for_others=False))
    for_others = reading.score("for_other") >= SURE and not (size and reading.has("several"))
    if not (names or size or for_others):
        return None
    return SetParty(Party(size=size, names=names, for_others=True if names or for_others else None))


def _size(reading: Reading, *, total_only: bool = False) -> int | None:
    for span in reading.stated("count"):
        words = span.meaning or reading.quote(span)
        numbers = [
            int(word) if word.isdigit() else _NUMBERS[word]
            for word in words_in(words)
            if word in _NUMBERS or (word.isdigit() and len(word) < 4)
        ]
        people = len(_AND.split(words))
        size = (
            people + sum(numbers) - len(numbers)
            if people > 1
            else sum(numbers) or bool(_BESIDES_ONESELF.search(words))
        )
        if size > total_only:
            return int(size)
    return None
