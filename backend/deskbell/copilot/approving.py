"""A person's yes or no, which is for one version of one of their own plans."""

from collections.abc import Mapping
from dataclasses import replace as with_attributes
from uuid import UUID

from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.checking import check_scope, recording_refusals
from deskbell.copilot.drafts import accept
from deskbell.copilot.executing import RUN_PLAN
from deskbell.copilot.plans import Plan
from deskbell.copilot.storing import Outdated, lock_plan, save_plan
from deskbell.infra.errors import BadInput, Conflict


async def get_plan(caller: Caller, plan_id: UUID) -> Plan:
    async with caller.transaction() as tx:
        return (await lock_plan(tx, plan_id, caller.person))[0]


async def approve(caller: Caller, plan_id: UUID, version: int, edits: Mapping[str, str]) -> Plan:
    """A draft is done at once, and a plan by a job. A second click does nothing."""
    async with recording_refusals(caller), caller.transaction() as tx:
        plan, _ = await lock_plan(tx, plan_id, caller.person)
        if plan.under_way or plan.status == "done":
            return plan
        if (plan.status, plan.version) != ("proposed", version):
            raise Outdated
        if plan.kind == "plan":
            if edits:
                raise BadInput("Only a draft can be edited. To change a plan, say what should be different.")
            for step in plan.steps:
                if step.status == "waiting":
                    check_scope(caller, step)
            await RUN_PLAN.enqueue(tx, plan.id)
            return await save_plan(tx, replace(plan, status="approved", note=""))
    async with recording_refusals(caller):
        return await accept(with_attributes(caller, consented=True), plan, edits)


async def reject(caller: Caller, plan_id: UUID) -> Plan:
    """Stops a plan that is under way after its current step. What it has done stays done."""
    async with caller.transaction() as tx:
        plan, _ = await lock_plan(tx, plan_id, caller.person)
        if plan.status == "done":
            raise Conflict("This has been done already.")
        if plan.under_way or plan.status == "proposed":
            begun = any(step.writes and step.status == "done" for step in plan.steps)
            return await save_plan(tx, replace(plan, status="stopped" if begun else "rejected", note=""))
    return plan
