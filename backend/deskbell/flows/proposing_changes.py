"""Turns what a message says about a booking already made into tool calls."""

from deskbell.flows import calls
from deskbell.flows.bookings import booking_meant
from deskbell.flows.state import Change, Flow
from deskbell.flows.template import Step
from deskbell.tools.registry import Call
from deskbell.understanding.reading import Reading


def change_asked_for(flow: Flow, reading: Reading) -> Change | None:
    """While a new booking has its time, "cancel" and "move it" are about that one."""
    if flow.running and not flow.state.change and (flow.state.start or not reading.own_booking):
        return None
    if changes_seats(flow, reading):
        return None
    if reading.intent == "cancel":
        return None if reading.drops or reading.keeps else "cancel"
    new_time = reading.when and reading.corrects and not reading.services and not reading.party
    about_the_last = flow.bookings and not flow.running and (new_time or reading.moves)
    about_another = reading.moves and reading.own_booking and not flow.running
    return "move" if reading.intent == "reschedule" or about_the_last or about_another else None


def changes_seats(flow: Flow, reading: Reading) -> bool:
    """Of a booking already made, which takes a person. Neither moving nor cancelling it would do."""
    party = reading.party
    recounts = party and (party.one_fewer or party.one_more or party.size) and not reading.when
    return (
        bool(recounts)
        and reading.intent != "book"
        and not flow.running
        and any(each.session_id for each in flow.bookings)
    )


def start_change(flow: Flow, change: Change, reading: Reading, text: str) -> list[Call]:
    if reading.email and all(reading.email.lower() != (each.email or "").lower() for each in flow.bookings):
        return [*[calls.DropBooking()] * flow.running, calls.SendLinks(reading.email)]
    if not flow.bookings:
        return [calls.DropBooking()] * flow.running
    meant = booking_meant(flow, reading, reading.when if change == "cancel" else reading.old_when, text)
    meant = meant or (flow.booking if flow.running else None)
    wish = [calls.NoteWish(reading.when)] if change == "move" and reading.when else []
    return [calls.StartChange(change, meant.id if meant else None), *wish]


def while_changing(flow: Flow, asked: Step | None, reading: Reading, text: str) -> list[Call] | None:
    """None if the message is at most about the new time."""
    state, kind = flow.state, asked.kind if asked else None
    assert state.change
    agrees = reading.yes_to_cancel if state.change == "cancel" else reading.yes_to_move
    if kind == "confirm" and state.summary_shown and agrees:
        return [calls.consent_to(flow)]
    wanted = change_asked_for(flow, reading)
    if (
        wanted
        and wanted != state.change
        and (wanted == "move" or reading.own_booking or reading.yes_to_cancel)
    ):
        return start_change(flow, wanted, reading, text)
    refuses = reading.intent == "no" and not reading.when and (state.change == "cancel" or kind == "booking")
    gives_up = reading.drops or reading.keeps or (state.change == "move" and reading.intent == "cancel")
    if kind == "booking" or state.change == "cancel":
        meant = booking_meant(flow, reading, reading.old_when or reading.when, text)
        if meant and meant != flow.booking and not gives_up and not reading.question:
            return [calls.StartChange(state.change, meant.id)]
        return [calls.DropBooking()] if refuses or gives_up else []
    return [calls.DropBooking()] if gives_up else None
