"""Advances a case by what the visitor has typed or chosen, and drafts its ticket."""

import re

from deskbell.conversations.schemas import (
    MAX_TICKET_DESCRIPTION_LENGTH,
    MAX_TICKET_TITLE_LENGTH,
    Card,
    CardRow,
    TicketDraft,
)
from deskbell.helpdesk import runbook_runner, troubleshooting
from deskbell.helpdesk.casework import Casework
from deskbell.helpdesk.diagnosis import diagnose, is_specific
from deskbell.helpdesk.products import detect_product
from deskbell.helpdesk.runbook import parse_answer_by_example
from deskbell.helpdesk.schemas import Case, CaseGoal, CaseStage, PublicTicket
from deskbell.helpdesk.tools import SearchExistingIssues
from deskbell.infra.errors import BadInput
from deskbell.infra.text import one_line, strip_unprintable, truncate

MAX_QUESTIONS = 3
MAX_ANSWER_LENGTH = 2000
MAX_TRIED_FIX_LENGTH = 200

_QUESTION_STAGES: set[CaseStage] = {"problem", "link", "details", "contact"}


async def _draft_or_ask(work: Casework) -> None:
    case, conversation = work.case, work.agent.conversation
    questions_left = MAX_QUESTIONS - sum(stage in _QUESTION_STAGES for stage in case.asked)
    needs_contact = not (conversation.email or conversation.phone) and "contact" not in case.asked
    # One vague reply gets a second chance.
    if not is_specific(case.problem) and ("problem" not in case.asked or case.asked == ["problem"]):
        return work.enter_stage("problem")
    if (
        questions_left > 0
        and work.agent.helpdesk.enabled
        and not {"link", "details", "contact"} & {*case.asked}
    ):
        case.issues = await work.agent.call_tool(SearchExistingIssues(case.problem))
        if case.issues:
            return work.enter_stage("link")
    if questions_left > needs_contact and not {"details", "contact", "exhausted"} & {*case.asked}:
        return work.enter_stage("details")
    if questions_left > 0 and needs_contact:
        return work.enter_stage("contact")
    sentences = re.split(r"(?<=[.!?])\s|\n", case.problem)
    title = truncate(next(filter(is_specific, sentences), case.problem), 100).rstrip(".")
    title = title[:1].upper() + title[1:] or work.words("ticket_untitled")
    return show_draft(work, TicketDraft(title, _draft_description(work)))


def _draft_description(work: Casework) -> str:
    paragraphs = [*work.case.said]
    if fixes := dict.fromkeys(truncate(one_line(fix), MAX_TRIED_FIX_LENGTH) for fix in work.case.fixes_tried):
        paragraphs.append("\n- ".join([work.words("already_tried"), *fixes]))
    return "\n\n".join(paragraphs)[:MAX_TICKET_DESCRIPTION_LENGTH]


def show_draft(work: Casework, draft: TicketDraft) -> None:
    case, helpdesk = work.case, work.agent.helpdesk
    title, description = one_line(draft.title)[:MAX_TICKET_TITLE_LENGTH], strip_unprintable(draft.description)
    if not title:
        raise BadInput("A ticket needs a title.")
    if len(description) > MAX_TICKET_DESCRIPTION_LENGTH:
        raise BadInput(
            f"A ticket's description can be at most {MAX_TICKET_DESCRIPTION_LENGTH:,} characters long."
        )
    case.draft = TicketDraft(title, description)
    causes = case.diagnosis.causes if case.diagnosis else ()
    product = case.product or detect_product(helpdesk, description)
    case.diagnosis = diagnose(helpdesk, description, product, causes)
    work.enter_stage("review")


def _link_to_ticket(work: Casework, ticket: PublicTicket) -> None:
    work.case.ticket_id = ticket.id
    work.say(work.words("linked", reference=ticket.reference), ticket_card(work, ticket))
    work.end("linked")


def ticket_card(work: Casework, ticket: PublicTicket) -> Card:
    return Card("ticket", ticket.reference, (CardRow(work.words("row_title"), ticket.title),))


async def advance_case(work: Casework, goal: CaseGoal) -> None:
    case = work.case
    if goal != case.goal:
        case.goal, case.until = goal, None
        case.asked = [stage for stage in case.asked if stage != "problem"]
    await (troubleshooting.investigate if goal == "help" else _draft_or_ask)(work)


async def catch_up(work: Casework) -> None:
    """Moves on if what the case waits for has come, or its time is up. Idempotent."""
    case = work.case
    if not case.pending_escalation:
        await runbook_runner.check_progress(work)
    elif case.check_is_failing and await runbook_runner.accept_late_evidence(work):
        return
    elif case.until and work.now >= case.until and work.agent.conversation.status != "resolved":
        work.escalation_reasons.add(case.pending_escalation)


def cancel_case(work: Casework) -> None:
    work.say(work.words(f"cancelled_{work.case.goal}"))
    work.end("aborted")


async def reopen_case(work: Casework) -> None:
    """Reopens a case whose visitor takes back that it works. The last fix counts as failed."""
    case = work.case
    case.outcome = case.evidence = None
    case.said_it_works = False
    work.reopened = True
    work.say(work.words("reopened"))
    if case.stage in ("fix", "instruct", "verify"):
        await handle_chip(work, "case:failed")
    elif case.pending_escalation:
        work.give_up(case.pending_escalation)
    else:
        work.escalation_reasons.add("unidentified")


async def handle_chip(work: Casework, chip: str, edited: TicketDraft | None = None) -> None:
    """Handles a chip, which must be one that the case's question offers."""
    case, name = work.case, chip.removeprefix("case:")
    diagnosis, runbook, step = case.diagnosis, case.runbook, case.step
    index = int(name) if name.isdigit() else None
    match case.stage:
        case "product":
            case.product = None if index is None else str(case.products[index].key)
            await troubleshooting.investigate(work)
        case "clarify" if diagnosis and index is not None:
            await troubleshooting.pick_cause(work, diagnosis.visible_causes[index])
        case "clarify" if diagnosis:
            troubleshooting.reject_causes(work, diagnosis)
        case "fix" if diagnosis:
            await troubleshooting.handle_fix_result(work, diagnosis, name)
        case "ask" if runbook and step and index is not None:
            runbook_runner.handle_answer(work, runbook, step, step.options[index].label, step.options[index])
        case "ask" if runbook and step:
            runbook_runner.handle_unknown_answer(work, runbook, step)
        case "instruct" | "consent" | "verify" if runbook and step:
            runbook_runner.handle_reaction(work, runbook, step, name)
        case "approval" | "exhausted" if name == "solved":
            work.accept_success()
        case "exhausted" if name == "create_ticket":
            await advance_case(work, "ticket")
        case "exhausted" if name == "human" and case.pending_escalation:
            work.escalation_reasons.add(case.pending_escalation)
        case "exhausted":
            case.asked_outright = False
        case "link" if index is not None:
            _link_to_ticket(work, case.issues[index])
        case "review" if name == "file_ticket":
            work.should_file_ticket = True
        case "review" if name == "edit_draft" and edited:
            show_draft(work, edited)
        case "review":
            work.enter_stage("edit" if name == "edit_draft" else "context")
        case "edit" | "context" if case.draft:
            show_draft(work, case.draft)
        case _:
            await _draft_or_ask(work)


def accepts_free_text(case: Case) -> bool:
    if case.stage == "ask":
        return bool(case.step and not case.step.options and not case.step.like)
    return case.stage not in ("fix", "instruct", "consent", "verify")


async def handle_text(work: Casework, text: str) -> bool:
    """Handles a typed answer. Returns False if it does not answer what was asked."""
    case, step = work.case, work.case.step
    match case.stage:
        case "problem" | "clarify" | "product" | "link" | "details":
            case.said.append(text)
            case.product = case.product or detect_product(work.agent.helpdesk, text)
            await advance_case(work, case.goal)
        case "exhausted":
            await troubleshooting.add_detail(work, text)
        case "contact":
            await _draft_or_ask(work)
        case "ask" if case.runbook and step and not step.options:
            answer = (
                parse_answer_by_example(step.like, text) if step.like else one_line(text)[:MAX_ANSWER_LENGTH]
            )
            if not answer:
                return False
            runbook_runner.handle_answer(work, case.runbook, step, answer)
        case "edit" if case.draft:
            show_draft(work, TicketDraft(case.draft.title, text))
        case "review" | "context" if case.draft:
            show_draft(work, TicketDraft(case.draft.title, f"{case.draft.description}\n\n{text}"))
        case _:
            return False
    return True
