"""The frame of a change to a booking that this chat has made: moving, cancelling or correcting it."""

from collections.abc import Iterator
from datetime import datetime

from deskbell.chat.decision import FOUND, Decision, Lookup
from deskbell.chat.frames.booking import consent, contact_calls, picked, time_calls
from deskbell.chat.memory import Chat
from deskbell.flows import calls, wishes
from deskbell.flows.describing import start_of
from deskbell.flows.state import Change, Flow
from deskbell.scheduling.booking import Booking
from deskbell.tools.registry import Call
from deskbell.understanding import commands as c
from deskbell.understanding.commands import Commands
from deskbell.understanding.context import Party, When


def change_asked_for(said: Commands) -> Change | None:
    """Whoever would cancel and come another time wants to move."""
    if said.has(c.Keep):
        return None
    if said.find(c.Start, flow="move") or (said.find(c.Start, flow="cancel") and said.has(c.SetWhen)):
        return "move"
    return "cancel" if said.find(c.Start, flow="cancel") else None


def start_change(chat: Chat, change: Change, said: Commands) -> Decision:
    flow, contact, wish = chat.flow, said.find(c.SetContact), said.find(c.SetWhen)
    leave: list[Call] = [calls.DropBooking()] * flow.running
    email = contact.email if contact else None
    if email and all(email.lower() != (each.email or "").lower() for each in flow.bookings):
        return Decision(calls=[*leave, calls.SendLinks(email)], wants_link=not flow.bookings)
    if not flow.bookings:
        return Decision(
            calls=leave, wants_link=True, lookup=Lookup(said.find(c.Ask) or said.as_question, FOUND)
        )
    meant = booking_meant(flow, said) or (flow.booking if flow.running else None)
    new_time = [calls.NoteWish(wish.when)] if change == "move" and wish else []
    return Decision(calls=[calls.StartChange(change, meant.id if meant else None), *new_time])


def corrections(flow: Flow, booking: Booking, said: Commands) -> Iterator[Call]:
    """To the details of a booking that has been made."""
    party, address = said.find(c.SetParty), said.find(c.SetAddress)
    seats = flow.state.people if flow.running else booking.seats
    for each in said.all(c.Revise):
        if each.detail in ("name", "email", "phone", "address"):
            yield calls.Revise(each.detail)
    if party and booking.session_id:
        size = party.party.size or seats + party.party.one_more - party.party.one_fewer
        yield from [calls.RecordParty(Party(size=size))] if 0 < size != seats else []
    if address and (step := flow.template.first("address")):
        yield calls.RecordAnswer(step.name, address.words)
    yield from contact_calls(flow, None, said)


def decide(chat: Chat, said: Commands) -> Decision:
    flow, asked, change = chat.flow, chat.asked_step, chat.flow.state.change
    assert change
    kind, wanted = asked.kind if asked else None, change_asked_for(said)
    if (yes := said.find(c.Affirm)) and kind == "confirm" and not _points_elsewhere(flow, said):
        return consent(flow, yes, said)
    if wanted and wanted != change and not said.has(c.Cancel):
        return start_change(chat, wanted, said)
    refuses = said.has(c.Deny) and not said.has(*c.DETAILS) and (change != "move" or kind == "booking")
    if refuses or said.has(c.Cancel, c.Keep):
        return Decision(calls=[calls.DropBooking()])
    if (
        (kind == "booking" or change == "cancel")
        and (meant := booking_meant(flow, said))
        and meant != flow.booking
    ):
        return Decision(calls=[calls.StartChange(change, meant.id)])
    if changes := _changes(chat, said):
        return Decision(calls=changes)
    if change == "move" and said.has(c.SetService, c.SetStaff, c.Exclude, c.SetParty):
        return Decision(remark="move_keeps_the_rest")
    is_understood = said.has(c.Start, c.Skip, c.WhichBooking) or said.find(c.Chat, kind="maybe")
    return Decision(
        asks_again=kind == "confirm", missed=asked is not None and not (is_understood and kind == "confirm")
    )


def _points_elsewhere(flow: Flow, said: Commands) -> bool:
    """Whether it names another booking than the one shown, as "yes, the Friday one" may."""
    clue, shown = said.find(c.WhichBooking), flow.booking
    is_another_day = clue and clue.when and shown and not is_at(start_of(flow, shown), clue.when)
    return booking_meant(flow, said) not in (None, shown) or bool(is_another_day)


def _changes(chat: Chat, said: Commands) -> list[Call]:
    flow, asked = chat.flow, chat.asked_step
    if not flow.booking or flow.state.change == "cancel":
        return []
    if flow.state.change == "amend":
        return list(corrections(flow, flow.booking, said))
    rejects = said.find(c.Revise, detail="when") or (
        asked and asked.kind == "confirm" and said.has(c.Deny, c.Revise)
    )
    return [*time_calls(flow, asked, said)] or ([calls.Revise("when")] if rejects else [])


def booking_meant(flow: Flow, said: Commands) -> Booking | None:
    """By its place in the list, or its name, service, person or time. None unless just one fits."""
    bookings, clue = flow.bookings, said.find(c.WhichBooking) or c.WhichBooking()
    if by_place := picked(bookings, said):
        return by_place
    clues = [
        [each for each in bookings if clue.name and each.name.casefold().startswith(clue.name.casefold())],
        [each for each in bookings if any(line.service in clue.services for line in each.lines)],
        [each for each in bookings if clue.staff and any(line.staff == clue.staff for line in each.lines)],
        [each for each in bookings if clue.when and is_at(start_of(flow, each), clue.when)],
    ]
    fitting = [each for each in bookings if all(each in found for found in clues if found)]
    return fitting[0] if len(fitting) == 1 and any(clues) else None


def is_at(start: datetime, when: When) -> bool:
    """A weekday is enough, since "the Tuesday one" may be weeks off."""
    weekday = (day := wishes.one_day(when)) and day.weekday() == start.weekday()
    return bool(weekday or wishes.day_fits(when, start.date())) and wishes.time_fits(
        when, wishes.time_of_day(start)
    )
