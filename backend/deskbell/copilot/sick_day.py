"""A ready-made plan, which needs no model: someone is away, and their bookings go to whoever is free."""

from deskbell.copilot.caller import Caller
from deskbell.copilot.exchanges import Answer, Question
from deskbell.copilot.plans import Plan, Step
from deskbell.copilot.preparing import propose
from deskbell.copilot.tools.classes import CoverClasses, classes_in
from deskbell.copilot.tools.naming import person_named
from deskbell.infra.forms import read_fields
from deskbell.tenants.roles import reaches

SICK_DAY = "sick_day"
"""Stands for the tool in a question that this plan asks."""


async def absence_answer(caller: Caller, given: dict[str, object]) -> Answer:
    """The plan, or a question for what it lacks. `given` has the fields of a stretch of the diary."""
    if not given.get("staff"):
        return Answer("none", "Who is off?", question=Question(SICK_DAY, given, "staff"))
    given = given | {"staff": person_named(caller.business, str(given["staff"])).key}
    if not given.get("day"):
        return Answer("none", "Which day are they off?", question=Question(SICK_DAY, given, "day"))
    return await propose(caller, await _plan(caller, given))


async def _plan(caller: Caller, theirs: dict[str, object]) -> Plan:
    absence = read_fields(theirs, CoverClasses)
    name = person_named(caller.business, str(absence.staff)).name
    async with caller.transaction() as tx:
        teaches = await classes_in(caller, tx, absence)
    listing = 2 if teaches else 1
    steps = [
        *([Step("cover_classes", theirs)] if teaches else []),
        Step("list_bookings", theirs | {"still_to_come": True}),
        Step("reassign_bookings", {"bookings": f"$step{listing}.result.ids", "instead_of": absence.staff}),
    ]
    may_block = reaches(caller.role, "admin")
    when = " to ".join(
        dict.fromkeys(map(caller.business.labels.day, (absence.day, absence.last_day or absence.day)))
    )
    return Plan(
        goal=f"Give {name}’s bookings for {when} to whoever is free, and tell the customers",
        steps=(*steps, Step("block_time", theirs)) if may_block else tuple(steps),
        note="" if may_block else f"{name} can still be booked then. Ask an admin to block the time.",
        until_empty=listing,
    )
