"""The reminder to the owner when a first reply is overdue."""

from datetime import timedelta
from uuid import UUID

from deskbell.escalation.emails import build_overdue_email
from deskbell.escalation.queries import lock_unanswered_ticket
from deskbell.infra import clock
from deskbell.jobs.queue import Job
from deskbell.mail.service import queue_emails
from deskbell.rate_limits import RateLimit, try_hit
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business

# Any visitor can open a ticket, so their number must not decide how many emails the owner gets.
OVERDUE_REMINDER_LIMIT = RateLimit(what="reminders of late replies", window=timedelta(days=1), per_client=50)


async def _send_overdue_reminder(runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    now = clock.now()
    async with runtime.database.transaction(tenant_id) as tx:
        ticket = await lock_unanswered_ticket(tx, ticket_id)
        if not ticket or not ticket.reply_due_at or not ticket.conversation_id:
            return
        if now < ticket.reply_due_at:
            await SEND_OVERDUE_REMINDER.enqueue(tx, ticket.id, ticket.reply_due_at - now)
            return
        ticket.reminded_at = now
        await tx.save(ticket)
        if runtime.settings.rate_limits == "on" and not await try_hit(tx, OVERDUE_REMINDER_LIMIT, "business"):
            return  # The ticket still shows as overdue.
        await queue_emails(tx, runtime.settings, build_overdue_email(runtime.settings, business, ticket))


SEND_OVERDUE_REMINDER = Job("escalation.remind", _send_overdue_reminder)
