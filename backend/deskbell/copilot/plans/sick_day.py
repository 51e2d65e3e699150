"""The built-in plan for an absence: gives a staff member's bookings to whoever is free. It needs no LLM."""

from deskbell.accounts.roles import has_role
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.plans.preview import propose_plan
from deskbell.copilot.schemas import CopilotAnswer, CopilotPlan, CopilotQuestion, PlanStep
from deskbell.copilot.tools.base import resolve_staff
from deskbell.copilot.tools.bookings import CoverClassesInput, list_classes_to_cover
from deskbell.infra.validation import parse_fields

SICK_DAY = "sick_day"
"""Stands for the tool in a question that this plan asks."""


async def answer_absence(caller: CopilotCaller, given: dict[str, object]) -> CopilotAnswer:
    """The plan, or a question for what it lacks. `given` has the fields of a stretch of the diary."""
    if not given.get("staff"):
        return CopilotAnswer("none", "Who is off?", question=CopilotQuestion(SICK_DAY, given, "staff"))
    given = given | {"staff": resolve_staff(caller.business, str(given["staff"])).key}
    if not given.get("day"):
        return CopilotAnswer(
            "none", "Which day are they off?", question=CopilotQuestion(SICK_DAY, given, "day")
        )
    return await propose_plan(caller, await _build_plan(caller, given))


async def _build_plan(caller: CopilotCaller, theirs: dict[str, object]) -> CopilotPlan:
    absence = parse_fields(theirs, CoverClassesInput)
    name = resolve_staff(caller.business, str(absence.staff)).name
    async with caller.transaction() as tx:
        teaches = await list_classes_to_cover(caller, tx, absence)
    listing = 2 if teaches else 1
    steps = [
        *([PlanStep("cover_classes", theirs)] if teaches else []),
        PlanStep("list_bookings", theirs | {"still_to_come": True}),
        PlanStep(
            "reassign_bookings", {"bookings": f"$step{listing}.result.ids", "instead_of": absence.staff}
        ),
    ]
    may_block = has_role(caller.role, "admin")
    when = " to ".join(
        dict.fromkeys(map(caller.business.labels.day, (absence.day, absence.last_day or absence.day)))
    )
    return CopilotPlan(
        goal=f"Give {name}’s bookings for {when} to whoever is free, and tell the customers",
        steps=(*steps, PlanStep("block_time", theirs)) if may_block else tuple(steps),
        note="" if may_block else f"{name} can still be booked then. Ask an admin to block the time.",
        until_empty=listing,
    )
