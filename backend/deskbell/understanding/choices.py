"""Which service, person, option or place in a list the visitor chose."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from deskbell.understanding.bands import option_by_number
from deskbell.understanding.candidates import Mention, mentions
from deskbell.understanding.phrases import literally, places, says
from deskbell.understanding.reading import Candidate, Context, Intent
from deskbell.understanding.vocabulary import ALSO_NAMES, is_known
from deskbell.understanding.words import Message, Word, between_stops, claim, words_of

_PLACES = {
    "first": 0, "1st": 0, "top": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3,
    "fifth": 4, "5th": 4, "sixth": 5, "6th": 5,
    "earliest": 0, "earlier": 0, "latest": -1, "later": -1,
    "last": -1, "final": -1, "bottom": -1, "second last": -2, "second to last": -2,
    "one": 0, "two": 1, "three": 2, "four": 3, "five": 4, "six": 5,
}  # fmt: skip
_PLACE = "second (?:to )?last|first|second|third|fourth|fifth|sixth|last"
_NAMED_PLACE = re.compile(
    rf"\b(?:the )?({_PLACE}|1st|2nd|3rd|[4-6]th|top|final|bottom|earliest|latest) "
    r"(?:one|option|slot|choice)\b(?! (?:on|in|you|avail))"
    r"|(?:\boption |\bchoice |^number |^#)([1-9]|one|two|three|four|five|six)\b"
    r"|^wh(?:at|ich)ever(?: is|'?s| comes) (first)\W{0,5}$",
    re.IGNORECASE | re.ASCII,
)
_BARE_PLACE = re.compile(
    rf"(?:^|\bthe )({_PLACE}|1st|2nd|3rd)(?: time)?"
    r"(?=,? (?:please|thanks|works|is|sounds|looks)\b|[ .!]{0,5}$)",
    re.IGNORECASE | re.ASCII,
)
_ONE_OF_TWO = re.compile(r"\bthe (earlier|later) one\b", re.IGNORECASE | re.ASCII)
_SHORT = 30
_BARE_NUMBER = re.compile(r"^([1-9])[.)]?$")


class People(Struct, frozen=True):
    wanted: tuple[str, ...]
    ruled_out: tuple[str, ...]
    places: tuple[tuple[int, str], ...]
    """Where each of those wanted is named."""


def _is_distinctive(mention: Mention) -> bool:
    return any(not is_known(word.key) for word in mention.words)


def find_services(message: Message, context: Context) -> list[Mention]:
    """Part of a name counts if it is a telling part, or if a service is being asked for."""
    found = [
        mention
        for mention in mentions(message.words, context.services)
        if mention.whole
        or context.expecting == "service"
        or _is_distinctive(mention)
        or len(mention.words) > 1
        or says(mention.before, "asking_for")
        # "Brooke" is a person before it is a mistyped "brake".
        if context.expecting != "name" or (mention.whole and not mention.mistyped)
    ]
    if any(mention.whole for mention in found):
        found = _narrowed(found)
    for mention in found:
        claim(mention.words, "RULED_OUT" if mention.ruled_out else "SERVICE")
    return found


def _narrowed(found: list[Mention]) -> list[Mention]:
    """In "a haircut, men's" the part of a name says which haircut, and adds no service of its own."""
    hinted = {key for mention in found if not mention.whole for key in mention.keys}
    named = {key for mention in found if mention.whole for key in mention.keys}
    meant = hinted & named
    return [
        replace(each, keys=tuple(key for key in each.keys if key in meant) or each.keys) for each in found
    ]


def find_staff(message: Message, context: Context) -> People:
    wanted: list[str] = []
    ruled_out: list[str] = []
    previous, where = None, []
    for mention in mentions(message.words, context.staff):
        ordinary = not _is_distinctive(mention) or mention.words[0].key in ALSO_NAMES
        answers = context.expecting == "staff" and (len(message.words) <= 3 or not ordinary)
        if (ordinary or mention.mistyped) and not (answers or says(mention.before, "before_staff")):
            continue
        if context.expecting in ("name", "email", "phone") and not _is_about_staff(mention, message):
            continue
        # "Not Ben or Ana" rules out both.
        carried = previous in ruled_out and mention.before.endswith((" or ", " nor "))
        (ruled_out if mention.ruled_out or carried else wanted).extend(mention.keys)
        claim(mention.words, "RULED_OUT" if mention.ruled_out or carried else "STAFF")
        previous = mention.keys[0]
        if len(mention.keys) == 1 and previous not in ruled_out:
            where.append((mention.words[0].start, previous))
    return People(tuple(dict.fromkeys(wanted)), tuple(dict.fromkeys(ruled_out)), tuple(where))


def pair_up(services: Sequence[Mention], people: People) -> tuple[tuple[str, str], ...]:
    """ "A cut with Ben and a colour with Ana", or "Ben for the cut, Ana for the colour". All or nothing."""
    named = sorted(
        (each.words[0].start, each.keys[0]) for each in services if len(each.keys) == 1 and not each.ruled_out
    )
    if len(people.wanted) < 2 or not named or not people.places:
        return ()
    way = 1 if named[0] < people.places[0] else -1
    pairs = {
        service: next((key for place, key in people.places[::way] if (place - start) * way > 0), "")
        for start, service in named
    }
    return tuple(pairs.items()) if set(pairs.values()) == set(people.wanted) else ()


def _is_about_staff(mention: Mention, message: Message) -> bool:
    """While giving their details, a Ben is likelier to be the visitor."""
    return says(mention.before, "before_staff") or says(literally(message.words[:_SHORT]), "correction")


def affirmed_half(message: Message) -> Sequence[Word]:
    """ "Not an emergency, but soon" and "soon, but not an emergency" both choose with "soon"."""
    literal = literally(message.words)
    for start, _ in places(literal, "but_a_denial"):
        return message.words[:start]
    for _, end in places(literal, "denial_then_but"):
        return message.words[end:]
    runs = between_stops(message.words)
    if len(runs) == 2 and len(rest := [run for run in runs if not says(literally(run), "a_denial")]) == 1:
        return rest[0]
    return ()


def _is_enough(mention: Mention, context: Context) -> bool:
    """Part of its label raises an alarm, but not part of an alias: "water" is not "water everywhere"."""
    labels = [
        replace(each, names=each.names[:1])
        for each in context.options
        if each.grave and each.key in mention.keys
    ]
    return mention.whole or not labels or bool(mentions(mention.words, tuple(labels)))


def find_option(message: Message, context: Context) -> str | None:
    found = [each for each in mentions(message.words, context.options) if _is_enough(each, context)]
    affirmed = [each for each in mentions(affirmed_half(message), context.options) if each.whole]
    wanted = [mention for mention in affirmed or found if not mention.ruled_out]
    if not any(mention.whole for mention in wanted) and says(literally(message.words), "negation"):
        wanted = []  # Part of a label, in a sentence with "not", could mean its opposite.
    best = max(((mention.whole, len(mention.words)) for mention in wanted), default=None)
    keys = {key for mention in wanted if (mention.whole, len(mention.words)) == best for key in mention.keys}
    if not keys and (
        refused := {key for each in found if each.ruled_out and each.whole for key in each.keys}
    ):
        keys = {option.key for option in context.options} - refused
    if len(keys) != 1:
        return option_by_number(message, context.options)
    for mention in found:
        claim(mention.words, "OPTION")
    return keys.pop()


def options_left(message: Message, context: Context) -> list[Candidate]:
    """Those not denied by name. To an embedding, "not an emergency" is much like an emergency."""
    # An alias "not an emergency" would hide that the emergency is denied.
    plain = tuple(
        replace(option, names=tuple(name for name in option.names if not name.lower().startswith("not a")))
        for option in context.options
    )
    found = mentions([replace(word, role=None) for word in message.words], plain)
    denied = {key for each in found if each.ruled_out and each.whole for key in each.keys}
    left = [option for option in context.options if option.key not in denied]
    return left if says(literally(message.words), "negation") else list(map(_without_denials, left))


def _without_denials(option: Candidate) -> Candidate:
    """Nor may "very" be matched to "not very"."""
    names, needs = (
        tuple(text for text in texts if not _denies(text)) for texts in (option.names, option.needs)
    )
    return replace(option, names=names, needs=needs) if names or needs else option


def only_denials(options: Sequence[Candidate]) -> list[Candidate]:
    """Each with only its phrasings that deny something, so that "not sore" cannot match "a bit sore"."""
    denials = {each.key: tuple(filter(_denies, (*each.names, *each.needs))) for each in options}
    return [replace(each, names=denials[each.key], needs=()) for each in options if denials[each.key]]


def _denies(text: str) -> bool:
    return says(literally(words_of(text)), "negation")


def option_for(intent: Intent, options: tuple[Candidate, ...]) -> str | None:
    """The option that a bare yes or no stands for: the one whose label or alias starts with that word."""
    fitting = [
        option.key
        for option in options
        if any(word.key == intent for name in option.names for word in words_of(name)[:1])
    ]
    return fitting[0] if len(fitting) == 1 else None


def find_ordinal(message: Message, context: Context) -> int | None:
    text = message.text
    listed = context.expecting in ("service", "staff", "choice")
    found = _NAMED_PLACE.search(text)
    if not found and (listed or (context.offered and context.expecting == "when")):
        found = _BARE_PLACE.search(text) or (_BARE_NUMBER.match(text) if listed else None)
    if not found and len(context.offered) == 2 and context.expecting == "when":
        found = _ONE_OF_TWO.search(text)
    if not found:
        return None
    if text[: found.start()].lower().endswith("not "):
        message.claim(found.span(), "RULED_OUT")
        return None
    message.claim(found.span(), "ORDINAL")
    place = found[found.lastindex or 0].lower()
    return int(place) - 1 if place.isdigit() else _PLACES[place]
