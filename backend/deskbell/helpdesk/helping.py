"""A Get help case, up to its fix: classify, retrieve, diagnose, then go ahead, ask or give up."""

from msgspec.structs import replace

from deskbell.helpdesk import following
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.diagnosis import (
    Diagnosis,
    diagnose,
    reason_to_give_up,
    reasons_not_to_try,
    says_enough,
    still_possible,
)
from deskbell.helpdesk.products import product_named
from deskbell.helpdesk.remedies import could_be_the_cause, only_instructs
from deskbell.helpdesk.supervisor import supervise
from deskbell.helpdesk.tools import RetryKb
from deskbell.knowledge.causes import Cause, is_current
from deskbell.tools.registry import NotAllowed

MOST_CLARIFIERS = 2
MOST_FIXES = 3
WORDS_OF_A_HINT = 2


async def look_into(work: Casework) -> None:
    case, helpdesk = work.case, work.agent.helpdesk
    case.product = case.product or product_named(helpdesk, case.problem)
    if not case.product and (on_page := helpdesk.product(work.agent.page.product)):
        case.product = str(on_page.key)
    try:
        found = await work.agent.use(RetryKb(case.problem)) if case.said else []
    except NotAllowed:  # The helpdesk has been turned off since the case began.
        return work.signs.add("unsafe")
    found = [cause for cause in found if could_be_the_cause(helpdesk, cause)]
    diagnosis = _diagnosed(work, still_possible(found, case.ruled_out))
    if work.signs:
        return None
    is_terse = diagnosis.level == "low" and len(case.problem.split()) <= WORDS_OF_A_HINT
    is_vague = diagnosis.level != "high" and not says_enough(case.problem)
    if (is_terse or is_vague) and case.asked.count("problem") < 2:
        return work.reach("problem")
    if work.model and (leads := await supervise(work, work.model, diagnosis)):
        diagnosis = _with_leads(work, diagnosis, leads)
    return _go_on(work, diagnosis)


def _diagnosed(work: Casework, causes: list[Cause]) -> Diagnosis:
    case, helpdesk = work.case, work.agent.helpdesk
    diagnosis = case.diagnosis = diagnose(helpdesk, case.problem, case.product, causes)
    work.signs |= reasons_not_to_try(helpdesk, case.problem, diagnosis)
    return diagnosis


def _with_leads(work: Casework, diagnosis: Diagnosis, leads: list[Cause]) -> Diagnosis:
    """What a model's own search found is only ever put to the visitor as a question."""
    low = work.agent.helpdesk.band_for(diagnosis.product, diagnosis.category).low
    known = {*work.case.ruled_out, *(cause.entry_id for cause in diagnosis.causes)}
    leads = [each for each in leads if could_be_the_cause(work.agent.helpdesk, each)]
    new = {each.entry_id: each for each in leads if each.told.title and each.confidence >= low}
    if more := [cause for entry_id, cause in new.items() if entry_id not in known]:
        diagnosis = work.case.diagnosis = replace(
            diagnosis, level="medium", causes=(*more, *diagnosis.causes)[:3]
        )
    return diagnosis


def _go_on(work: Casework, diagnosis: Diagnosis) -> None:
    case, helpdesk = work.case, work.agent.helpdesk
    if diagnosis.level == "high" and not diagnosis.runbook and only_instructs(diagnosis.causes[0]):
        diagnosis = case.diagnosis = replace(diagnosis, level="medium")
    if diagnosis.level == "high":
        _act_on(work, diagnosis)
    elif not case.product and len(helpdesk.products) > 1 and not case.tried and "product" not in case.asked:
        case.products = helpdesk.products
        work.reach("product")
    elif diagnosis.level == "medium" and case.asked.count("clarify") < MOST_CLARIFIERS:
        work.reach("clarify")
    else:
        has_tried = bool({"clarify", "fix"} & {*case.asked}) or not says_enough(case.problem)
        work.signs.add(reason_to_give_up(diagnosis, has_tried=has_tried))


def _act_on(work: Casework, diagnosis: Diagnosis) -> None:
    runbook = next((each for each in work.agent.helpdesk.runbooks if each.key == diagnosis.runbook), None)
    if runbook:
        following.begin(work, runbook)
    elif diagnosis.causes[0].told.remedy:
        work.reach("fix")
    else:
        work.signs.add("defect" if diagnosis.causes[0].kind == "known_issue" else "cannot_do")


async def pick_cause(work: Casework, cause: Cause) -> None:
    business = work.agent.business
    if not await is_current(work.agent.runtime, business, cause, business.today(work.now)):
        return await look_into(work)
    diagnosis = _diagnosed(work, [replace(cause, confidence=1)])
    if not work.signs:
        _act_on(work, diagnosis)
    return None


def reject_causes(work: Casework, diagnosis: Diagnosis) -> None:
    work.case.ruled_out += [cause.entry_id for cause in diagnosis.shown]
    work.note("Suggested " + ", ".join(cause.title for cause in diagnosis.shown), "None of them")
    left = tuple(cause for cause in diagnosis.causes if cause not in diagnosis.shown)
    work.case.diagnosis = replace(diagnosis, level="medium", causes=left)
    _go_on(work, work.case.diagnosis)


async def after_fix(work: Casework, diagnosis: Diagnosis, result: str) -> None:
    cause = diagnosis.causes[0]
    work.note(f"The fix for “{cause.title}”", following.RESULTS[result])
    if result == "solved":
        return work.resolve("said_so")
    work.case.ruled_out.append(cause.entry_id)
    work.case.recommendation = cause.escalate_when
    if work.case.asked.count("fix") >= MOST_FIXES:
        return work.signs.add(reason_to_give_up(diagnosis, has_tried=True))
    return await look_into(work)
