"""The ticket that each escalation opens, and its deadline for a first reply."""

from datetime import datetime, timedelta
from uuid import UUID

from msgspec.structs import replace
from sqlmodel import col, select, update

from deskbell.conversations.exchange import Exchange
from deskbell.conversations.transcript import recent_messages
from deskbell.escalation.notices import WHY, chat_address
from deskbell.escalation.opening_hours import after_open_hours
from deskbell.escalation.policy import EscalateToHuman
from deskbell.escalation.tables import Priority
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.jobs import Job
from deskbell.infra.limits import Limit, afford
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import shortened
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.tenants.business import find_business
from deskbell.tickets.github.updating import mirrored_parts, queue_updates
from deskbell.tickets.tables import UNFINISHED, Findings, Ticket, TicketPriority
from deskbell.tickets.tickets import emit_ticket, get_ticket, open_ticket
from deskbell.tickets.vectors import embed_again

TICKET_PRIORITY: dict[Priority, TicketPriority] = {"urgent": "P1", "high": "P2", "normal": "P3"}
LONGEST_PROBLEMS, MOST_ATTEMPTS = 20_000, 200
# Any visitor can open a ticket, so their number must not decide how much the owner is mailed.
REMINDERS = Limit(what="reminders of late replies", window=timedelta(days=1), per_client=50)


async def hand_off(exchange: Exchange, call: EscalateToHuman, earlier: UUID | None) -> Ticket:
    """While an earlier escalation is open, its ticket takes the news, and never becomes less urgent."""
    tx, business = exchange.tx, exchange.business
    due = after_open_hours(business, exchange.now, getattr(business.profile.reply_hours, call.priority))
    if earlier:
        ticket = await get_ticket(tx, earlier, lock=True)
        mirrored = mirrored_parts(ticket)
        if call.findings:
            await embed_again(tx, ticket)
        ticket.findings = _together(ticket.findings, call.findings)
        ticket.status = ticket.status if ticket.status in UNFINISHED or not call.findings else "open"
        ticket.priority = min(ticket.priority, TICKET_PRIORITY[call.priority])
        await queue_updates(tx, ticket, mirrored)
    else:
        findings = call.findings or Findings()
        findings = replace(findings, problem=findings.problem or await _last_words(exchange))
        ticket = Ticket(
            tenant_id=tx.tenant_id,
            origin="hand_off",
            title=shortened(findings.problem, 100) or f"A visitor {WHY[call.reason]}",
            description=f"The visitor {WHY[call.reason]}.",
            priority=TICKET_PRIORITY[call.priority],
            conversation_id=exchange.conversation.id,
            findings=findings,
        )
        await open_ticket(tx, ticket)
    if not ticket.reply_due_at or due < ticket.reply_due_at:
        ticket.reply_due_at = due
        await REMIND_OF_DEADLINE.enqueue(tx, ticket.id, due - exchange.now)
    await tx.save(ticket)
    if earlier:
        await emit_ticket(tx, "ticket.updated", ticket)
    return ticket


def _together(earlier: Findings | None, later: Findings | None) -> Findings | None:
    """A second case must not wipe out what staff have yet to read about the first."""
    if not earlier or not later:
        return later or earlier
    return Findings(
        problem=f"{earlier.problem}\n\n{later.problem}".strip()[-LONGEST_PROBLEMS:],
        diagnosis=later.diagnosis or earlier.diagnosis,
        confidence=(later if later.diagnosis else earlier).confidence,
        tried=(*earlier.tried, *later.tried)[-MOST_ATTEMPTS:],
        recommendation=later.recommendation or earlier.recommendation,
        details=tuple(dict.fromkeys((*earlier.details, *later.details)))[-MOST_ATTEMPTS:],
    )


async def _last_words(exchange: Exchange) -> str:
    earlier = await recent_messages(exchange.tx, exchange.conversation, 2)
    said = [*(message.text for message in earlier if message.role == "visitor"), exchange.text]
    return "\n".join(shortened(text, 500) for text in said if text)


async def note_first_reply(tx: Transaction, conversation_id: UUID, now: datetime) -> None:
    waiting = update(Ticket).filter_by(conversation_id=conversation_id, replied_at=None)
    await tx.execute(waiting.values(replied_at=now))


async def _remind(runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    business, now = await find_business(runtime.database, tenant_id), clock.now()
    unanswered = select(Ticket).filter_by(id=ticket_id, replied_at=None, reminded_at=None)
    async with runtime.database.transaction(tenant_id) as tx:
        ticket = await tx.first(unanswered.where(col(Ticket.status).in_(UNFINISHED)).with_for_update())
        if not ticket or not ticket.reply_due_at or not ticket.conversation_id:
            return
        if now < ticket.reply_due_at:
            await REMIND_OF_DEADLINE.enqueue(tx, ticket.id, ticket.reply_due_at - now)
            return
        ticket.reminded_at = now
        await tx.save(ticket)
        if runtime.settings.rate_limits == "on" and not await afford(tx, REMINDERS, "business"):
            return  # The ticket still shows as overdue.
        due = business.labels.moment(ticket.reply_due_at.astimezone(business.zone))
        letter = Letter(
            kind="overdue",
            sender_name=business.profile.name,
            to=business.profile.owner_email,
            subject=f"Still waiting: {ticket.reference} {ticket.title}",
            heading="A visitor is still waiting",
            opening=f"A first reply to {ticket.reference} was due on {due}.",
            button=("Open the chat", chat_address(runtime.settings, business, ticket.conversation_id)),
        )
        await post(tx, runtime.settings, letter)


REMIND_OF_DEADLINE = Job("escalation.remind", _remind)
