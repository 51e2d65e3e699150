"""The reminder to the owner when a first reply is overdue."""

from datetime import timedelta
from uuid import UUID

from sqlmodel import col, select

from deskbell.escalation.emails import conversation_url
from deskbell.infra import clock
from deskbell.jobs.queue import Job
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails
from deskbell.rate_limits import RateLimit, try_hit
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business
from deskbell.tickets.schemas import UNFINISHED_STATUSES
from deskbell.tickets.tables import Ticket

# Any visitor can open a ticket, so their number must not decide how much the owner is mailed.
OVERDUE_REMINDER_LIMIT = RateLimit(what="reminders of late replies", window=timedelta(days=1), per_client=50)


async def _send_overdue_reminder(runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    business, now = await get_business(runtime.database, tenant_id), clock.now()
    unanswered = select(Ticket).filter_by(id=ticket_id, replied_at=None, reminded_at=None)
    async with runtime.database.transaction(tenant_id) as tx:
        ticket = await tx.first(
            unanswered.where(col(Ticket.status).in_(UNFINISHED_STATUSES)).with_for_update()
        )
        if not ticket or not ticket.reply_due_at or not ticket.conversation_id:
            return
        if now < ticket.reply_due_at:
            await SEND_OVERDUE_REMINDER.enqueue(tx, ticket.id, ticket.reply_due_at - now)
            return
        ticket.reminded_at = now
        await tx.save(ticket)
        if runtime.settings.rate_limits == "on" and not await try_hit(tx, OVERDUE_REMINDER_LIMIT, "business"):
            return  # The ticket still shows as overdue.
        due = business.labels.moment(ticket.reply_due_at.astimezone(business.zone))
        letter = Email(
            kind="overdue",
            sender_name=business.profile.name,
            to=business.profile.owner_email,
            subject=f"Still waiting: {ticket.reference} {ticket.title}",
            heading="A visitor is still waiting",
            opening=f"A first reply to {ticket.reference} was due on {due}.",
            button=("Open the chat", conversation_url(runtime.settings, business, ticket.conversation_id)),
        )
        await queue_emails(tx, runtime.settings, letter)


SEND_OVERDUE_REMINDER = Job("escalation.remind", _send_overdue_reminder)
