"""The helpdesk's emails to the owner."""

from deskbell.conversations.context import ConversationContext
from deskbell.infra.text import truncate
from deskbell.mail.schemas import Email
from deskbell.tickets.tables import Ticket
from deskbell.tools.tables import ToolRun


def _dashboard_url(context: ConversationContext, page: str) -> str:
    return f"{context.settings.public_url}/dashboard/{context.business.slug}/{page}"


def approval_email(context: ConversationContext, run: ToolRun) -> Email:
    return Email(
        kind="approval",
        about=context.conversation.id,
        sender_name=context.business.profile.name,
        to=context.business.profile.owner_email,
        subject=f"Approve {run.tool}?",
        heading="A tool needs your approval",
        opening=f"{context.conversation.name or 'A visitor'} is waiting. Nothing happens until you decide.",
        rows=(("Tool", run.tool), *((name, truncate(str(value), 200)) for name, value in run.input.items())),
        button=("Review it", _dashboard_url(context, "approvals")),
    )


def new_ticket_email(context: ConversationContext, ticket: Ticket) -> Email:
    return Email(
        kind="ticket",
        sender_name=context.business.profile.name,
        to=context.business.profile.owner_email,
        reply_to=context.conversation.email,
        subject=f"{ticket.reference}: {ticket.title}",
        heading="A new ticket",
        opening=f"{context.conversation.name or 'A visitor'} has filed {ticket.reference}.",
        quotes=((ticket.title, truncate(ticket.description, 2000)),),
        button=("Open the ticket", _dashboard_url(context, f"tickets/{ticket.id}")),
    )
