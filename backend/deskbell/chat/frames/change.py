"""The frame of moving, cancelling or amending a booking that this chat has made."""

from collections.abc import Iterator
from datetime import datetime

from deskbell.bookings.schemas import Booking
from deskbell.chat.decision import ANSWERED, AnswerLookup, Decision
from deskbell.chat.frames.booking import contact_calls, decide_consent, picked_item, time_calls
from deskbell.chat.state import ChatState
from deskbell.flows import calls, wishes
from deskbell.flows.descriptions import displayed_start
from deskbell.flows.state import ChangeKind, Flow
from deskbell.tools.registry import ToolCall
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands
from deskbell.understanding.context import Party, When


def requested_change(commands: Commands) -> ChangeKind | None:
    """The change that a message asks for. Whoever would cancel and come another time wants to move."""
    if commands.has(c.Keep):
        return None
    cancels = commands.find(c.Start, flow="cancel")
    if commands.find(c.Start, flow="move") or (cancels and commands.has(c.SetWhen)):
        return "move"
    return "cancel" if cancels else None


def start_change(chat: ChatState, change: ChangeKind, commands: Commands) -> Decision:
    flow = chat.flow
    contact = commands.find(c.SetContact)
    wish = commands.find(c.SetWhen)
    leave: list[ToolCall] = [calls.DropBooking()] if flow.running else []
    email = contact.email if contact else None
    if email and all(email.lower() != (each.email or "").lower() for each in flow.bookings):
        return Decision(calls=[*leave, calls.SendLinks(email)], wants_link=not flow.bookings)
    if not flow.bookings:
        lookup = AnswerLookup(commands.find(c.Ask) or commands.as_question, ANSWERED)
        return Decision(calls=leave, wants_link=True, lookup=lookup)
    meant = matching_booking(flow, commands) or (flow.booking if flow.running else None)
    new_time = [calls.NoteWish(wish.when)] if change == "move" and wish else []
    return Decision(calls=[calls.StartChange(change, meant.id if meant else None), *new_time])


def amendment_calls(flow: Flow, booking: Booking, commands: Commands) -> Iterator[ToolCall]:
    """The calls that correct the details of a booking that has been made."""
    party = commands.find(c.SetParty)
    address = commands.find(c.SetAddress)
    seats = flow.state.people if flow.running else booking.seats
    for each in commands.all(c.Revise):
        if each.detail in ("name", "email", "phone", "address"):
            yield calls.ReviseDetail(each.detail)
    if party and booking.session_id:
        size = party.party.size or seats + party.party.one_more - party.party.one_fewer
        if size > 0 and size != seats:
            yield calls.RecordParty(Party(size=size))
    if address and (step := flow.template.first_step("address")):
        yield calls.RecordAnswer(step.name, address.words)
    yield from contact_calls(flow, None, commands)


def decide(chat: ChatState, commands: Commands) -> Decision:
    flow, asked, change = chat.flow, chat.asked_step, chat.flow.state.change
    assert change
    kind = asked.kind if asked else None
    wanted = requested_change(commands)
    if (yes := commands.find(c.Affirm)) and kind == "confirm" and not _names_another_booking(flow, commands):
        return decide_consent(flow, yes, commands)
    if wanted and wanted != change and not commands.has(c.Cancel):
        return start_change(chat, wanted, commands)
    refuses = commands.has(c.Deny) and not commands.has(*c.DETAIL_COMMANDS)
    if (refuses and (change != "move" or kind == "booking")) or commands.has(c.Cancel, c.Keep):
        return Decision(calls=[calls.DropBooking()])
    meant = matching_booking(flow, commands)
    if meant and meant != flow.booking and (kind == "booking" or change == "cancel"):
        return Decision(calls=[calls.StartChange(change, meant.id)])
    if changes := _change_calls(chat, commands):
        return Decision(calls=changes)
    if change == "move" and commands.has(c.SetService, c.SetStaff, c.Exclude, c.SetParty):
        return Decision(remark="move_keeps_the_rest")
    is_understood = commands.has(c.Start, c.Skip, c.WhichBooking) or commands.find(c.Chat, kind="maybe")
    if kind == "confirm":
        return Decision(asks_again=True, not_understood=not is_understood)
    return Decision(not_understood=asked is not None)


def _names_another_booking(flow: Flow, commands: Commands) -> bool:
    """Whether it names another booking than the one shown, as "yes, the Friday one" may."""
    clue = commands.find(c.WhichBooking)
    shown = flow.booking
    if clue and clue.when and shown and not matches_time(displayed_start(flow, shown), clue.when):
        return True
    return matching_booking(flow, commands) not in (None, shown)


def _change_calls(chat: ChatState, commands: Commands) -> list[ToolCall]:
    flow, asked = chat.flow, chat.asked_step
    if not flow.booking or flow.state.change == "cancel":
        return []
    if flow.state.change == "amend":
        return list(amendment_calls(flow, flow.booking, commands))
    rejects_summary = asked and asked.kind == "confirm" and commands.has(c.Deny, c.Revise)
    rejects = rejects_summary or commands.find(c.Revise, detail="when")
    return [*time_calls(flow, asked, commands)] or ([calls.ReviseDetail("when")] if rejects else [])


def matching_booking(flow: Flow, commands: Commands) -> Booking | None:
    """The one booking that a message picks out, by its place in the list, name, service, staff or time."""
    bookings = flow.bookings
    clue = commands.find(c.WhichBooking) or c.WhichBooking()
    if by_place := picked_item(bookings, commands):
        return by_place
    clues = [
        [each for each in bookings if clue.name and each.name.casefold().startswith(clue.name.casefold())],
        [each for each in bookings if any(line.service in clue.services for line in each.lines)],
        [each for each in bookings if clue.staff and any(line.staff == clue.staff for line in each.lines)],
        [each for each in bookings if clue.when and matches_time(displayed_start(flow, each), clue.when)],
    ]
    fitting = [each for each in bookings if all(each in found for found in clues if found)]
    return fitting[0] if len(fitting) == 1 and any(clues) else None


def matches_time(start: datetime, when: When) -> bool:
    """Whether a start fits the time that was named. A weekday is enough, since it may be weeks off."""
    same_weekday = (day := wishes.single_day(when)) and day.weekday() == start.weekday()
    fits_day = same_weekday or wishes.day_fits(when, start.date())
    return fits_day and wishes.time_fits(when, wishes.time_of_day(start))
