"""What a reading means, given the question that the chat itself last asked."""

from msgspec.structs import replace

from deskbell.chat.memory import (
    LINK_EMAIL,
    LINK_OR_PERSON,
    OFFER_BOOKING,
    OFFER_NEXT,
    OFFER_PERSON,
    Chat,
)
from deskbell.flows import calls
from deskbell.flows.bookings import is_at
from deskbell.flows.describing import start_of
from deskbell.flows.proposing import propose_calls
from deskbell.flows.questions import MENTION
from deskbell.flows.template import DONE
from deskbell.tools.registry import Call
from deskbell.understanding.reading import Reading
from deskbell.understanding.remarks import MOST_READ, Remark
from deskbell.understanding.words import words_of

WORDS_OF_A_PROBLEM = 5


def in_its_place(chat: Chat, reading: Reading, text: str) -> Reading:
    """What a yes or a no means depends on what was asked."""
    asked = chat.memory.asked
    if asked == OFFER_PERSON and (reading.phone or reading.email) and reading.intent in ("yes", "other"):
        return reading if Remark(text).says("drop") else replace(reading, intent="human")
    if (
        asked in (OFFER_PERSON, LINK_OR_PERSON)
        and reading.intent == "yes"
        and not reading.question
        and not reading.email
    ):
        return reading if Remark(text).says("takes_note") else replace(reading, intent="human")
    if reading.drops and not chat.flow.running and not chat.case:
        return replace(reading, intent="no")
    when, flow = reading.when, chat.flow
    restates = when and any(
        is_at(start_of(flow, each), when) for each in flow.bookings
    )  # "See you on Friday."
    if (
        restates
        and reading.intent == "other"
        and not (asked or reading.corrects or reading.moves or reading.party)
    ):
        return replace(reading, intent="yes")
    if (
        flow.state.step == DONE
        and not asked
        and reading.intent == "book"
        and Remark(text).says("only_book_it")
    ):
        return replace(reading, intent="yes")
    if reading.keeps and flow.bookings and not flow.running and not asked and not reading.question:
        return replace(reading, intent="yes", when=None)
    # With nothing to say no to, "I have tried my card and it does not work" tells of a problem.
    is_free = not flow.running and asked in (None, OFFER_BOOKING, OFFER_PERSON)
    if reading.intent == "no" and is_free and _goes_on(text):
        return replace(reading, intent="other")
    days = when.dates[0] if when and when.dates else reading.question_dates
    if days and flow.has_classes and not flow.services and Remark(text).says("whats_on"):
        return Reading(question=text, topics=("services",), question_dates=days)
    if reading.question and not flow.running and Remark(text).says("how_to_book"):
        return replace(reading, intent="book", question=None)
    return reading


def _goes_on(text: str) -> bool:
    telling = sum(word.has_content for word in words_of(text[:MOST_READ]))
    return len(text.split()) >= WORDS_OF_A_PROBLEM and telling > 1


def reply_to_the_chat(chat: Chat, reading: Reading, text: str) -> list[Call]:
    """The calls for the answer to a question that was not a step's."""
    state, asked = chat.flow.state, chat.memory.asked
    wants_link = asked in (LINK_EMAIL, LINK_OR_PERSON) or (
        reading.asks_when and not chat.flow.bookings and not chat.flow.running
    )
    if wants_link and reading.email and reading.intent not in ("book", "human"):
        return [calls.SendLinks(reading.email)]
    if asked == OFFER_NEXT and reading.intent == "yes" and not reading.party:
        return [calls.StartBooking(same_again=True)]
    if chat.last_services and reading.intent == "book" and not (reading.services or reading.cheapest):
        wish = replace(reading, services=chat.last_services, all_services=True, service_use="named")
        return propose_calls(chat.flow, None, wish, text)  # "How soon?", after its price.
    if reading.intent not in ("yes", "no") or reading.email:
        return []
    if state.email_meant and asked == f"email:{state.email_meant}":
        email = state.email_meant if reading.intent == "yes" else state.contact.email
        return [calls.UpdateLeadStatus(email=email, email_checked=True)]
    if asked == OFFER_BOOKING and reading.intent == "yes" and chat.flow.running and state.change:
        return [calls.StartBooking()]
    if asked == OFFER_BOOKING and reading.intent == "yes":
        wanted = reading.services or tuple(
            filter(None, [None if chat.flow.running else chat.memory.about_service])
        )
        details = propose_calls(chat.flow, None, replace(reading, intent="book", services=wanted), "")
        return details or [calls.StartBooking()]
    return [calls.DropBooking()] if asked == OFFER_BOOKING and chat.flow.running else []


def was_not_understood(chat: Chat, reading: Reading) -> bool:
    if reading.frustrated or reading.intent in ("greeting", "thanks"):
        return False
    if not chat.flow.running:
        return reading.intent == "other" and not (reading.when and chat.flow.state.step == DONE)
    if chat.flow.state.change:
        return chat.asked_step is not None
    said_again = (reading.services and reading.service_use != "mentioned") or reading.staff or reading.party
    repeats_itself = reading.sure and (said_again or reading.name or reading.email)
    return (
        (chat.asked_step is not None or chat.memory.asked == MENTION)
        and not repeats_itself
        and reading.intent in ("other", "yes", "no")
    )
