"""Finds the customer or the booking that a command means. A change to it is only drafted."""

from collections.abc import Callable, Sequence
from uuid import UUID

from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.diary_commands import clock_of
from deskbell.copilot.exchanges import Answer, Exchange, Question
from deskbell.copilot.plans import Outcome, Step
from deskbell.copilot.results import Result
from deskbell.copilot.screen import just_shown, latest_listing
from deskbell.copilot.stepping import take_step
from deskbell.copilot.tools.diary import MOST_BOOKINGS, bookings_of, moment_at
from deskbell.copilot.tools.naming import people_named
from deskbell.infra.errors import NotFound
from deskbell.infra.text import counted
from deskbell.scheduling.booking import STANDING, Booking, find_bookings
from deskbell.understanding import copilot_commands as cc
from deskbell.understanding.periods import Period, starts_within

WHICH_BOOKING = "Which booking do you mean? Say it again with the customer’s name."
WHICH_ONE = "Which one? Say “the second one”, or give its day."

_BY_NAME = "ARRAY(SELECT words_of($3)) <@ ARRAY(SELECT words_of(b.name)) AND EXISTS (SELECT words_of($3))"


async def _to_come(caller: Caller, where: str, *arguments: object) -> list[Booking]:
    query = f"b.status = ANY($1) AND b.ends_at > $2 AND {where} ORDER BY b.starts_at LIMIT {MOST_BOOKINGS}"
    async with caller.transaction() as tx:
        return await find_bookings(tx, caller.business, query, STANDING, caller.now, *arguments)


def _uuids(ids: Sequence[str]) -> list[UUID]:
    try:
        return [*map(UUID, ids)]
    except ValueError:  # A model made it up.
        raise NotFound("There is no such booking.") from None


async def bookings_with_ids(caller: Caller, ids: Sequence[str]) -> list[Booking]:
    async with caller.transaction() as tx:
        return await find_bookings(tx, caller.business, "b.id = ANY($1) ORDER BY b.starts_at", _uuids(ids))


def fits(booking: Booking, clues: cc.BookingClues) -> bool:
    return (
        (not clues.when or starts_within(clues.when, booking.told_start))
        and (not clues.staff or any(line.staff == clues.staff for line in booking.lines))
        and (not clues.service or any(line.service == clues.service for line in booking.lines))
    )


async def narrowed(caller: Caller, ids: Sequence[str], clues: cc.BookingClues) -> list[Booking]:
    """Those of a list that fit "the Friday one" or "Mia Roy"."""
    if clues.customer:
        found = await _to_come(caller, f"{_BY_NAME} AND b.id = ANY($4)", clues.customer, _uuids(ids))
    else:
        found = await bookings_with_ids(caller, ids)
    return [each for each in found if fits(each, clues)]


async def _candidates(caller: Caller, clues: cc.BookingClues, thread: Sequence[Exchange]) -> list[Booking]:
    """A customer's bookings, or else those on screen, or else those of the day that is named."""
    listing = latest_listing(thread, "booking")
    picked = [listing.at(clues.pick)] if listing and clues.pick is not None else []
    if picked and (found := await narrowed(caller, picked, cc.BookingClues(clues.customer))):
        return found
    if clues.customer:
        return await _to_come(caller, _BY_NAME, clues.customer)
    if shown := await narrowed(caller, just_shown(thread, "booking"), clues):
        return shown
    if not clues.when:
        return []
    days = [day for both in clues.when.dates for day in both] or [caller.today]
    start, end = moment_at(caller, min(days), "00:00"), moment_at(caller, max(days), "24:00")
    found = await _to_come(caller, "b.starts_at >= $3 AND b.starts_at < $4", start, end)
    return [each for each in found if fits(each, clues)]


def _listed(found: list[Booking]) -> Outcome:
    result = Result(f"{counted(len(found), 'booking')} to come.", bookings_of(found), "bookings")
    return Outcome.of("list_bookings", result)


async def find_customer(caller: Caller, query: str | None) -> Answer:
    """With their bookings, unless there are several contacts to choose from first."""
    answer = await take_step(caller, Step("find_customers", {"query": query}))
    if answer.question or len(ids := answer.results[0].data["ids"]) > 1:
        return answer
    # Someone who was booked without an email address is not among the contacts.
    found = await _to_come(caller, f"(b.contact_id = ANY($4) OR {_BY_NAME})", query, ids)
    return replace(answer, results=(*(answer.results if ids else ()), _listed(found))) if found else answer


async def show_customer(caller: Caller, contact_id: str) -> Answer:
    answer = await take_step(caller, Step("view_customer", {"customer": contact_id}))
    found = await _to_come(caller, "b.contact_id = $3", UUID(contact_id))
    return replace(answer, results=(*answer.results, _listed(found))) if found else answer


async def _none_found(caller: Caller, command: cc.FindBooking | cc.MoveBooking | cc.CancelBooking) -> Answer:
    """Only a known customer, in a message that was surely understood, is said to have no booking."""
    if not (name := command.which.customer):
        return Answer("none", WHICH_BOOKING)
    known = await find_customer(caller, name)
    first, *bookings = known.results
    if not first.data["ids"]:
        return Answer("none", f"I don’t know a customer called “{name}”. Check the name, and say it again.")
    if command.sure and not bookings and len(first.data["ids"]) == 1:
        return replace(known, text=f"{first.data['items'][0]['name'] or name} has no booking to come.")
    return replace(known, text=f"This is what I found for “{name}”.")


async def find_booking(caller: Caller, command: cc.FindBooking, thread: Sequence[Exchange]) -> Answer:
    if not (found := await _candidates(caller, command.which, thread)):
        return await _none_found(caller, command)
    return Answer("step", results=(_listed([each for each in found if fits(each, command.which)] or found),))


async def change_booking(
    caller: Caller, command: cc.MoveBooking | cc.CancelBooking, thread: Sequence[Exchange]
) -> Answer:
    clues = command.which
    if not (found := await _candidates(caller, clues, thread)):
        return await _none_found(caller, command)
    fitting = [each for each in found if fits(each, clues)]
    # "Cancel Ana's bookings" may mean those of Ana who works here.
    may_be_staff = clues.customer and people_named(caller.business, clues.customer)
    if len(fitting) == 1 and not may_be_staff:
        return await take_step(caller, _step_for(command, fitting[0]))
    text = WHICH_ONE if fitting else "That doesn’t fit what is booked. Do you mean one of these?"
    return ask_which(fitting or found, lambda booking: _step_for(command, booking), text)


def ask_which(found: list[Booking], step_for: Callable[[Booking], Step], text: str) -> Answer:
    choices = {str(each.id): step_for(each) for each in found}
    question = Question(step_for(found[0]).tool, {}, "booking", choices)
    return Answer("step", text, (_listed(found),), question=question)


def _step_for(command: cc.MoveBooking | cc.CancelBooking, booking: Booking) -> Step:
    if isinstance(command, cc.CancelBooking):
        return Step("cancel_booking", {"booking": str(booking.id)})
    to = command.to.for_booking(booking.told_start)
    if to == Period() and (command.staff or command.instead_of):
        people = {"to": command.staff, "instead_of": command.instead_of}
        given = {name: key for name, key in people.items() if key}
        return Step("reassign_bookings", {"bookings": [str(booking.id)]} | given)
    return move_step(booking, to, {"staff": command.staff} if command.staff else {})


def move_step(booking: Booking, to: Period, given: dict[str, object]) -> Step:
    """A day alone keeps the time, and a time alone keeps the day. What is vague is left to be asked for."""
    given = given | {"booking": str(booking.id)}
    if to.unclear or to == Period() or to.first != to.last:
        return Step("move_booking", given)
    given["day"] = to.first.isoformat() if to.first else given.get("day", booking.start.date().isoformat())
    if not to.minutes:
        given["time"] = f"{booking.told_start:%H:%M}"
    elif to.minutes[0] == to.minutes[1]:
        given["time"] = clock_of(to.minutes[0])
    return Step("move_booking", given)
