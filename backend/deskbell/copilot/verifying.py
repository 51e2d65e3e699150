"""Steps that all succeed may still miss the goal, so the data is read again."""

import re
from contextlib import suppress

from msgspec.structs import replace

from deskbell.copilot.caller import Caller
from deskbell.copilot.checking import check_steps
from deskbell.copilot.commands import command_of
from deskbell.copilot.patience import why_no_answer
from deskbell.copilot.plans import Outcome, Plan, Verdict
from deskbell.copilot.preparing import made_by, pinned_call, prepared
from deskbell.copilot.prompting import Decision, data, decide, seen, seen_plan
from deskbell.copilot.references import filled
from deskbell.copilot.running import command_from, read
from deskbell.copilot.toolbox import tool_named
from deskbell.infra.codec import to_json
from deskbell.infra.errors import Refusal
from deskbell.infra.model import ModelUnavailable
from deskbell.tools.registry import Call

MOST_TICKETS_REREAD = 6

_JUDGE = """\
Their plan has run, and the data has been read again. If the goal is met, answer with the action reply and
one sentence. If not, answer with plan: what is missing as text, and any calls that would do it as a plan.\
"""


async def verified(caller: Caller, plan: Plan) -> tuple[Plan, Plan | None]:
    """With a plan for what is missing, if there is one."""
    follow_up = None
    if plan.until_empty:
        verdict = await _nothing_left(caller, plan, plan.until_empty - 1)
    elif not caller.has_model:
        verdict = Verdict(None, "There is no language model to check the goal.")
    else:
        try:
            facts = data(plan=seen_plan(plan), now=[*map(seen, await _read_again(caller, plan))])
            decision = await decide(caller, _JUDGE, [facts])
            verdict = Verdict(decision.action == "reply" and not decision.steps, decision.text)
            follow_up = await _follow_up(caller, plan, decision)
        except ModelUnavailable as error:
            if error.passing:
                raise
            verdict = Verdict(None, why_no_answer(error))
    return replace(plan, status="done", verdict=verdict), follow_up


async def _nothing_left(caller: Caller, plan: Plan, index: int) -> Verdict:
    call = pinned_call(plan.steps[index], {})
    result = await read(caller, call)
    if not result.data.ids:
        # Such as a class that nobody has booked yet, and that has no teacher.
        outcomes = [step.outcome for step in plan.steps[:index] if step.outcome]
        left = [f"{x.subject}: {x.what}" for outcome in outcomes for x in outcome.changes if x.warns]
        return Verdict(not left, " ".join(left) or result.text)
    text = f"{result.text} Nothing was cancelled: find another time, or call the customer."
    return Verdict(False, text, Outcome.of(call.tool, result))


def _rereads(plan: Plan) -> list[Call]:
    made, done = made_by(plan.steps, "done"), [step for step in plan.steps if step.status == "done"]
    reads = [step for step in done if not step.writes and not command_of(tool_named(step.tool)).needs_model]
    touched = to_json([made, [filled(step.pinned, made) for step in done if step.writes]])
    tickets = list(dict.fromkeys(re.findall(r'"(T-\d+)"', touched)))[:MOST_TICKETS_REREAD]
    return [
        *(pinned_call(step, made) for step in reads),
        *(command_from("view_ticket", {"ticket": ticket}) for ticket in tickets),
    ]


async def _read_again(caller: Caller, plan: Plan) -> list[Outcome]:
    found = []
    for call in _rereads(plan):
        with suppress(Refusal):
            found.append(Outcome.of(call.tool, await read(caller, call)))
    return found


async def _follow_up(caller: Caller, plan: Plan, decision: Decision) -> Plan | None:
    with suppress(Refusal):
        check_steps(caller, decision.steps)
        follow_up = await prepared(
            caller, Plan(goal=plan.goal, steps=decision.steps, note="This would do the rest.")
        )
        return follow_up if follow_up.will_write else None
    return None
