"""Moves a case on by what the visitor has said or chosen."""

from deskbell.conversations.messages import Draft
from deskbell.helpdesk import drafting, following, helping
from deskbell.helpdesk.case import Case, Goal
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.products import product_named
from deskbell.helpdesk.runbook import answer_like
from deskbell.infra.text import one_line

LONGEST_ANSWER = 2000


async def pursue(work: Casework, goal: Goal) -> None:
    case = work.case
    if goal != case.goal:
        case.goal, case.asked, case.until = goal, [stage for stage in case.asked if stage != "problem"], None
    await (helping.look_into if goal == "help" else drafting.draft_or_ask)(work)


def cancel(work: Casework) -> None:
    work.say(work.words(f"cancelled_{work.case.goal}"))
    work.end("aborted")


async def reopen(work: Casework) -> None:
    """The visitor takes back that it works, so the last fix counts as failed."""
    case, work.reopened = work.case, True
    case.outcome, case.evidence, case.said_it_works = None, None, False
    work.say(work.words("reopened"))
    if case.stage in ("fix", "instruct", "verify"):
        await take_chip(work, "case:failed")
    else:
        work.signs.add("unidentified")


async def take_chip(work: Casework, chip: str, edited: Draft | None = None) -> None:
    """The chip must be one that the case's question offers."""
    case, name = work.case, chip.removeprefix("case:")
    diagnosis, runbook, step, index = (
        case.diagnosis,
        case.runbook,
        case.step,
        int(name) if name.isdigit() else None,
    )
    match case.stage:
        case "product":
            case.product = None if index is None else str(case.products[index].key)
            await helping.look_into(work)
        case "clarify" if diagnosis and index is not None:
            await helping.pick_cause(work, diagnosis.shown[index])
        case "clarify" if diagnosis:
            helping.reject_causes(work, diagnosis)
        case "fix" if diagnosis:
            await helping.after_fix(work, diagnosis, name)
        case "ask" if runbook and step and index is not None:
            following.answer(work, runbook, step, step.options[index].label, step.options[index])
        case "ask" if runbook and step:
            following.go_without_answer(work, runbook, step)
        case "instruct" | "consent" | "verify" if runbook and step:
            following.react(work, runbook, step, name)
        case "approval" if name == "solved":
            work.resolve("said_so")
        case "link" if index is not None:
            drafting.link(work, case.issues[index])
        case "review" if name == "file_ticket":
            work.files = True
        case "review" if name == "edit_draft" and edited:
            drafting.show(work, edited)
        case "review":
            work.reach("edit" if name == "edit_draft" else "context")
        case "edit" | "context" if case.draft:
            drafting.show(work, case.draft)
        case _:
            await drafting.draft_or_ask(work)


def takes_any_words(case: Case) -> bool:
    if case.stage == "ask":
        return bool(case.step and not case.step.options and not case.step.like)
    return case.stage not in ("fix", "instruct", "consent", "verify")


async def take_text(work: Casework, text: str) -> bool:
    """False if it is no answer to what was asked."""
    case, step = work.case, work.case.step
    match case.stage:
        case "problem" | "clarify" | "product" | "link" | "details":
            case.said.append(text)
            case.product = case.product or product_named(work.agent.helpdesk, text)
            await pursue(work, case.goal)
        case "contact":
            await drafting.draft_or_ask(work)
        case "ask" if case.runbook and step and not step.options:
            given = answer_like(step.like, text) if step.like else one_line(text)[:LONGEST_ANSWER]
            if not given:
                return False
            following.answer(work, case.runbook, step, given)
        case "edit" if case.draft:
            drafting.show(work, Draft(case.draft.title, text))
        case "review" | "context" if case.draft:
            drafting.show(work, Draft(case.draft.title, f"{case.draft.description}\n\n{text}"))
        case _:
            return False
    return True
