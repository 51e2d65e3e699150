"""Decides whether a message is a yes: a listed phrase, with nothing beside it but harmless remarks."""

from collections.abc import Sequence
from datetime import datetime

from deskbell.understanding.clauses import Clause
from deskbell.understanding.meaning import Meanings
from deskbell.understanding.phrases import made_of, places, says, sketch, without
from deskbell.understanding.reading import Context, Reading, When
from deskbell.understanding.vocabulary import is_known
from deskbell.understanding.words import Message

MAX_WORDS = 80
"""Nobody needs more to say yes."""
MAX_REMARKS = 4

_MISGIVINGS = ("...", "…", ":(", ":-(", ":/", ";)", "?!", "!?", "~")
_HARMLESS_QUESTION = 0.45
_HARMLESS_STATEMENT = 0.7


async def consents(
    message: Message,
    said: Sequence[Clause],
    asked: Sequence[Clause],
    heard: Reading,
    context: Context,
    meanings: Meanings,
) -> bool:
    """`said` are the clauses other than the side questions, and `heard` holds the details found in them."""
    if not _is_wholehearted(message) or not _restates(heard, said, context):
        return False
    kinds: set[str] = set()
    remarks: list[Clause] = []
    for clause in said:
        found = made_of(clause.sketch, "agreement", "nod", "courtesy")
        # "Friday at 3?" doubts what it says. The end of "where is it, please?" does not.
        may_ask = clause.says("asks_to_book_it") or (asked and found == {"courtesy"})
        if clause.says("false_friend") or (clause.asks and not may_ask):
            return False
        if found is None:
            remarks.append(clause)
        kinds |= found or ({"agreement"} if clause.says("opens_with_yes") else set())
    # "OK, how much is it?" and "right, are you open on Sunday?" are still making up their mind.
    undecided = remarks or any(
        clause.has("WHEN", "SERVICE") or clause.says("weighing_up") for clause in asked
    )
    if "agreement" not in kinds and ("nod" not in kinds or undecided):
        return False
    extras = [*remarks, *asked]
    if len(extras) > MAX_REMARKS or any(map(_has_a_reservation, extras)):
        return False
    for clause in extras:
        if not await _is_harmless(clause, message, meanings):
            return False
    return True


async def _is_harmless(clause: Clause, message: Message, meanings: Meanings) -> bool:
    if clause.topics or made_of(clause.sketch, "courtesy", "lead_in"):
        return True
    if not clause.asks and not all(is_known(word.key) for word in clause.words):
        return False  # "Yes, balayage please."
    # A leading "yes please" would make whatever follows seem harmless.
    _, lead = next(places(clause.sketch, "yes_so_far"))
    score = await meanings.harmlessness(message.quote(clause.words[lead:] or clause.words))
    return score >= (_HARMLESS_QUESTION if clause.asks else _HARMLESS_STATEMENT)


def _is_wholehearted(message: Message) -> bool:
    if len(message.words) > MAX_WORDS or message.text.endswith(_MISGIVINGS) or message.text.startswith('"'):
        return False
    whole = sketch(message.words)
    return not says(whole, "half_hearted") and (says(whole, "plain_yes") or not says(whole, "leaving"))


def _has_a_reservation(clause: Clause) -> bool:
    """By its words, since an embedding hardly hears a "not" or an "if"."""
    for word in clause.words:
        asked_about = clause.topics and word.role in ("WHEN", "SERVICE")
        if not asked_about and (word.role or word.is_foreign or not word.key[0].isalpha()):
            return True
    return says(without(clause.sketch, "idle"), "reservation")


def _restates(heard: Reading, said: Sequence[Clause], context: Context) -> bool:
    """Whether every detail in the message is the one proposed."""
    same_time = heard.when is None or (
        context.proposed is not None and _is_exactly(heard.when, context.proposed)
    )
    same_service = heard.services == (context.proposed_service,) or not any(
        each.has("SERVICE") for each in said
    )
    same_person = heard.staff in (None, context.proposed_staff) and not heard.staff_for
    return heard.sure and not heard.wrong and same_time and same_service and same_person


def _is_exactly(when: When, start: datetime) -> bool:
    day, minute = start.date(), start.hour * 60 + start.minute
    # A bare "at 3" is heard as both 15:00 and 03:00.
    same_time = all(first == last and first % 720 == minute % 720 for first, last in when.times)
    return (
        when == When(dates=when.dates, times=when.times)
        and when.dates in ((), ((day, day),))
        and same_time
        and (not when.times or (minute, minute) in when.times)
    )
