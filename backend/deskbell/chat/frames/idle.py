"""The bottom frame: starts a booking, change or case, and handles small talk."""

from msgspec.structs import replace

from deskbell.chat.decision import ANSWERED, ANSWERED_OR_SUGGESTED, ANY_OUTCOME, AnswerLookup, Decision
from deskbell.chat.frames import case
from deskbell.chat.frames.booking import add_service_remark, contact_calls, detail_calls
from deskbell.chat.frames.change import (
    amendment_calls,
    matches_time,
    matching_booking,
    requested_change,
    start_change,
)
from deskbell.chat.state import ChatState, EarlyDetails
from deskbell.flows import calls
from deskbell.flows.descriptions import displayed_start
from deskbell.tools.registry import ToolCall
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands
from deskbell.understanding.context import When


def decide(chat: ChatState, commands: Commands) -> Decision:
    flow = chat.flow
    if helping := case.start_case(chat, commands):
        return helping
    if change := requested_change(commands):
        return start_change(chat, change, commands)
    if flow.running:
        return Decision()
    if _starts_booking(chat, commands):
        return start_booking(chat, commands)
    if flow.bookings and (about_it := _decide_existing_booking(chat, commands)):
        return about_it
    contact = commands.find(c.SetContact)
    if commands.find(c.Status, of="booking") and not flow.bookings:
        return Decision(
            calls=[calls.SendLinks(contact.email)] if contact and contact.email else [], wants_link=True
        )
    if commands.find(c.Chat, kind="more") and chat.memory.questions and not chat.case:
        return Decision(lookup=AnswerLookup("more"))
    return replace(
        _decide_small_talk(chat, commands),
        calls=[*contact_calls(flow, None, commands)],
        kept=_collect_early_details(chat, commands),
    )


def _starts_booking(chat: ChatState, commands: Commands) -> bool:
    flow, asks = chat.flow, commands.find(c.Start, flow="booking")
    service = commands.find(c.SetService) or commands.find(c.Clarify)
    is_named = isinstance(service, c.SetService) and not service.described
    if (
        chat.conversation.status == "escalated"
        and commands.has(c.Note)
        and not is_named
        and not commands.has(c.SetWhen)
    ):
        return False  # They are telling the team more.
    if (
        asks
        and not asks.sure
        and flow.bookings
        and commands.has(c.Affirm)
        and not commands.has(*c.DETAIL_COMMANDS)
    ):
        return False  # A second "yes, book it" is about the booking just made.
    if asks or (commands.find(c.Start, flow="waitlist") and service):
        return True
    if commands.has(c.Handoff, c.Fault, c.Deny, c.Cancel, c.Status, c.Ask) or chat.case:
        return False
    if flow.bookings:
        return bool(is_named and commands.has(c.SetParty))
    return bool(service and service.keys) or (commands.has(c.SetWhen) and not commands.has(c.Chat, c.Note))


def start_booking(chat: ChatState, commands: Commands, *, same_again: bool = False) -> Decision:
    flow, asks = chat.flow, commands.find(c.Start, flow="booking")
    same_again = same_again or bool(
        asks and asks.same_again and flow.state.finished and commands.has(c.SetParty)
    )
    unplaced = not commands.has(c.SetService) and not any(each.keys for each in commands.all(c.Clarify))
    if unplaced and (spoken_of := chat.last_services):
        earlier = (
            c.SetService(spoken_of)
            if chat.memory.last_together or len(spoken_of) == 1
            else c.Clarify(spoken_of)
        )
        commands, unplaced = Commands([*commands.without(c.Clarify), earlier], commands.text), False
    begin = add_early_details(chat, [calls.StartBooking(same_again=same_again)])
    decision = add_service_remark(
        flow, commands, Decision(calls=[*begin, *detail_calls(flow, None, commands)], gist="book")
    )
    # "Can I schedule a delivery?" names nothing that can be booked, and the knowledge may have it.
    if (
        unplaced
        and (commands.has(c.Clarify) or not (asks and asks.sure))
        and not commands.has(c.SetWhen, c.Ask, c.Emergency)
    ):
        return replace(decision, lookup=AnswerLookup(commands.as_question, shown=(), wins=("answer",)))
    return decision


def add_early_details(chat: ChatState, proposed: list[ToolCall]) -> list[ToolCall]:
    """A booking that starts takes up the day, the person and the notes that were given before it."""
    kept = chat.memory.kept
    if chat.flow.running or not kept or not proposed or not isinstance(proposed[0], calls.StartBooking):
        return proposed
    is_there = any(each.key == kept.staff for each in chat.flow.business.calendars)
    earlier = [
        *([calls.SelectStaff(kept.staff)] if kept.staff and is_there else []),
        *([calls.NoteWish(kept.when)] if kept.when else []),
        *([calls.AddNote(kept.note)] if kept.note else []),
    ]
    return [proposed[0], *earlier, *proposed[1:]]


def _collect_early_details(chat: ChatState, commands: Commands) -> EarlyDetails | None:
    old, wish, staff, question = (
        chat.memory.kept or EarlyDetails(),
        commands.find(c.SetWhen),
        commands.find(c.SetStaff),
        commands.find(c.Ask),
    )
    asked_about = (
        question
        and question.dates
        and question.dates[0] == question.dates[1]
        and When(dates=(question.dates,))
    )
    new = EarlyDetails(
        when=(wish and wish.when) or asked_about or old.when,
        staff=(staff and staff.key) or (question and question.staff) or old.staff,
        note="; ".join(each.words for each in commands.all(c.Note) if not each.is_the_need) or old.note,
    )
    return new if new != EarlyDetails() and not chat.flow.bookings else None


def _decide_existing_booking(chat: ChatState, commands: Commands) -> Decision | None:
    flow, wish = chat.flow, commands.find(c.SetWhen)
    booking = matching_booking(flow, commands) or flow.bookings[-1]
    if changes := [*amendment_calls(flow, booking, commands)]:
        # Whoever is waiting for a person is answered there, whether or not the booking is corrected too.
        reach = contact_calls(flow, None, commands) if chat.conversation.status == "escalated" else ()
        return Decision(calls=[*reach, calls.StartChange("amend", booking.id), *changes])
    restates = wish and any(matches_time(displayed_start(flow, each), wish.when) for each in flow.bookings)
    if (wish and not restates and not commands.has(c.Chat, c.Handoff, c.Ask)) or commands.find(
        c.Revise, detail="when"
    ):
        return start_change(chat, "move", commands)
    notes = [each.words for each in (*commands.all(c.Note), *commands.all(c.SetAddress))]
    if notes and not commands.has(c.Handoff):
        return Decision(calls=[calls.AddNote("; ".join(notes))])
    if restates or commands.has(c.Keep):
        return Decision(gist="yes")
    changes_the_visit = commands.has(
        c.SetService, c.SetStaff, c.Exclude, c.SetParty, c.Revise
    ) and not commands.has(c.Ask, c.Chat)
    return Decision(needs_person_to_change=True) if changes_the_visit else None


def _decide_small_talk(chat: ChatState, commands: Commands) -> Decision:
    kinds = {each.kind for each in commands.all(c.Chat)}
    if commands.has(c.Ask):
        return Decision(problem=commands.text)
    if commands.find(c.Cancel, for_now=True):
        return Decision(remark="come_back")
    if not commands.has(c.Fault, c.Report, c.Note):
        if "hello" in kinds or "thanks" in kinds:
            return Decision(gist="thanks" if "thanks" in kinds else "greeting")
        if commands.has(c.Affirm) or "nod" in kinds:
            return Decision(gist="yes")
        if commands.has(c.Deny, c.Cancel, c.Keep):
            return Decision(gist="no")
        if kinds & {"hurry", "wait"} or commands.has(c.SetContact, c.SetStaff):
            return Decision()
    # A few stray words earn no "I don't know", and neither does what is being told to the team.
    is_escalated = chat.conversation.status == "escalated"
    shown = ANSWERED if is_escalated else ANY_OUTCOME if commands.is_a_sentence else ANSWERED_OR_SUGGESTED
    return Decision(missed=True, lookup=AnswerLookup(commands.as_question, shown), problem=commands.text)
