"""A step cannot be done as it was approved. Whatever takes its place is approved again."""

from contextlib import suppress

from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.checking import check_steps
from deskbell.copilot.drafts import CHANGED
from deskbell.copilot.patience import is_passing
from deskbell.copilot.plans import Plan
from deskbell.copilot.preparing import StepRefused, prepared
from deskbell.copilot.prompting import data, decide, seen_plan
from deskbell.infra.errors import NotAllowed, Refusal
from deskbell.infra.model import ModelUnavailable

_REPLAN = """\
A step of their plan has failed for good. Answer with the action plan and the calls that replace it and all
after it, numbered on from step {number}. You cannot look first:
begin with any search that you need. If nothing else would reach the goal, answer with reply."""


def stopped(plan: Plan, why: str) -> Plan:
    return replace(plan, status="stopped", note=why)


async def recovered(caller: Caller, plan: Plan) -> Plan:
    try:
        return _offered(await prepared(caller, plan), CHANGED)
    except StepRefused as refused:
        failed = plan.with_step(refused.index, status="failed", outcome=None, note=str(refused.cause))
        if caller.has_model and not isinstance(refused.cause, NotAllowed):
            with suppress(Refusal):
                if revised := await _replanned(caller, failed, refused.index):
                    return _offered(revised, f"{refused} Here is another way.")
        return stopped(failed, f"Step {refused.index + 1} can’t be done, so I stopped.")


def _offered(plan: Plan, note: str) -> Plan:
    return replace(plan, status="proposed", note=note) if plan.will_write else replace(plan, status="running")


async def _replanned(caller: Caller, plan: Plan, index: int) -> Plan | None:
    try:
        decision = await decide(caller, _REPLAN.format(number=index + 1), [data(plan=seen_plan(plan))])
        if not decision.steps:
            return None
        revised = replace(plan, steps=(*plan.steps[:index], *decision.steps))
        check_steps(caller, revised.steps, start=index)
        return await prepared(caller, revised)
    except ModelUnavailable as error:
        if is_passing(error):
            raise
        return None
