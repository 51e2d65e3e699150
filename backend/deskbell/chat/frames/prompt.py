"""The frame of a question that the chat asked in passing, such as an offer to fetch a person."""

from deskbell.chat.decision import Decision
from deskbell.chat.frames import case
from deskbell.chat.frames.booking import contact_calls
from deskbell.chat.frames.idle import start_booking
from deskbell.chat.state import (
    CALLBACK,
    LINK_EMAIL,
    LINK_OR_PERSON,
    OFFER_AGENT,
    OFFER_BOOKING,
    OFFER_NEXT,
    OFFER_PERSON,
    OFFER_REOPEN,
    ChatState,
)
from deskbell.flows import calls
from deskbell.flows.questions import MENTION, NOTE
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands


def decide(chat: ChatState, commands: Commands) -> Decision | None:
    flow, state, asked = chat.flow, chat.flow.state, chat.memory.asked
    contact = commands.find(c.SetContact) or c.SetContact()
    agrees = commands.has(c.Affirm)
    is_plain = not commands.has(c.Ask, c.Start, *c.DETAIL_COMMANDS)
    if asked in (LINK_EMAIL, LINK_OR_PERSON) and contact.email and not commands.find(c.Start, flow="booking"):
        return Decision(calls=[calls.SendLinks(contact.email)])
    is_reachable = contact.email or contact.phone
    if asked == OFFER_PERSON and is_reachable and not commands.has(c.Start, c.Cancel, c.Deny):
        return Decision(calls=[*contact_calls(flow, None, commands)], handoff="asked")
    if asked in (OFFER_PERSON, LINK_OR_PERSON) and agrees and is_plain:
        return Decision(handoff="asked")
    has_more = commands.without(c.SetContact).has(c.Start, *c.DETAIL_COMMANDS)
    if asked == CALLBACK and commands.has(c.SetContact) and not has_more:
        return Decision(calls=[*contact_calls(flow, None, commands)])
    if asked == OFFER_AGENT and agrees and not commands.has(c.Ask):
        return case.switch_on(chat, chat.memory.wanted)
    if asked == OFFER_REOPEN and commands.find(c.Report, outcome="failed"):
        return Decision(calls=[calls.CheckTickets()])  # Reopening takes a tap, as filing does.
    if asked == OFFER_NEXT and agrees and not commands.has(c.SetParty):
        return start_booking(chat, commands, same_again=True)
    if asked == OFFER_BOOKING and agrees and not (flow.running and commands.has(*c.DETAIL_COMMANDS)):
        return Decision(calls=[calls.StartBooking()]) if flow.running else start_booking(chat, commands)
    if asked == OFFER_BOOKING and flow.running and commands.has(c.Deny) and is_plain:
        return Decision(calls=[calls.DropBooking()])
    asked_spelling = state.email_meant and asked == f"email:{state.email_meant}"
    if asked_spelling and commands.has(c.Affirm, c.Deny) and not contact.email:
        email = state.email_meant if agrees else state.contact.email
        return Decision(calls=[calls.UpdateLeadStatus(email=email, email_checked=True)])
    if asked == MENTION and state.mentioned:
        return _decide_mentioned_service(state.mentioned, commands)
    return _decide_note(commands) if asked == NOTE else None


def _decide_note(commands: Commands) -> Decision | None:
    if commands.has(c.Handoff) or (commands.has(c.Ask) and not commands.has(c.SetAnswer)):
        return None
    note = commands.find(c.SetAnswer, step=None)
    declines = any(each.sure for each in commands if isinstance(each, c.Skip | c.Cancel | c.Keep | c.Deny))
    return Decision(calls=[calls.AddNote(note.words) if note and not declines else calls.StartBooking()])


def _decide_mentioned_service(service: str, commands: Commands) -> Decision | None:
    if commands.has(c.SetService):
        return None
    if commands.find(c.Pick, which="both"):
        return Decision(calls=[calls.ChangeServices(add=(service,))])
    if commands.has(c.Deny, c.Keep, c.Skip):
        return Decision(calls=[calls.StartBooking()])
    if commands.find(c.Revise, detail=None) or commands.find(c.Revise, detail="service"):
        return Decision(calls=[calls.SelectService((service,))])
    return None if commands.has(c.Cancel, *c.DETAIL_COMMANDS) else Decision(not_understood=True)
