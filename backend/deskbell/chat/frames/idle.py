"""The bottom frame: starts a booking, change or case, and handles small talk."""

from msgspec.structs import replace

from deskbell.chat.decision import ANSWERED, ANSWERED_OR_SUGGESTED, ANY_OUTCOME, AnswerLookup, Decision
from deskbell.chat.frames import case, change
from deskbell.chat.frames.booking import add_service_remark, chat_kinds, contact_calls, detail_calls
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
    if kind := change.requested_change(commands):
        return change.start_change(chat, kind, commands)
    if flow.running:
        return Decision()
    if _starts_booking(chat, commands):
        return start_booking(chat, commands)
    if flow.bookings and (about_it := _decide_existing_booking(chat, commands)):
        return about_it
    contact = commands.find(c.SetContact)
    if commands.find(c.Status, of="booking") and not flow.bookings:
        email = contact.email if contact else None
        return Decision(calls=[calls.SendLinks(email)] if email else [], wants_link=True)
    if commands.find(c.Chat, kind="more") and chat.memory.questions and not chat.case:
        return Decision(lookup=AnswerLookup("more"))
    return replace(
        _decide_small_talk(chat, commands),
        calls=[*contact_calls(flow, None, commands)],
        early_details=_collect_early_details(chat, commands),
    )


def _starts_booking(chat: ChatState, commands: Commands) -> bool:
    flow = chat.flow
    asks = commands.find(c.Start, flow="booking")
    service = commands.find(c.SetService) or commands.find(c.Clarify)
    is_named = isinstance(service, c.SetService) and not service.described
    adds_a_note = commands.has(c.Note) and not is_named and not commands.has(c.SetWhen)
    if adds_a_note and chat.conversation.status == "escalated":
        return False  # They are telling the team more.
    only_agrees = commands.has(c.Affirm) and not commands.has(*c.DETAIL_COMMANDS)
    if only_agrees and asks and not asks.sure and flow.bookings:
        return False  # A second "yes, book it" is about the booking just made.
    if asks or (commands.find(c.Start, flow="waitlist") and service):
        return True
    if commands.has(c.Handoff, c.Fault, c.Deny, c.Cancel, c.Status, c.Ask) or chat.case:
        return False
    if flow.bookings:
        return bool(is_named and commands.has(c.SetParty))
    return bool(service and service.keys) or (commands.has(c.SetWhen) and not commands.has(c.Chat, c.Note))


def start_booking(chat: ChatState, commands: Commands, *, same_again: bool = False) -> Decision:
    flow = chat.flow
    asks = commands.find(c.Start, flow="booking")
    if asks and asks.same_again and flow.state.finished and commands.has(c.SetParty):
        same_again = True
    names_service = commands.has(c.SetService) or any(each.keys for each in commands.all(c.Clarify))
    if not names_service and (keys := chat.last_services):
        earlier = c.SetService(keys) if chat.memory.last_together or len(keys) == 1 else c.Clarify(keys)
        commands = Commands([*commands.without(c.Clarify), earlier], commands.text)
        names_service = True
    begin = add_early_details(chat, [calls.StartBooking(same_again=same_again)])
    decision = Decision(calls=[*begin, *detail_calls(flow, None, commands)], gist="book")
    decision = add_service_remark(flow, commands, decision)
    # "Can I schedule a delivery?" names nothing that can be booked, and the knowledge may have it.
    is_vague = commands.has(c.Clarify) or not (asks and asks.sure)
    if is_vague and not names_service and not commands.has(c.SetWhen, c.Ask, c.Emergency):
        return replace(
            decision, lookup=AnswerLookup(commands.as_question, shown=(), overriding_outcomes=("answer",))
        )
    return decision


def add_early_details(chat: ChatState, proposed: list[ToolCall]) -> list[ToolCall]:
    """Adds, to calls that start a booking, the day, the person and the notes given before it."""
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
    old = chat.memory.kept or EarlyDetails()
    wish = commands.find(c.SetWhen)
    staff = commands.find(c.SetStaff)
    question = commands.find(c.Ask)
    dates = question.dates if question else None
    asked_about = When(dates=(dates,)) if dates and dates[0] == dates[1] else None
    new = EarlyDetails(
        when=(wish and wish.when) or asked_about or old.when,
        staff=(staff and staff.key) or (question and question.staff) or old.staff,
        note="; ".join(each.words for each in commands.all(c.Note) if not each.is_the_need) or old.note,
    )
    return new if new != EarlyDetails() and not chat.flow.bookings else None


def _decide_existing_booking(chat: ChatState, commands: Commands) -> Decision | None:
    flow = chat.flow
    wish = commands.find(c.SetWhen)
    booking = change.matching_booking(flow, commands) or flow.bookings[-1]
    if changes := [*change.amendment_calls(flow, booking, commands)]:
        # Whoever is waiting for a person is answered there, whether or not the booking is corrected too.
        reach = contact_calls(flow, None, commands) if chat.conversation.status == "escalated" else ()
        return Decision(calls=[*reach, calls.StartChange("amend", booking.id), *changes])
    starts = (displayed_start(flow, each) for each in flow.bookings)
    restates = wish and any(change.matches_time(start, wish.when) for start in starts)
    names_new_time = wish and not restates and not commands.has(c.Chat, c.Handoff, c.Ask)
    if names_new_time or commands.find(c.Revise, detail="when"):
        return change.start_change(chat, "move", commands)
    notes = [each.words for each in (*commands.all(c.Note), *commands.all(c.SetAddress))]
    if notes and not commands.has(c.Handoff):
        return Decision(calls=[calls.AddNote("; ".join(notes))])
    if restates or commands.has(c.Keep):
        return Decision(gist="yes")
    if commands.has(c.SetService, c.SetStaff, c.Exclude, c.SetParty, c.Revise):
        return None if commands.has(c.Ask, c.Chat) else Decision(needs_person_to_change=True)
    return None


def _decide_small_talk(chat: ChatState, commands: Commands) -> Decision:
    kinds = chat_kinds(commands)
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
    return Decision(
        not_understood=True, lookup=AnswerLookup(commands.as_question, shown), problem=commands.text
    )
