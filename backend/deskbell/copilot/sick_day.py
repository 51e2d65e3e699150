"""A ready-made plan, which needs no model: someone is away, and their bookings go to whoever is free."""

import re

from msgspec import Struct

from deskbell.copilot.caller import Caller
from deskbell.copilot.dates import Days, days_in
from deskbell.copilot.plans import Plan, Step
from deskbell.copilot.shortcuts import plainly
from deskbell.copilot.tools.classes import CoverClasses, classes_in
from deskbell.copilot.tools.naming import people_named, person_named
from deskbell.infra.forms import read_fields
from deskbell.tenants.roles import reaches

_AWAY = re.compile(
    r"(?i)(?:'s| is| will be| has| just){0,2}(?: called| phoned| rang)?(?: in| off| out| on)?(?: sick)?"
    r" (?:ill|sick|unwell|away|off|out|absent|leave|can't (?:come|work)(?: in)?)\b"
)
_USUAL_WISHES = """
    a all and another anyone appointments available bookings by can class classes clients colleague
    colleagues cover customers day else email find for free from give hand her his in inform is know let
    move notify on other others over patients please reassign so somebody someone staff students substitute
    substitutes tell the their them then to who whoever whoever's who's visits
""".split()  # noqa: SIM905


class Absence(Struct, frozen=True):
    staff: str
    days: Days
    only_the_usual: bool = True
    """False if the message asks for something that this plan does not do."""


def absence_in(caller: Caller, message: str) -> Absence | None:
    # To the reader of dates, "away on Tuesday" rules Tuesday out.
    days = days_in(caller, _AWAY.sub(" is ill", plainly(message), count=1))
    who, away, wishes = f"{days.rest} ".partition(" is ill ") if days else ("", "", "")
    people = people_named(caller.business, who) if away else []
    if not (days and len(people) == 1 and people[0].key):
        return None
    return Absence(people[0].key, days, all(word in _USUAL_WISHES for word in wishes.lower().split()))


async def sick_day_plan(caller: Caller, absence: Absence) -> Plan:
    name, days = person_named(caller.business, absence.staff).name, absence.days
    theirs = days.as_input | {"staff": absence.staff}
    async with caller.transaction() as tx:
        teaches = await classes_in(caller, tx, read_fields(theirs, CoverClasses))
    listing = 2 if teaches else 1
    steps = [
        *([Step("cover_classes", theirs)] if teaches else []),
        Step("list_bookings", theirs | {"still_to_come": True}),
        Step("reassign_bookings", {"bookings": f"$step{listing}.result.ids", "instead_of": absence.staff}),
    ]
    may_block = reaches(caller.role, "admin")
    when = " to ".join(dict.fromkeys(map(caller.business.labels.day, (days.first, days.last))))
    return Plan(
        goal=f"Give {name}’s bookings for {when} to whoever is free, and tell the customers",
        steps=(*steps, Step("block_time", theirs)) if may_block else tuple(steps),
        note="" if may_block else f"{name} can still be booked then. Ask an admin to block the time.",
        until_empty=listing,
    )
