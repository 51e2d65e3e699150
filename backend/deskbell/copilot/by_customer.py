"""Finding, cancelling or moving a booking by its customer's name, with no model."""

import re

from deskbell.copilot.caller import Caller
from deskbell.copilot.dates import Moment, moment_in
from deskbell.copilot.exchanges import Answer
from deskbell.copilot.plans import Outcome, Step
from deskbell.copilot.results import Result
from deskbell.copilot.stepping import take_step
from deskbell.copilot.tools.diary import MOST_BOOKINGS, bookings_of
from deskbell.copilot.tools.naming import people_named
from deskbell.infra.text import counted
from deskbell.scheduling.booking import STANDING, Booking, find_bookings

_WISHES = {
    "cancel": r"cancel (?P<who>.+)",
    "move": r"(?:move|reschedule|push) (?P<who>.+?)(?: to (?P<to>.+))?",
    "find": r"(?:find|look up|show|search(?: for)?|when(?:'?s| is| does)) (?P<who>.+)",
}
_NO_NAME = re.compile(
    r"(?i)'s\b|\b(?:the|for|on|at|in|next|due|come|coming|booked|bookings?|appointments?|appts?|visits?)\b"
)
_TO_COME = f"""
    b.status = ANY($1) AND b.ends_at > $2 AND b.name ~* ALL($3) ORDER BY b.starts_at LIMIT {MOST_BOOKINGS}
"""


async def about_a_customer(caller: Caller, text: str) -> Answer | None:
    """None unless someone of that name has a booking to come. A write is only drafted."""
    for wish, pattern in _WISHES.items():
        said = re.fullmatch(pattern, text, re.IGNORECASE)
        if not said or not (found := await _bookings_meant(caller, said["who"])):
            continue
        if wish == "find":
            return _listing(found, "")
        # "Cancel Ana's bookings" may mean those of Ana who works here.
        if len(found) > 1 or _names_staff(caller, said["who"]):
            return _listing(found, "Which one? Open it below, or say it again with the full name or the day.")
        if wish == "cancel":
            return await take_step(caller, Step("cancel_booking", {"booking": str(found[0].id)}))
        to = moment_in(caller, f"at {said['to']}", found[0].start) if said["to"] else Moment()
        return await _move(caller, found[0], to)
    return None


def _name_in(moment: Moment | None) -> list[str]:
    return re.findall(r"\w+", _NO_NAME.sub(" ", moment.rest)) if moment else []


def _names_staff(caller: Caller, who: str) -> bool:
    return bool(people_named(caller.business, " ".join(_name_in(moment_in(caller, who)))))


async def _bookings_meant(caller: Caller, who: str) -> list[Booking]:
    moment = moment_in(caller, who)
    if not moment or not (words := _name_in(moment)):
        return []
    async with caller.transaction() as tx:
        whole_words = [rf"\m{word}\M" for word in words]
        found = await find_bookings(tx, caller.business, _TO_COME, STANDING, caller.now, whole_words)
    return [
        each
        for each in found
        if moment.day in (None, each.start.date()) and moment.time in (None, f"{each.start:%H:%M}")
    ]


def _listing(found: list[Booking], text: str) -> Answer:
    result = Result(f"{counted(len(found), 'booking')} to come.", bookings_of(found), "bookings")
    return Answer("step", text, (Outcome.of("list_bookings", result),))


async def _move(caller: Caller, booking: Booking, to: Moment | None) -> Answer:
    """A day alone keeps the time, and a time alone keeps the day."""
    given = {"booking": str(booking.id)}
    if to and (to.day or to.time) and not _NO_NAME.sub("", to.rest).strip():
        day = to.day or booking.start.date()
        given |= {"day": day.isoformat(), "time": to.time or f"{booking.start:%H:%M}"}
    return await take_step(caller, Step("move_booking", given))
