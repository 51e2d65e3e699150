"""The helpdesk's emails: to the team, and to visitors about their tickets."""

from deskbell.bookings.links import signed_link
from deskbell.conversations.context import ConversationContext
from deskbell.infra.text import truncate
from deskbell.mail.schemas import Email
from deskbell.tenants.business import dashboard_url
from deskbell.tickets.tables import Ticket, TicketReportRow
from deskbell.tools.tables import ToolRun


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
        button=("Review it", dashboard_url(context.settings, context.business, "approvals")),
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
        button=("Open the ticket", dashboard_url(context.settings, context.business, f"tickets/{ticket.id}")),
    )


def reopened_ticket_email(context: ConversationContext, ticket: Ticket, to: str, note: str) -> Email:
    visitor = context.conversation.name or "A visitor"
    return Email(
        kind="ticket",
        about=context.conversation.id,
        sender_name=context.business.profile.name,
        to=to,
        reply_to=context.conversation.email,
        subject=f"{ticket.reference} was reopened",
        heading="A ticket was reopened",
        opening=f"{visitor} has reopened {ticket.reference}, because they still need help with it.",
        quotes=((visitor, note),) if note else (),
        button=("Open the ticket", dashboard_url(context.settings, context.business, f"tickets/{ticket.id}")),
    )


def reporter_email(context: ConversationContext, ticket: Ticket, report: TicketReportRow, to: str) -> Email:
    """The receipt for a report or, once the ticket is finished, word of that.

    It quotes the visitor and a public title, and nothing else: the rest of a ticket is for the team.
    """
    words, profile = context.words, context.business.profile
    news = ticket.status if ticket.finished else "received"
    subject = words(f"mail_ticket_{news}_subject", ticket=ticket.reference)
    link = signed_link(context.settings, context.business, "ticket", report.id, to)
    return Email(
        kind=f"ticket_{news}",
        about=report.id,
        language=words.language,
        sender_name=profile.name,
        to=to,
        reply_to=profile.owner_email,
        subject=subject,
        heading=subject,
        opening=words(f"mail_ticket_{news}", ticket=ticket.reference),
        rows=((words("row_title"), ticket.title),) if ticket.public else (),
        quotes=((words("mail_ticket_you_wrote"), truncate(report.text, 300)),) if report.text else (),
        button=(words("mail_button_reopen" if ticket.finished else "mail_button_ticket"), link),
        signed_links=(link,),
    )
