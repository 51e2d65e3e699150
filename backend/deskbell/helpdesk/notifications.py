"""Who is told what when a visitor's ticket is filed, finished or reopened."""

from datetime import timedelta

from deskbell.accounts.queries import list_members
from deskbell.conversations.context import ConversationContext
from deskbell.helpdesk.emails import reopened_ticket_email, reporter_email
from deskbell.infra.ids import hash_token
from deskbell.mail.queries import cancel_emails_about
from deskbell.mail.service import queue_emails
from deskbell.rate_limits import RateLimit, try_hit
from deskbell.tasks.queries import add_task
from deskbell.tickets.queries import find_report, has_newer_report
from deskbell.tickets.reporters import reopened_task_key
from deskbell.tickets.tables import Ticket, TicketReportRow

# A visitor can type anyone's address.
RECEIPT_LIMIT = RateLimit(what="ticket receipts", window=timedelta(days=1), per_client=20, per_business=2000)
RECEIPTS_PER_ADDRESS_LIMIT = RateLimit(what="receipts to one address", window=timedelta(days=1), per_client=5)


async def send_receipt(context: ConversationContext, ticket: Ticket) -> None:
    """Replaces an unsent receipt, which may be to a mistyped address."""
    tx, to, client = context.tx, context.conversation.email, context.client
    if not to or not (report := await find_report(tx, ticket.id, context.conversation.id)):
        return
    await cancel_emails_about(tx, report.id)
    address = client and hash_token(to.lower()).hex()
    if await try_hit(tx, RECEIPT_LIMIT, client) and await try_hit(tx, RECEIPTS_PER_ADDRESS_LIMIT, address):
        await queue_emails(tx, context.settings, reporter_email(context, ticket, report, to))


async def update_reporter(context: ConversationContext, ticket: Ticket, report: TicketReportRow) -> None:
    """Emails that the ticket is finished, once to each address. Reopened, it withdraws an unsent email."""
    tx, to = context.tx, context.conversation.email
    report.told_finished = ticket.finished
    await tx.save(report)
    if not ticket.finished:
        await cancel_emails_about(tx, report.id)
    elif to and not await has_newer_report(tx, report, to):
        await queue_emails(tx, context.settings, reporter_email(context, ticket, report, to))


async def notify_team_of_reopening(context: ConversationContext, ticket: Ticket, note: str) -> None:
    """Emails the owner and the assignee, and adds a task in case email is not set up."""
    tx = context.tx
    assignees = {each.email for each in await list_members(tx) if each.email == ticket.assignee}
    recipients = sorted({context.business.profile.owner_email, *assignees})
    emails = [reopened_ticket_email(context, ticket, to, note) for to in recipients]
    await queue_emails(tx, context.settings, *emails)
    await add_task(
        tx,
        reopened_task_key(ticket),
        f"{ticket.reference} was reopened",
        conversation_id=context.conversation.id,
        page=f"tickets/{ticket.id}",
    )
