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


async def answer_absence(caller: CopilotCaller, fields: dict[str, object]) -> CopilotAnswer:
    """Proposes the plan, or asks for what it lacks. `fields` are those of a `PeriodInput`."""
    if not fields.get("staff"):
        return CopilotAnswer("none", "Who is off?", question=CopilotQuestion(SICK_DAY, fields, "staff"))
    fields = fields | {"staff": resolve_staff(caller.business, str(fields["staff"])).key}
    if not fields.get("day"):
        question = CopilotQuestion(SICK_DAY, fields, "day")
        return CopilotAnswer("none", "Which day are they off?", question=question)
    return await propose_plan(caller, await _build_plan(caller, fields))


async def _build_plan(caller: CopilotCaller, fields: dict[str, object]) -> CopilotPlan:
    absence = parse_fields(fields, CoverClassesInput)
    name = resolve_staff(caller.business, str(absence.staff)).name
    async with caller.transaction() as tx:
        teaches = await list_classes_to_cover(caller, tx, absence)
    steps = [PlanStep("cover_classes", fields)] if teaches else []
    steps.append(PlanStep("list_bookings", fields | {"still_to_come": True}))
    listing = len(steps)
    reassignment = {"bookings": f"$step{listing}.result.ids", "instead_of": absence.staff}
    steps.append(PlanStep("reassign_bookings", reassignment))
    if may_block := has_role(caller.role, "admin"):
        steps.append(PlanStep("block_time", fields))
    when = absence.describe_days(caller.business)
    return CopilotPlan(
        goal=f"Give {name}’s bookings for {when} to whoever is free, and tell the customers",
        steps=tuple(steps),
        note="" if may_block else f"{name} can still be booked then. Ask an admin to block the time.",
        until_empty=listing,
    )
