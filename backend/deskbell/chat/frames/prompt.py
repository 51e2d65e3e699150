"""The frame of a question that the chat asked in passing, such as "Shall I ask the team?"."""

from deskbell.chat.decision import Decision
from deskbell.chat.frames import case
from deskbell.chat.frames.booking import contact_calls
from deskbell.chat.frames.idle import start_booking
from deskbell.chat.memory import (
    CALLBACK,
    LINK_EMAIL,
    LINK_OR_PERSON,
    OFFER_AGENT,
    OFFER_BOOKING,
    OFFER_NEXT,
    OFFER_PERSON,
    Chat,
)
from deskbell.flows import calls
from deskbell.flows.questions import MENTION, NOTE
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands


def decide(chat: Chat, said: Commands) -> Decision | None:
    flow, state, asked = chat.flow, chat.flow.state, chat.memory.asked
    contact, agrees = said.find(c.SetContact) or c.SetContact(), said.has(c.Affirm)
    is_plain = not said.has(c.Ask, c.Start, *c.DETAILS)
    if asked in (LINK_EMAIL, LINK_OR_PERSON) and contact.email and not said.find(c.Start, flow="booking"):
        return Decision(calls=[calls.SendLinks(contact.email)])
    if asked == OFFER_PERSON and (contact.email or contact.phone) and not said.has(c.Start, c.Cancel, c.Deny):
        return Decision(calls=[*contact_calls(flow, None, said)], handoff="asked")
    if asked in (OFFER_PERSON, LINK_OR_PERSON) and agrees and is_plain:
        return Decision(handoff="asked")
    if (
        asked == CALLBACK
        and said.has(c.SetContact)
        and not said.without(c.SetContact).has(c.Start, *c.DETAILS)
    ):
        return Decision(calls=[*contact_calls(flow, None, said)])
    if asked == OFFER_AGENT and agrees and not said.has(c.Ask):
        return case.switch_on(chat, chat.memory.wanted)
    if asked == OFFER_NEXT and agrees and not said.has(c.SetParty):
        return start_booking(chat, said, same_again=True)
    if asked == OFFER_BOOKING and agrees and not (flow.running and said.has(*c.DETAILS)):
        return Decision(calls=[calls.StartBooking()]) if flow.running else start_booking(chat, said)
    if asked == OFFER_BOOKING and flow.running and said.has(c.Deny) and is_plain:
        return Decision(calls=[calls.DropBooking()])
    if (
        state.email_meant
        and asked == f"email:{state.email_meant}"
        and said.has(c.Affirm, c.Deny)
        and not contact.email
    ):
        email = state.email_meant if agrees else state.contact.email
        return Decision(calls=[calls.UpdateLeadStatus(email=email, email_checked=True)])
    if asked == NOTE and not said.has(c.Handoff) and (said.has(c.SetAnswer) or not said.has(c.Ask)):
        note = said.find(c.SetAnswer, step=None)
        keeps = not note or any(
            each.sure for each in said if isinstance(each, c.Skip | c.Cancel | c.Keep | c.Deny)
        )
        return Decision(calls=[calls.AddNote(note.words)] if note and not keeps else [calls.StartBooking()])
    return _about_a_mention(state.mentioned, said) if asked == MENTION and state.mentioned else None


def _about_a_mention(service: str, said: Commands) -> Decision | None:
    if said.has(c.SetService):
        return None
    if said.find(c.Pick, which="both"):
        return Decision(calls=[calls.ChangeServices(add=(service,))])
    if said.has(c.Deny, c.Keep, c.Skip):
        return Decision(calls=[calls.StartBooking()])
    if said.find(c.Revise, detail=None) or said.find(c.Revise, detail="service"):
        return Decision(calls=[calls.SelectService((service,))])
    return None if said.has(c.Cancel, *c.DETAILS) else Decision(missed=True)
