"""A Get help case up to its fix: search the knowledge, diagnose, then offer a fix, ask or give up."""

from msgspec.structs import replace

from deskbell.escalation.schemas import EscalationReason
from deskbell.helpdesk import runbook_runner
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.diagnosis import (
    diagnose,
    is_only_how_to,
    is_possible_cause,
    is_specific,
    reason_to_give_up,
    reasons_to_escalate_at_once,
    remaining_causes,
)
from deskbell.helpdesk.llm_diagnosis import supervise
from deskbell.helpdesk.products import detect_product
from deskbell.helpdesk.schemas import Diagnosis
from deskbell.helpdesk.tools import RetryKb
from deskbell.knowledge.causes import Cause, is_cause_current
from deskbell.tools.registry import ToolNotAllowed

MAX_CLARIFYING_QUESTIONS = 2
MAX_FIXES = 3
MAX_TERSE_WORDS = 2


async def investigate(work: Casework) -> None:
    case, helpdesk = work.case, work.agent.helpdesk
    case.product = case.product or detect_product(helpdesk, case.problem)
    if not case.product and (on_page := helpdesk.product(work.agent.page.product)):
        case.product = str(on_page.key)
    try:
        found = await work.agent.call_tool(RetryKb(case.problem)) if case.said else []
    except ToolNotAllowed:  # The helpdesk has been turned off since the case began.
        work.escalation_reasons.add("unsafe")
        return
    found = [cause for cause in found if is_possible_cause(helpdesk, cause)]
    diagnosis = _update_diagnosis(work, remaining_causes(found, case.ruled_out))
    if work.escalation_reasons:
        return
    is_terse = diagnosis.level == "low" and len(case.problem.split()) <= MAX_TERSE_WORDS
    is_vague = diagnosis.level != "high" and not is_specific(case.problem)
    if (is_terse or is_vague) and case.asked.count("problem") < 2:
        work.enter_stage("problem")
        return
    if work.llm and (leads := await supervise(work, work.llm, diagnosis)):
        diagnosis = _add_llm_causes(work, diagnosis, leads)
    _choose_next_stage(work, diagnosis)


def _update_diagnosis(work: Casework, causes: list[Cause]) -> Diagnosis:
    case, helpdesk = work.case, work.agent.helpdesk
    diagnosis = case.diagnosis = diagnose(helpdesk, case.problem, case.product, causes)
    work.escalation_reasons |= reasons_to_escalate_at_once(helpdesk, case.problem, diagnosis)
    return diagnosis


def _add_llm_causes(work: Casework, diagnosis: Diagnosis, leads: list[Cause]) -> Diagnosis:
    """Adds the causes that the LLM's searches found. They are only ever put to the visitor as a question."""
    low = work.agent.helpdesk.band_for(diagnosis.product, diagnosis.category).low
    known = {*work.case.ruled_out, *(cause.entry_id for cause in diagnosis.causes)}
    leads = [each for each in leads if is_possible_cause(work.agent.helpdesk, each)]
    new = {each.entry_id: each for each in leads if each.told.title and each.confidence >= low}
    if more := [cause for entry_id, cause in new.items() if entry_id not in known]:
        causes = (*more, *diagnosis.causes)[:3]
        diagnosis = work.case.diagnosis = replace(diagnosis, level="medium", causes=causes)
    return diagnosis


def _choose_next_stage(work: Casework, diagnosis: Diagnosis) -> None:
    case, helpdesk = work.case, work.agent.helpdesk
    if diagnosis.level == "high" and not diagnosis.runbook and is_only_how_to(diagnosis.causes[0]):
        diagnosis = case.diagnosis = replace(diagnosis, level="medium")
    if diagnosis.level == "high":
        _start_fix(work, diagnosis)
    elif not case.product and len(helpdesk.products) > 1 and not case.tried and "product" not in case.asked:
        case.products = helpdesk.products
        work.enter_stage("product")
    elif diagnosis.level == "medium" and case.asked.count("clarify") < MAX_CLARIFYING_QUESTIONS:
        work.enter_stage("clarify")
    elif {"fix", "exhausted"} & {*case.asked}:
        work.give_up(reason_to_give_up(diagnosis, has_tried=True))
    else:
        has_tried = "clarify" in case.asked or not is_specific(case.problem)
        work.escalation_reasons.add(reason_to_give_up(diagnosis, has_tried=has_tried))


def _start_fix(work: Casework, diagnosis: Diagnosis) -> None:
    runbook = next((each for each in work.agent.helpdesk.runbooks if each.key == diagnosis.runbook), None)
    if runbook:
        runbook_runner.start_runbook(work, runbook)
    elif diagnosis.causes[0].told.remedy:
        work.enter_stage("fix")
    else:
        _report_no_fix(work, diagnosis.causes[0])


def _report_no_fix(work: Casework, cause: Cause) -> None:
    told = cause.told
    reason: EscalationReason = "defect" if cause.kind == "known_issue" else "cannot_do"
    if not told.title:  # It is internal, so only staff can say more.
        work.escalation_reasons.add(reason)
        return
    opening = work.words("looks_like", problem=told.title.rstrip(".?!"))
    work.say(" ".join(filter(None, [opening, told.cause, told.note, work.words("no_fix_yet")])))
    work.give_up(reason)


async def pick_cause(work: Casework, cause: Cause) -> None:
    business = work.agent.business
    if await is_cause_current(work.agent.runtime, business, cause, business.today(work.now)):
        diagnosis = _update_diagnosis(work, [replace(cause, confidence=1)])
        if not work.escalation_reasons:
            _start_fix(work, diagnosis)
    else:
        await investigate(work)


def reject_causes(work: Casework, diagnosis: Diagnosis) -> None:
    rejected = diagnosis.visible_causes
    work.case.ruled_out += [cause.entry_id for cause in rejected]
    work.record_attempt("Suggested " + ", ".join(cause.title for cause in rejected), "None of them")
    left = tuple(cause for cause in diagnosis.causes if cause not in rejected)
    work.case.diagnosis = replace(diagnosis, level="medium", causes=left)
    _choose_next_stage(work, work.case.diagnosis)


async def handle_fix_result(work: Casework, diagnosis: Diagnosis, result: str) -> None:
    cause = diagnosis.causes[0]
    work.record_attempt(f"The fix for “{cause.title}”", runbook_runner.ATTEMPT_RESULTS[result])
    if result == "solved":
        work.accept_success()
        return
    if result == "failed":
        work.case.fixes_tried.append(cause.told.remedy)
    work.case.ruled_out.append(cause.entry_id)
    work.case.recommendation = cause.escalate_when
    if work.case.asked.count("fix") >= MAX_FIXES:
        work.give_up(reason_to_give_up(diagnosis, has_tried=True))
    else:
        await investigate(work)


async def add_detail(work: Casework, text: str) -> None:
    """Keeps what the visitor adds after the fixes have run out. It may point to another one."""
    case = work.case
    case.said.append(text)
    work.say(work.words("detail_noted"))
    if not case.runbook and case.asked.count("fix") < MAX_FIXES:
        await investigate(work)
