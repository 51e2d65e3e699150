"""What a message does with the services it names, and what it says of bookings already made."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from deskbell.understanding.candidates import Mention
from deskbell.understanding.clauses import Clause, any_says
from deskbell.understanding.phrases import literally, made_of, places, says
from deskbell.understanding.reading import Context, Reading, ServiceUse
from deskbell.understanding.when import find_when
from deskbell.understanding.words import Message, words_of

_SHORT_REPLY = 12
_FROM_TO = re.compile(r"(.*\b(?:my|our|the|from)\b.*)\b(?:to|until)\b(.*)", re.IGNORECASE | re.DOTALL)
_TO_AN_HOUR = re.compile(r"\b(?:to|do|make it) (\d\d?)(?: please| instead)?\W*$", re.IGNORECASE)
_LONGEST_MOVE = 300


def with_visit(
    heard: Reading,
    message: Message,
    mentions: Sequence[Mention],
    said: Sequence[Clause],
    asked: Sequence[Clause],
    context: Context,
) -> Reading:
    clauses, literal = [*said, *asked], literally(message.words)
    removed = _removed(mentions, said) if context.expecting else ()
    heard = replace(
        heard,
        services=tuple(key for key in heard.services if key not in removed),
        not_services=removed,
        service_use=_use(heard, said, asked),
        corrects=any_says(clauses, "correction"),
        moves=any_says(clauses, "moving") and not any_says(clauses, "inquiry"),
        same_again=any_says(said, "same_again"),
        follows_on=any_says(clauses, "follows_on"),
        waitlist=any_says(clauses, "waitlist"),
        own_booking=says(literal, "own_booking"),
        asks_when=any_says(clauses, "asks_about_own_booking"),
        drops=heard.intent == "cancel" and any_says(said, "drop") and not any_says(said, "cancel"),
        keeps=says(literal, "keep_it"),
        hesitates=says(literal, "hesitating"),
        yes_to_cancel=_is_only(message, "cancel_it"),
        yes_to_move=_is_only(message, "move_it"),
    )
    moves = heard.intent == "reschedule" or (heard.moves and not context.expecting)
    corrects_it = heard.corrects and context.booked and not context.expecting and not heard.party
    if (
        (moves or corrects_it)
        and not heard.when
        and (bare := _TO_AN_HOUR.search(message.text[:_LONGEST_MOVE]))
    ):
        found = find_when(f"at {bare[1]}", context)
        heard = replace(heard, when=found.when if found else None)
    return _with_old_time(heard, message.text, context) if moves and context.services else heard


def _removed(mentions: Sequence[Mention], said: Sequence[Clause]) -> tuple[str, ...]:
    starts = {
        word.start
        for clause in said
        for first, last in places(clause.sketch, "removing")
        for word in clause.words[first:last]
    }
    gone = (each for each in mentions if each.ruled_out or each.words[0].start in starts)
    return tuple(dict.fromkeys(key for each in gone for key in each.keys))


def _use(heard: Reading, said: Sequence[Clause], asked: Sequence[Clause]) -> ServiceUse:
    naming = [clause for clause in said if clause.has("SERVICE")]
    if not naming and (any(clause.has("SERVICE") for clause in asked) or "price" in heard.topics):
        return "asked_about"
    wanted = heard.intent == "book" or any_says(naming, "book")
    if not wanted and any_says(naming, "about_a_service"):
        return "mentioned"
    if any_says(said, "adding") and not any_says(said, "in_its_place"):
        return "added"
    if any_says(said, "replacing"):
        return "replacing"
    return "mentioned" if not wanted and any(clause.has_content for clause in naming) else "named"


def _is_only(message: Message, request: str) -> bool:
    """A plain yes, or the request itself, and nothing else. "Yes, book it" cancels nothing."""
    if len(message.words) > _SHORT_REPLY or message.text.rstrip().endswith(("?", "...", "…")):
        return False
    literal = literally(message.words)
    found = made_of(literal, "go_ahead", request, "politeness") or set()
    return bool(found - {"politeness"}) and not says(literal, "half_hearted")


def _with_old_time(heard: Reading, text: str, context: Context) -> Reading:
    """In "move my Tuesday appointment to Friday", Tuesday says which booking."""
    halves = _FROM_TO.fullmatch(text[:_LONGEST_MOVE])
    if halves and (old := find_when(halves[1], context)):
        return replace(heard, old_when=old.when, when=heard.when if heard.when != old.when else None)
    return heard


def supposes(sentence: str) -> bool:
    """ "What if a pipe bursts?" and "do you do emergency visits?" report nothing."""
    return says(literally(words_of(sentence)), "supposing")
