"""Follows a runbook. Only this picks the next step, from the runbook's own rules."""

from datetime import timedelta

from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.evidence import has_evidence
from deskbell.helpdesk.runbook import (
    Option,
    Runbook,
    Step,
    after_failure,
    after_success,
    agrees,
    filled,
    shaped_like,
)
from deskbell.infra.text import mid_sentence, shortened
from deskbell.tools.audit import get_run
from deskbell.tools.policy import lasting_objection_to
from deskbell.tools.tables import ToolRun

APPROVAL_WAITS = timedelta(days=1)
QUICKEST_POLL, SLOWEST_POLL = timedelta(seconds=5), timedelta(minutes=5)
RESULTS = {
    "solved": "The visitor said that it worked",
    "failed": "Tried without success",
    "not_it": "The visitor said that it does not apply",
    "decline": "The visitor declined",
}


def begin(work: Casework, runbook: Runbook) -> None:
    work.case.runbook, work.case.acted_at = runbook, work.now
    work.say(" ".join(filter(None, [work.words("looks_like", problem=runbook.name), runbook.cause])))
    _enter(work, runbook, runbook.steps[0])


def _enter(work: Casework, runbook: Runbook, step: Step | None) -> None:
    case = work.case
    case.until, case.consented = None, False
    if not step or step.escalate:
        case.recommendation = filled(step.text, case.values) if step else case.recommendation
        return work.signs.add("runbook_exhausted")
    case.step_key = step.key
    if step.ask:
        known = step.like and shaped_like(step.like, case.problem)
        return answer(work, runbook, step, known) if known else work.reach("ask")
    if step.verify:
        case.until = work.now + timedelta(minutes=step.minutes)
        work.reach("verify")
        return _queue(work, step) if step.poll else None
    case.said_it_works = False
    if step.instruct:
        case.acted_at = work.now
        return work.reach("instruct")
    return work.reach("consent") if _worth_asking_for(work, step) else _call(work, step)


def _worth_asking_for(work: Casework, step: Step) -> bool:
    """A tool that would be refused anyway goes straight on, to be refused on the record."""
    tool = work.agent.tools.find(step.text)
    if not tool or tool.terms.risk == "low":
        return False
    return not lasting_objection_to(tool.terms, work.agent.rights)


def _call(work: Casework, step: Step) -> None:
    _queue(work, step)
    if work.run and work.run.status == "awaiting_approval":
        work.case.until = work.now + APPROVAL_WAITS
        work.report("awaiting_approval")
        work.reach("approval")
    else:
        work.report("running_tool", tool=mid_sentence(_name(work, step)))
        work.reach("tool")


def _queue(work: Casework, step: Step) -> None:
    case, key = work.case, str(step.tool or step.poll)
    tool = work.agent.helpdesk.tool(key)
    values = case.values | {name: filled(text, case.values) for name, text in step.input.items()}
    work.run = ToolRun(
        tenant_id=work.agent.business.id,
        conversation_id=work.agent.conversation.id,
        tool=key,
        risk=tool.risk if tool else "high",
        status="awaiting_approval" if tool and tool.risk == "high" and case.consented else "queued",
        input={name: value for name, value in values.items() if tool and name in tool.input},
    )
    case.run_id = work.run.id


def _name(work: Casework, step: Step) -> str:
    tool = work.agent.helpdesk.tool(step.tool or step.poll)
    return tool.name if tool else str(step.tool or step.poll)


def answer(work: Casework, runbook: Runbook, step: Step, text: str, chosen: Option | None = None) -> None:
    case = work.case
    work.note(filled(step.text, case.values), shortened(text, 500))
    if step.save_as:
        case.values[step.save_as] = text
    _enter(work, runbook, after_success(runbook, step, case.values, chosen))


def go_without_answer(work: Casework, runbook: Runbook, step: Step) -> None:
    """The runbook goes on if it has a way that does not depend on the answer."""
    case = work.case
    asked = filled(step.text, case.values)
    work.note(asked, "The visitor does not know")
    has_a_default = step.next or not any(option.next for option in step.options)
    is_needed = any(step.save_as in _values_used(work, later) for later in runbook.after(step))
    if has_a_default and not is_needed:
        return _enter(work, runbook, after_success(runbook, step, case.values, None))
    case.recommendation = f"Find this out, and carry on by hand: {asked}"
    return work.signs.add("unidentified")


def _values_used(work: Casework, step: Step) -> set[str]:
    tool = work.agent.helpdesk.tool(step.tool or step.poll)
    return step.values_named | {name for name in (tool.input if tool else ()) if name not in step.input}


def react(work: Casework, runbook: Runbook, step: Step, result: str) -> None:
    """To an instruction, a request for consent, or the wait for evidence."""
    case = work.case
    if result == "go":
        case.consented, case.acted_at = True, work.now
        return _call(work, step)
    work.note(_name(work, step) if step.tool else filled(step.text, case.values), RESULTS[result])
    case.said_it_works = result == "solved"
    if not case.said_it_works:
        return _enter(work, runbook, after_failure(runbook, step))
    check = runbook.check_of(step) if step.instruct else None
    return _enter(work, runbook, check) if check else work.resolve("said_so")


async def catch_up(work: Casework) -> None:
    """Looks at what the case waits for. Safe to do at any time."""
    case = work.case
    if not (runbook := case.runbook) or not (step := case.step) or case.waits_for == "visitor":
        return None
    async with work.agent.runtime.database.transaction(work.agent.business.id) as tx:
        run = await get_run(tx, case.run_id) if case.run_id and (step.tool or step.poll) else None
        proven = await has_evidence(tx, case)
    if run and run.status in ("failed", "refused", "rejected"):
        return _after_no_result(work, step, run)
    if step.tool and run:
        return _after_a_call(work, runbook, step, run)
    if proven or (run and run.status == "done" and agrees(step.expect, run.output, case.values)):
        work.note(filled(step.text, case.values), f"Verified by {step.event or step.poll}")
        return work.resolve("verified")
    return _without_evidence(work, runbook, step, run)


def _after_no_result(work: Casework, step: Step, run: ToolRun) -> None:
    work.note(
        _name(work, step),
        f"Rejected by {run.decided_by}" if run.status == "rejected" else f"Failed: {run.error}",
    )
    if work.case.said_it_works:
        work.resolve("said_so")
    else:
        work.case.recommendation = (
            f"“{_name(work, step)}” did not go through. Look at why, and carry on by hand."
        )
        work.signs.add("tool_failed" if run.status == "failed" else "unsafe")


def _after_a_call(work: Casework, runbook: Runbook, step: Step, run: ToolRun) -> None:
    case = work.case
    if run.status == "awaiting_approval":
        if case.until and work.now >= case.until:
            work.note(_name(work, step), "Nobody approved it in time")
            work.signs.add("unsafe")
        return
    if case.stage == "approval":
        case.until = None
        work.report("approved", tool=mid_sentence(_name(work, step)))
        work.reach("tool")
    if run.status == "done":
        case.values |= run.output
        work.note(
            _name(work, step), ", ".join(f"{name}: {value}" for name, value in run.output.items()) or "Done"
        )
        _enter(work, runbook, after_success(runbook, step, case.values, None))


def _without_evidence(work: Casework, runbook: Runbook, step: Step, run: ToolRun | None) -> None:
    case = work.case
    assert case.until
    if work.now >= case.until:
        work.note(filled(step.text, case.values), f"No evidence within {step.minutes} minutes")
        if case.said_it_works:
            return work.resolve("said_so")
        work.say(work.words("not_verified"))
        _enter(work, runbook, after_failure(runbook, step))
    elif run and run.status == "done":
        waited = timedelta(minutes=step.minutes) - (case.until - work.now)
        work.run_delay = min(max(waited / 4, QUICKEST_POLL), SLOWEST_POLL)
        _queue(work, step)
    return None
