"""Escalates a conversation: opens or updates its ticket, sets the reply deadline and notifies both sides."""

from uuid import UUID
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from deskbell.conversations.context import ConversationContext
from deskbell.conversations.queries import list_recent_messages, lock_conversation
from deskbell.conversations.wording import stock_lines
from deskbell.escalation.emails import REASON_DESCRIPTIONS, send_escalation_email
from deskbell.escalation.jobs import SEND_OVERDUE_REMINDER
from deskbell.escalation.policy import add_opening_hours, next_opening
from deskbell.escalation.queries import get_open_escalations, was_ever_escalated
from deskbell.escalation.schemas import EscalateToHuman, EscalationPriority
from deskbell.escalation.tables import Escalation
from deskbell.infra.text import truncate
from deskbell.tickets.github.mirror import mirrored_parts, queue_issue_updates
from deskbell.tickets.queries import get_ticket
from deskbell.tickets.reporters import notify_reporters
from deskbell.tickets.schemas import UNFINISHED_STATUSES, TicketFindings, TicketPriority
from deskbell.tickets.search import invalidate_embedding
from deskbell.tickets.service import emit_ticket_event, open_ticket
from deskbell.tickets.tables import Ticket
from deskbell.tools.registry import tool
from deskbell.webhooks.deliveries import emit_webhook_event

TICKET_PRIORITY: dict[EscalationPriority, TicketPriority] = {"urgent": "P1", "high": "P2", "normal": "P3"}
MAX_PROBLEM_LENGTH = 20_000
MAX_FINDINGS_ITEMS = 200


@tool(EscalateToHuman, risk="minor")
async def escalate_to_human(context: ConversationContext, call: EscalateToHuman) -> None:
    tx, conversation = context.tx, context.conversation
    earlier = (await get_open_escalations(tx, [conversation.id])).get(conversation.id)
    ticket = await _open_or_update_ticket(context, call, earlier.ticket_id if earlier else None)
    escalation = Escalation(
        tenant_id=tx.tenant_id,
        conversation_id=conversation.id,
        reason=call.reason,
        priority=call.priority,
        ticket_id=ticket.id,
    )
    # Asking twice must not email twice, but an emergency must not hide behind an earlier, calmer request.
    if earlier and (earlier.priority == "urgent" or call.priority != "urgent"):
        context.remark("escalated_already")
        if call.reason == "past_cap":  # Each is another booking to make.
            await send_escalation_email(context, escalation)
    else:
        # Reports count chats, each by its first reason.
        if not await was_ever_escalated(tx, conversation.id):
            tx.count("escalations", call.reason)
        await tx.save(escalation)
        await send_escalation_email(context, escalation)
        data = {
            "id": conversation.id,
            "reason": call.reason,
            "priority": call.priority,
            "ticket_id": ticket.id,
        }
        await emit_webhook_event(tx, "conversation.escalated", conversation.id, data)
        _notify_visitor(context, call)
    conversation.status = "escalated"
    if phone := context.business.profile.phone:
        context.remark("call_us", phone=phone)


async def reopen_hand_off(context: ConversationContext, ticket: Ticket) -> None:
    """Has the chat of a reopened hand-off wait for a person again, with a new deadline for the reply."""
    tx, business, conversation = context.tx, context.business, context.conversation
    ticket.reply_due_at = add_opening_hours(business, context.now, business.profile.reply_hours.normal)
    ticket.replied_at = ticket.reminded_at = None
    await tx.save(ticket)
    await SEND_OVERDUE_REMINDER.enqueue(tx, ticket.id, ticket.reply_due_at - context.now)
    if not await get_open_escalations(tx, [conversation.id]):
        await tx.save(
            Escalation(
                tenant_id=tx.tenant_id,
                conversation_id=conversation.id,
                reason="asked",
                priority="normal",
                ticket_id=ticket.id,
            )
        )
    conversation.status = "escalated"


def _notify_visitor(context: ConversationContext, call: EscalateToHuman) -> None:
    business = context.business
    is_obvious = call.reason == "cannot_do" and not call.findings
    if f"because_{call.reason}" in stock_lines() and not is_obvious:
        context.remark(f"because_{call.reason}")
    line = "escalated_urgent" if call.priority == "urgent" else "escalated"
    if opens := next_opening(business, context.now):
        labels = business.labels_in(context.words.language)
        zone = context.conversation.timezone
        local = opens.astimezone(ZoneInfo(zone)) if zone else opens
        day = labels.relative_day(local.date(), context.now.astimezone(local.tzinfo).date())
        suffix = f" {labels.zone(local)}" if local.utcoffset() != opens.utcoffset() else ""
        context.remark(f"{line}_closed", day=day, time=labels.time(local) + suffix)
    else:
        context.remark(line)


async def _open_or_update_ticket(
    context: ConversationContext, call: EscalateToHuman, earlier: UUID | None
) -> Ticket:
    """Opens a ticket, or adds to that of an open escalation, which never becomes less urgent."""
    tx, business = context.tx, context.business
    due = add_opening_hours(business, context.now, getattr(business.profile.reply_hours, call.priority))
    # Before the ticket, in the order that staff lock them.
    conversation = await lock_conversation(tx, context.conversation.id)
    if earlier:
        ticket = await get_ticket(tx, earlier, lock=True)
        mirrored = mirrored_parts(ticket)
        if call.findings:
            await invalidate_embedding(tx, ticket)
        ticket.findings = _merge_findings(ticket.findings, call.findings)
        if call.findings and ticket.status not in UNFINISHED_STATUSES:
            ticket.status = "open"
            await notify_reporters(tx, ticket)
        ticket.priority = min(ticket.priority, TICKET_PRIORITY[call.priority])
        await queue_issue_updates(tx, ticket, mirrored)
    else:
        findings = call.findings or TicketFindings()
        findings = replace(findings, problem=findings.problem or await _recent_visitor_text(context))
        ticket = Ticket(
            tenant_id=tx.tenant_id,
            origin="hand_off",
            title=truncate(findings.problem, 100) or f"A visitor {REASON_DESCRIPTIONS[call.reason]}",
            description=f"The visitor {REASON_DESCRIPTIONS[call.reason]}.",
            priority=TICKET_PRIORITY[call.priority],
            conversation_id=context.conversation.id,
            assignee=conversation.assignee,
            findings=findings,
        )
        await open_ticket(tx, ticket)
    if not ticket.reply_due_at or due < ticket.reply_due_at:
        ticket.reply_due_at = due
        await SEND_OVERDUE_REMINDER.enqueue(tx, ticket.id, due - context.now)
    await tx.save(ticket)
    if earlier:
        await emit_ticket_event(tx, "ticket.updated", ticket)
    return ticket


def _merge_findings(earlier: TicketFindings | None, later: TicketFindings | None) -> TicketFindings | None:
    """Combines them, so that a second case does not wipe out what staff have yet to read about the first."""
    if not earlier or not later:
        return later or earlier
    return TicketFindings(
        problem=f"{earlier.problem}\n\n{later.problem}".strip()[-MAX_PROBLEM_LENGTH:],
        diagnosis=later.diagnosis or earlier.diagnosis,
        confidence=(later if later.diagnosis else earlier).confidence,
        tried=(*earlier.tried, *later.tried)[-MAX_FINDINGS_ITEMS:],
        recommendation=later.recommendation or earlier.recommendation,
        details=tuple(dict.fromkeys((*earlier.details, *later.details)))[-MAX_FINDINGS_ITEMS:],
    )


async def _recent_visitor_text(context: ConversationContext) -> str:
    earlier = await list_recent_messages(context.tx, context.conversation, 2)
    texts = [*(message.text for message in earlier if message.role == "visitor"), context.text]
    return "\n".join(truncate(text, 500) for text in texts if text)
