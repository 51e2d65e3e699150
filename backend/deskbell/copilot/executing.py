"""Runs an approved plan. Each write commits with its step's record, so a restart repeats nothing."""

from contextlib import suppress
from dataclasses import replace as with_attributes
from uuid import UUID

from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.checking import recording_refusals
from deskbell.copilot.drafts import CHANGED
from deskbell.copilot.patience import is_passing
from deskbell.copilot.plans import Outcome, Plan
from deskbell.copilot.preparing import StepRefused, made_by, pinned_call, prepared
from deskbell.copilot.recovering import recovered, stopped
from deskbell.copilot.references import all_of
from deskbell.copilot.running import read, write
from deskbell.copilot.storing import Outdated, check_current, lock_plan, save_follow_up, save_plan
from deskbell.copilot.verifying import verified
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound, Refusal
from deskbell.infra.jobs import Job
from deskbell.infra.runtime import Runtime
from deskbell.tenants.api_keys import is_key_in_use
from deskbell.tenants.business import find_business
from deskbell.tenants.people import find_user, roles_of
from deskbell.tenants.roles import Role


async def _role_now(tx: Transaction, person: str) -> Role | None:
    if user := await find_user(tx, person):
        return "owner" if user.is_operator else (await roles_of(tx, user)).get(tx.tenant_id)
    return "owner" if await is_key_in_use(tx, person) else None


async def _run(runtime: Runtime, tenant_id: UUID, plan_id: UUID) -> None:
    """A passing failure ends the job, which is tried again later from the same step."""
    # Whoever else has changed or erased the plan meanwhile has the last word.
    with suppress(Outdated, NotFound):
        while True:
            business = await find_business(runtime.database, tenant_id)
            async with runtime.database.transaction(tenant_id) as tx:
                plan, person = await lock_plan(tx, plan_id)
                if not plan.under_way:
                    return
                if not (role := await _role_now(tx, person)):
                    await save_plan(tx, stopped(plan, "Whoever approved this no longer has access."))
                    return
            caller = Caller(runtime, business, person, role)
            async with recording_refusals(caller):
                await _advance(caller, plan)


async def _advance(caller: Caller, plan: Plan) -> None:
    follow_up, index = None, plan.next_index
    if plan.status == "approved":
        plan = await _compared(caller, plan)
    elif plan.status == "revising":
        plan = await recovered(caller, plan)
    elif plan.status == "checking":
        plan, follow_up = await verified(caller, plan)
    elif index is None:
        plan = replace(plan, status="checking")
    elif plan.steps[index].writes:
        return await _write(caller, plan, index)
    else:
        plan = await _read(caller, plan, index)
    async with caller.transaction() as tx:
        await save_plan(tx, plan)
        if follow_up:
            await save_follow_up(tx, plan, follow_up)
    return None


async def _compared(caller: Caller, plan: Plan) -> Plan:
    """Before the first write, so that a plan which is out of date is not left half done."""
    try:
        now = await prepared(caller, plan)
    except StepRefused:
        return replace(plan, status="revising")
    if [step.fingerprint for step in now.steps] == [step.fingerprint for step in plan.steps]:
        return replace(plan, status="running")
    return replace(now, status="proposed", note=CHANGED)


async def _write(caller: Caller, plan: Plan, index: int) -> None:
    step, made = plan.steps[index], made_by(plan.steps[:index], "done")
    assert step.fingerprint, "a write that was not previewed cannot have been approved"
    async with caller.transaction() as tx:
        await check_current(tx, plan)
        try:
            # Only the person's approval of this version sets a plan running.
            writer = with_attributes(caller, consented=plan.status == "running")
            result = await write(writer, tx, pinned_call(step, made), step.fingerprint, all_of(made))
            plan = plan.with_step(index, status="done", outcome=Outcome.of(step.tool, result))
        except Refusal as refusal:
            if is_passing(refusal):
                raise
            plan = replace(plan, status="revising")
        await save_plan(tx, plan)


async def _read(caller: Caller, plan: Plan, index: int) -> Plan:
    """For its card alone: every write's input was pinned before approval."""
    step = plan.steps[index]
    try:
        result = await read(caller, pinned_call(step, made_by(plan.steps[:index], "done")))
    except Refusal as refusal:
        if is_passing(refusal):
            raise
        return plan.with_step(index, status="failed", outcome=None, note=str(refusal))
    return plan.with_step(index, status="done", outcome=Outcome.of(step.tool, result))


async def _give_up(runtime: Runtime, tenant_id: UUID, plan_id: UUID, _: Exception) -> None:
    async with runtime.database.transaction(tenant_id) as tx:
        plan, _person = await lock_plan(tx, plan_id)
        if plan.status == "checking":
            await save_plan(
                tx, replace(plan, status="done", note="I couldn’t check whether the goal is met.")
            )
        elif plan.under_way:
            await save_plan(tx, stopped(plan, "It kept failing, so I gave up. Ask again to do the rest."))


RUN_PLAN = Job("copilot.run_plan", _run, retries=5, give_up=_give_up)
