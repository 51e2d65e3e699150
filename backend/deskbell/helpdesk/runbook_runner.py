"""Runs a case's runbook step by step."""

from datetime import timedelta

from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.evidence import has_evidence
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
MIN_POLL_INTERVAL, MAX_POLL_INTERVAL = timedelta(seconds=5), timedelta(minutes=5)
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


def _enter_step(work: Casework, runbook: Runbook, step: RunbookStep | None) -> None:
    case = work.case
    case.until, case.consented = None, False
    if not step or step.escalate:
        case.recommendation = fill_placeholders(step.text, case.values) if step else case.recommendation
        return work.escalation_reasons.add("runbook_exhausted")
    case.step_key = step.key
    if step.ask:
        known = step.like and extract_by_example(step.like, case.problem)
        return handle_answer(work, runbook, step, known) if known else work.enter_stage("ask")
    if step.verify:
        case.until = work.now + timedelta(minutes=step.minutes)
        work.enter_stage("verify")
        return _prepare_tool_run(work, step) if step.poll else None
    case.said_it_works = False
    if step.instruct:
        case.acted_at = work.now
        return work.enter_stage("instruct")
    return work.enter_stage("consent") if _needs_consent(work, step) else _start_tool_step(work, step)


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


def handle_answer(
    work: Casework, runbook: Runbook, step: RunbookStep, text: str, chosen: RunbookOption | None = None
) -> None:
    case = work.case
    work.record_attempt(fill_placeholders(step.text, case.values), truncate(text, 500))
    if step.save_as:
        case.values[step.save_as] = text
    _enter_step(work, runbook, next_step_after_success(runbook, step, case.values, chosen))


def handle_unknown_answer(work: Casework, runbook: Runbook, step: RunbookStep) -> None:
    """The runbook goes on if it has a way that does not depend on the answer."""
    case = work.case
    asked = fill_placeholders(step.text, case.values)
    work.record_attempt(asked, "The visitor does not know")
    has_a_default = step.next or not any(option.next for option in step.options)
    is_needed = any(step.save_as in _values_used(work, later) for later in runbook.steps_after(step))
    if has_a_default and not is_needed:
        return _enter_step(work, runbook, next_step_after_success(runbook, step, case.values, None))
    case.recommendation = f"Find this out, and carry on by hand: {asked}"
    return work.escalation_reasons.add("unidentified")


def _values_used(work: Casework, step: RunbookStep) -> set[str]:
    tool = work.agent.helpdesk.tool(step.tool or step.poll)
    return step.referenced_values | {name for name in (tool.input if tool else ()) if name not in step.input}


def handle_reaction(work: Casework, runbook: Runbook, step: RunbookStep, result: str) -> None:
    """To an instruction, a request for consent, or the wait for evidence."""
    case = work.case
    if result == "go":
        case.consented, case.acted_at = True, work.now
        return _start_tool_step(work, step)
    work.record_attempt(
        _tool_name(work, step) if step.tool else fill_placeholders(step.text, case.values),
        ATTEMPT_RESULTS[result],
    )
    case.said_it_works = result == "solved"
    if not case.said_it_works:
        return _enter_step(work, runbook, next_step_after_failure(runbook, step))
    check = runbook.verify_step_after(step) if step.instruct else None
    return _enter_step(work, runbook, check) if check else work.resolve("said_so")


async def check_progress(work: Casework) -> None:
    """Looks at what the case waits for. Safe to do at any time."""
    case = work.case
    if not (runbook := case.runbook) or not (step := case.step) or case.waits_for == "visitor":
        return None
    async with work.agent.runtime.database.transaction(work.agent.business.id) as tx:
        run = await get_tool_run(tx, case.run_id) if case.run_id and (step.tool or step.poll) else None
        proven = await has_evidence(tx, case)
    if run and run.status in ("failed", "refused", "rejected"):
        return _handle_failed_run(work, step, run)
    if step.tool and run:
        return _handle_tool_run(work, runbook, step, run)
    if proven or (run and run.status == "done" and values_match(step.expect, run.output, case.values)):
        work.record_attempt(
            fill_placeholders(step.text, case.values), f"Verified by {step.event or step.poll}"
        )
        return work.resolve("verified")
    return _handle_no_evidence(work, runbook, step, run)


def _handle_failed_run(work: Casework, step: RunbookStep, run: ToolRun) -> None:
    work.record_attempt(
        _tool_name(work, step),
        f"Rejected by {run.decided_by}" if run.status == "rejected" else f"Failed: {run.error}",
    )
    if work.case.said_it_works:
        work.resolve("said_so")
    else:
        work.case.recommendation = (
            f"“{_tool_name(work, step)}” did not go through. Look at why, and carry on by hand."
        )
        work.escalation_reasons.add("tool_failed" if run.status == "failed" else "unsafe")


def _handle_tool_run(work: Casework, runbook: Runbook, step: RunbookStep, run: ToolRun) -> None:
    case = work.case
    if run.status == "awaiting_approval":
        if case.until and work.now >= case.until:
            work.record_attempt(_tool_name(work, step), "Nobody approved it in time")
            work.escalation_reasons.add("unsafe")
        return
    if case.stage == "approval":
        case.until = None
        work.report_progress("approved", tool=uncapitalize(_tool_name(work, step)))
        work.enter_stage("tool")
    if run.status == "done":
        case.values |= run.output
        work.record_attempt(
            _tool_name(work, step),
            ", ".join(f"{name}: {value}" for name, value in run.output.items()) or "Done",
        )
        _enter_step(work, runbook, next_step_after_success(runbook, step, case.values, None))


def _handle_no_evidence(work: Casework, runbook: Runbook, step: RunbookStep, run: ToolRun | None) -> None:
    case = work.case
    assert case.until
    if work.now >= case.until:
        work.record_attempt(
            fill_placeholders(step.text, case.values), f"No evidence within {step.minutes} minutes"
        )
        if case.said_it_works:
            return work.resolve("said_so")
        work.say(work.words("not_verified"))
        _enter_step(work, runbook, next_step_after_failure(runbook, step))
    elif run and run.status == "done":
        waited = timedelta(minutes=step.minutes) - (case.until - work.now)
        work.run_delay = min(max(waited / 4, MIN_POLL_INTERVAL), MAX_POLL_INTERVAL)
        _prepare_tool_run(work, step)
    return None
