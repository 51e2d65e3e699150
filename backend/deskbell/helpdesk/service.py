"""Saves what a turn did to a case, in its transaction: files the ticket, queues tools, closes it."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from deskbell.conversations.context import ConversationContext
from deskbell.conversations.schemas import Conversation, next_mode
from deskbell.database.transaction import Transaction
from deskbell.escalation.queries import get_open_escalations
from deskbell.helpdesk.casework import CASE_CHANGED, Casework
from deskbell.helpdesk.engine import ticket_card
from deskbell.helpdesk.evidence import upgrade_to_verified
from deskbell.helpdesk.queries import cancel_tool_run, find_recorded_fix, load_case, save_case
from deskbell.helpdesk.schemas import Case, Severity
from deskbell.helpdesk.tickets import join_ticket
from deskbell.helpdesk.tool_runs import queue_tool_run
from deskbell.helpdesk.tools import FileTicket
from deskbell.infra.text import truncate
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.tickets.schemas import TicketPriority

CASE_RATE_LIMIT = RateLimit(
    what="requests for help", window=timedelta(hours=1), per_client=30, per_business=2000
)
CLOCK_SKEW = timedelta(seconds=10)
"""Jobs go by the database's clock, and one that comes before a deadline would find nothing to do."""

_PRIORITY_BY_SEVERITY: dict[Severity, TicketPriority] = {
    "critical": "P1",
    "high": "P2",
    "normal": "P3",
    "low": "P4",
}


async def file_draft(context: ConversationContext, work: Casework) -> None:
    case, conversation = work.case, context.conversation
    assert case.draft and case.diagnosis and conversation.mode == "ticket_review"
    # What the visitor took out of the draft is not filed.
    findings = replace(case.findings, problem="", recommendation=case.recommendation)
    priority = _PRIORITY_BY_SEVERITY[case.diagnosis.severity]
    call = FileTicket(case.draft.title, case.draft.description, priority, findings)
    ticket = await context.tools.run(context, call)
    case.ticket_id = ticket.id
    context.calls.append(call.tool)
    context.tx.count("tool_calls", call.tool)
    line = "filed" if conversation.email or conversation.phone else "filed_no_contact"
    work.say(work.words(line, reference=ticket.reference), ticket_card(work, ticket))
    work.end("filed")
    if case.diagnosis.severity == "critical":
        work.escalation_reasons.add("critical")


async def save_casework(context: ConversationContext, work: Casework, before: Case | None) -> None:
    tx, conversation, case = context.tx, context.conversation, work.case
    for change in work.changes:
        conversation.mode = next_mode(conversation.mode, change)
    if work.reopened:
        if fix := await find_recorded_fix(tx, case.id):
            ended_at, evidence = fix
            tx.uncount("cases_ended", "resolved_by_agent", ended_at)
            tx.uncount("fixes", evidence, ended_at)
    elif not before:
        await hit_limit(tx, CASE_RATE_LIMIT, context.client)
        tx.count("cases_started", case.goal)
    if before and before.run_id and work.reached and (case.stage != "tool" or work.run):
        await cancel_tool_run(tx, before.run_id)
    if case.outcome == "linked" and case.ticket_id:
        await join_ticket(context, case.ticket_id, case.problem)
    if case.outcome:
        await _close_case(tx, conversation, case, context.now)
        return
    if work.reached and case.question_key:
        tx.count("agent_questions", work.reached[-1])
    conversation.case_id, conversation.case_waits_for = case.id, case.waits_for
    conversation.case_title = work.words(f"case_{case.goal}") if not case.said else truncate(case.said[0], 80)
    if case != before:
        await save_case(tx, conversation, case, context.now)
    if work.run:
        await queue_tool_run(context, work.run, work.run_delay)
    if "verify" in work.reached:
        await CASE_CHANGED.enqueue(tx, conversation.id)  # The evidence may be there already.
    if case.until and work.reached:
        await CASE_CHANGED.enqueue(tx, conversation.id, case.until - context.now + CLOCK_SKEW)


async def _close_case(tx: Transaction, conversation: Conversation, case: Case, now: datetime) -> None:
    assert case.outcome
    if case.run_id:
        await cancel_tool_run(tx, case.run_id)
    if case.outcome == "escalated" and (escalations := await get_open_escalations(tx, [conversation.id])):
        case.ticket_id = escalations[conversation.id].ticket_id
    await save_case(tx, conversation, case, now)
    conversation.case_id = conversation.case_title = conversation.case_waits_for = None
    tx.count("cases_ended", case.outcome)
    if case.evidence:
        tx.count("fixes", case.evidence)
    if case.evidence == "said_so":
        await upgrade_to_verified(tx, case)


async def hand_case_to_staff(tx: Transaction, conversation: Conversation, now: datetime) -> None:
    if conversation.case_id:
        case = await load_case(tx, conversation.case_id)
        case.outcome, conversation.mode = "escalated", next_mode(conversation.mode, "end_case")
        await _close_case(tx, conversation, case, now)
