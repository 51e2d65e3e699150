"""Runs a case's runbook step by step."""

from datetime import timedelta

from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.evidence import judge_events
from deskbell.helpdesk.runbook import (
    Runbook,
    RunbookOption,
    RunbookStep,
    extract_by_example,
    fill_placeholders,
    next_step_after_failure,
    next_step_after_success,
    values_match,
)
from deskbell.infra.text import truncate, uncapitalize
from deskbell.tools.policy import get_permission_denial
from deskbell.tools.queries import get_tool_run
from deskbell.tools.tables import ToolRun

APPROVAL_TIMEOUT = timedelta(days=1)
MIN_POLL_INTERVAL = timedelta(seconds=5)
MAX_POLL_INTERVAL = timedelta(minutes=5)
ATTEMPT_RESULTS = {
    "solved": "The visitor said that it worked",
    "failed": "Tried without success",
    "not_it": "The visitor said that it does not apply",
    "decline": "The visitor declined",
}


def start_runbook(work: Casework, runbook: Runbook) -> None:
    work.case.runbook, work.case.acted_at = runbook, work.now
    work.say(" ".join(filter(None, [work.words("looks_like", problem=runbook.name), runbook.cause])))
    _enter_step(work, runbook, runbook.steps[0])


def _enter_step(
    work: Casework, runbook: Runbook, step: RunbookStep | None, *, after_failure: bool = False
) -> None:
    case = work.case
    case.until, case.consented = None, False
    if not step or step.escalate:
        case.recommendation = fill_placeholders(step.text, case.values) if step else case.recommendation
        if after_failure or not step:
            work.give_up("runbook_exhausted")
        else:  # The runbook itself sends this kind of case to a person.
            work.escalation_reasons.add("runbook_exhausted")
        return
    case.step_key = step.key
    if step.ask and step.like and (known := extract_by_example(step.like, case.problem)):
        handle_answer(work, runbook, step, known)
    elif step.ask:
        work.enter_stage("ask")
    elif step.verify:
        case.until = work.now + timedelta(minutes=step.minutes)
        work.enter_stage("verify")
        if step.poll:
            _prepare_tool_run(work, step)
    else:
        case.said_it_works = False
        if step.instruct:
            case.acted_at = work.now
            work.enter_stage("instruct")
        elif _needs_consent(work, step):
            work.enter_stage("consent")
        else:
            _start_tool_step(work, step)


def _leave_failed_step(work: Casework, runbook: Runbook, step: RunbookStep) -> None:
    work.case.said_it_works = False
    _enter_step(work, runbook, next_step_after_failure(runbook, step), after_failure=True)


def _needs_consent(work: Casework, step: RunbookStep) -> bool:
    """A tool that would be refused anyway goes straight on, to be refused on the record."""
    tool = work.agent.tools.find(step.text)
    if not tool or tool.policy.risk == "low":
        return False
    return not get_permission_denial(tool.policy, work.agent.rights)


def _start_tool_step(work: Casework, step: RunbookStep) -> None:
    _prepare_tool_run(work, step)
    if work.run and work.run.status == "awaiting_approval":
        work.case.until = work.now + APPROVAL_TIMEOUT
        work.report_progress("awaiting_approval")
        work.enter_stage("approval")
    else:
        work.report_progress("running_tool", tool=uncapitalize(_tool_name(work, step)))
        work.enter_stage("tool")


def _prepare_tool_run(work: Casework, step: RunbookStep) -> None:
    case, key = work.case, str(step.tool or step.poll)
    tool = work.agent.helpdesk.tool(key)
    values = case.values | {name: fill_placeholders(text, case.values) for name, text in step.input.items()}
    work.run = ToolRun(
        tenant_id=work.agent.business.id,
        conversation_id=work.agent.conversation.id,
        tool=key,
        risk=tool.risk if tool else "high",
        status="awaiting_approval" if tool and tool.risk == "high" and case.consented else "queued",
        input={name: value for name, value in values.items() if tool and name in tool.input},
    )
    case.run_id = work.run.id


def _tool_name(work: Casework, step: RunbookStep) -> str:
    tool = work.agent.helpdesk.tool(step.tool or step.poll)
    return tool.name if tool else str(step.tool or step.poll)


def _record_step(work: Casework, step: RunbookStep, result: str) -> None:
    name = _tool_name(work, step) if step.tool else fill_placeholders(step.text, work.case.values)
    work.record_attempt(name, result)


def handle_answer(
    work: Casework, runbook: Runbook, step: RunbookStep, text: str, chosen: RunbookOption | None = None
) -> None:
    case = work.case
    _record_step(work, step, truncate(text, 500))
    if step.save_as:
        case.values[step.save_as] = text
    _enter_step(work, runbook, next_step_after_success(runbook, step, case.values, chosen))


def handle_unknown_answer(work: Casework, runbook: Runbook, step: RunbookStep) -> None:
    """The runbook goes on if it has a way that does not depend on the answer."""
    case = work.case
    _record_step(work, step, "The visitor does not know")
    has_a_default = step.next or not any(option.next for option in step.options)
    is_needed = any(step.save_as in _values_used(work, later) for later in runbook.steps_after(step))
    if has_a_default and not is_needed:
        _enter_step(work, runbook, next_step_after_success(runbook, step, case.values, None))
    else:
        question = fill_placeholders(step.text, case.values)
        case.recommendation = f"Find this out, and carry on by hand: {question}"
        work.escalation_reasons.add("unidentified")


def _values_used(work: Casework, step: RunbookStep) -> set[str]:
    tool = work.agent.helpdesk.tool(step.tool or step.poll)
    return step.referenced_values | {name for name in (tool.input if tool else ()) if name not in step.input}


def handle_reaction(work: Casework, runbook: Runbook, step: RunbookStep, result: str) -> None:
    """Handles the visitor's reaction to an instruction, a request for consent, or the wait for evidence."""
    case = work.case
    if result == "go":
        case.consented, case.acted_at = True, work.now
        _start_tool_step(work, step)
        return
    _record_step(work, step, ATTEMPT_RESULTS[result])
    if step.instruct and result != "not_it":
        case.fixes_tried.append(fill_placeholders(step.text, case.values))
    case.said_it_works = result == "solved"
    if not case.said_it_works:
        _leave_failed_step(work, runbook, step)
    elif step.instruct and (check := runbook.verify_step_after(step)):
        _enter_step(work, runbook, check)
    else:
        work.accept_success()


async def check_progress(work: Casework) -> None:
    """Moves on if the tool run, approval or evidence that the case waits for has come. Idempotent."""
    case = work.case
    if not (runbook := case.runbook) or not (step := case.step) or case.waits_for == "visitor":
        return
    async with work.agent.runtime.database.transaction(work.agent.business.id) as tx:
        run = await get_tool_run(tx, case.run_id) if case.run_id and (step.tool or step.poll) else None
        check = await judge_events(tx, case)
    if step.poll and run and run.status == "done":
        check = "passed" if values_match(step.expect, run.output, case.values) else "failed"
    if check == "failed":
        case.failed_check = step.key
    if run and run.status in ("failed", "refused", "rejected"):
        _handle_failed_run(work, step, run)
    elif step.tool and run:
        _handle_tool_run(work, runbook, step, run)
    elif check == "passed":
        _resolve_as_verified(work, step)
    else:
        _handle_no_evidence(work, runbook, step, run)


async def accept_late_evidence(work: Casework) -> bool:
    """Resolves a case whose check had failed, if an event has since shown that the fix worked."""
    async with work.agent.runtime.database.transaction(work.agent.business.id) as tx:
        check = await judge_events(tx, work.case)
    if check != "passed" or not (step := work.case.step):
        return False
    _resolve_as_verified(work, step)
    return True


def _resolve_as_verified(work: Casework, step: RunbookStep) -> None:
    _record_step(work, step, f"Verified by {step.event or step.poll}")
    work.resolve("verified")


def _handle_failed_run(work: Casework, step: RunbookStep, run: ToolRun) -> None:
    name = _tool_name(work, step)
    result = f"Rejected by {run.decided_by}" if run.status == "rejected" else f"Failed: {run.error}"
    work.record_attempt(name, result)
    if work.case.said_it_works and not work.case.check_is_failing:
        work.accept_success(unconfirmed=True)
    else:
        work.case.recommendation = f"“{name}” did not go through. Look at why, and carry on by hand."
        work.escalation_reasons.add("tool_failed" if run.status == "failed" else "unsafe")


def _handle_tool_run(work: Casework, runbook: Runbook, step: RunbookStep, run: ToolRun) -> None:
    case = work.case
    if run.status == "awaiting_approval":
        if case.until and work.now >= case.until:
            _record_step(work, step, "Nobody approved it in time")
            work.escalation_reasons.add("unsafe")
        return
    if case.stage == "approval":
        case.until = None
        work.report_progress("approved", tool=uncapitalize(_tool_name(work, step)))
        work.enter_stage("tool")
    if run.status == "done":
        case.values |= run.output
        if case.consented:
            case.fixes_tried.append(_tool_name(work, step))
        output = ", ".join(f"{name}: {value}" for name, value in run.output.items())
        _record_step(work, step, output or "Done")
        _enter_step(work, runbook, next_step_after_success(runbook, step, case.values, None))


def _handle_no_evidence(work: Casework, runbook: Runbook, step: RunbookStep, run: ToolRun | None) -> None:
    case = work.case
    assert case.until
    if work.now >= case.until and case.check_is_failing:
        _record_step(work, step, f"The check still failed after {step.minutes} minutes")
        work.say(work.words("check_failed" if case.said_it_works else "not_verified"))
        _leave_failed_step(work, runbook, step)
    elif work.now >= case.until:
        _record_step(work, step, f"No evidence within {step.minutes} minutes")
        if case.said_it_works:
            work.accept_success(unconfirmed=True)
        else:
            work.say(work.words("not_verified"))
            _leave_failed_step(work, runbook, step)
    elif run and run.status == "done":
        waited = timedelta(minutes=step.minutes) - (case.until - work.now)
        work.run_delay = min(max(waited / 4, MIN_POLL_INTERVAL), MAX_POLL_INTERVAL)
        _prepare_tool_run(work, step)
