"""What the visitor wants, as far as set phrases tell."""

from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from deskbell.understanding.clauses import Clause, any_says
from deskbell.understanding.phrases import made_of, says
from deskbell.understanding.reading import Context, Detail, Intent, Reading

_DETAILS: tuple[Detail, ...] = get_args(Detail)
_SMALL_TALK_WORDS = 30


def gives_details(heard: Reading) -> bool:
    chosen = (
        heard.services or heard.staff or heard.not_staff or heard.any_staff or heard.option or heard.party
    )
    contact = heard.name or heard.email or heard.phone or heard.address or heard.note
    return bool(heard.when or chosen or contact or heard.wrong or heard.ordinal is not None)


def wrong_details(said: Sequence[Clause], heard: Reading) -> tuple[Detail, ...]:
    faulted = [clause for clause in said if clause.says("wrong_detail")]
    given = {
        "service": heard.services,
        "staff": heard.staff or heard.not_staff or heard.any_staff,
        "when": heard.when,
        "name": heard.name,
        "email": heard.email,
        "phone": heard.phone,
        "address": heard.address,
    }
    return tuple(each for each in _DETAILS if not given[each] and any_says(faulted, f"wrong_{each}"))


def may_be_a_reply(said: Sequence[Clause], asked: Sequence[Clause], context: Context) -> bool:
    """With no question open, "great, thanks" is thanks and "book me in" is a request."""
    if context.expecting or context.proposed:
        return True
    return not (_small_talk(said, asked) or any_says(said, "book"))


def with_intent(heard: Reading, said: Sequence[Clause], asked: Sequence[Clause], context: Context) -> Reading:
    """For a message that neither consents nor asks for a person."""
    at_stake = context.proposed is not None or context.expecting == "confirmation"
    intent = _request(said, heard, context)
    if not intent and any_says(said, "refusal"):
        intent = "no"
    if not intent and not at_stake and _agrees_loosely(said):
        intent = "yes"
    if not intent and (talk := _small_talk(said, asked)):
        return Reading(intent=talk, option=heard.option)
    if context.expecting == "photo" and (declined := _without_a_photo(heard, said)):
        return replace(declined, intent=intent or "other")
    may_skip = context.expecting not in (None, "confirmation") and not gives_details(heard)
    return replace(heard, intent=intent or "other", skip=may_skip and any_says(said, "skip"))


def _without_a_photo(heard: Reading, said: Sequence[Clause]) -> Reading | None:
    """Any denial declines one. The "now" of "I can't take one right now" is no wish for a visit."""
    others = [clause for clause in said if not says(clause.literal, "no_photo")]
    if len(others) == len(said) or gives_details(replace(heard, when=None)):
        return None
    return replace(heard, skip=True, when=heard.when if any(each.has("WHEN") for each in others) else None)


def _request(said: Sequence[Clause], heard: Reading, context: Context) -> Intent | None:
    """To book, cancel or move."""
    said = [clause for clause in said if not clause.says("inquiry")]
    in_flow = context.expecting is not None
    # In a flow, "cancel that, make it Friday" and "change the booking to 4" correct the booking being made.
    if not (in_flow and gives_details(heard) and not any_says(said, "existing_booking")):
        if any_says(said, "existing_booking") and any_says(said, "change_it"):
            return "reschedule"
        if any_says(said, "reschedule") and context.expecting != "confirmation":
            return "reschedule"
        if any_says(said, "cancel"):
            return "cancel"
    if not gives_details(heard) and any(_only(clause, "drop", "lead_in", "thanks") for clause in said):
        return "cancel"
    if context.expecting == "confirmation":
        return None
    if any_says(said, "book"):
        return "book"
    if any_says(said, "finding_a_time") and not (in_flow and gives_details(heard)):
        return "book"
    if not in_flow and _lists_a_booking(said, heard):
        return "book"
    return None


def _lists_a_booking(said: Sequence[Clause], heard: Reading) -> bool:
    """ "Haircut Tuesday at 3" needs no verb."""
    what = bool(heard.services or heard.staff)
    who = heard.staff or heard.not_staff or heard.any_staff
    details = sum(map(bool, (heard.services, who, heard.when, heard.email)))
    return what and details > 1 and not any_says(said, "looking_back")


def _only(clause: Clause, name: str, *padding: str) -> bool:
    return len(clause.words) <= _SMALL_TALK_WORDS and name in (made_of(clause.literal, name, *padding) or ())


def _small_talk(said: Sequence[Clause], asked: Sequence[Clause]) -> Intent | None:
    """A message that is nothing but a greeting or thanks."""
    if asked or not said or sum(len(clause.words) for clause in said) > _SMALL_TALK_WORDS:
        return None
    literal = "".join(clause.literal for clause in said)
    found = made_of(literal, "greeting", "thanks", "farewell", "padding") or set()
    return "thanks" if found & {"thanks", "farewell"} else "greeting" if "greeting" in found else None


def _agrees_loosely(said: Sequence[Clause]) -> bool:
    """With nothing proposed, "yes, two adults" is agreement, whatever it adds."""
    return (
        bool(said)
        and said[0].says("opens_with_yes")
        and not said[0].asks
        and not any_says(said, "second_thoughts")
    )
