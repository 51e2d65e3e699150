"""The emails that notify an owner that a chat needs a person, or that a first reply is overdue."""

from datetime import timedelta
from uuid import UUID

from deskbell.conversations.context import ConversationContext
from deskbell.conversations.queries import list_messages
from deskbell.escalation.schemas import EscalationReason
from deskbell.escalation.tables import Escalation
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails
from deskbell.rate_limits import RateLimit, try_hit
from deskbell.tenants.business import Business, dashboard_url
from deskbell.tickets.tables import Ticket

ALERT_LIMIT = RateLimit(
    what="requests for a person", window=timedelta(hours=1), per_client=10, per_business=200
)
URGENT_ALERT_LIMIT = RateLimit(what="emergencies", window=timedelta(hours=1), per_client=10, per_business=200)
"""Counted apart, so that a flood of ordinary requests cannot silence a gas leak."""
MAX_QUOTED_MESSAGES = 8

REASON_DESCRIPTIONS: dict[EscalationReason, str] = {
    "asked": "asked for a person",
    "frustrated": "seems frustrated",
    "not_understood": "was not understood",
    "needs_a_person": "has a case that needs a person",
    "past_cap": "wants a booking that is past the limits on bookings by chat",
    "urgent": "has an emergency",
    "safety": "may be in danger",
    "critical": "has a critical problem",
    "unsafe": "needs something that could not be done safely",
    "tool_failed": "needs a tool that failed",
    "cannot_do": "wants something that the assistant cannot do",
    "defect": "may have found a defect",
    "runbook_exhausted": "has been through a runbook without success",
    "no_knowledge": "has a problem that your knowledge does not cover",
    "low_confidence": "has a problem that the assistant is unsure of",
    "unidentified": "has a problem that could not be identified",
}


def _inbox_button(settings: Settings, business: Business, conversation_id: UUID) -> tuple[str, str]:
    return "Open the chat", dashboard_url(settings, business, f"inbox/{conversation_id}")


async def send_escalation_email(context: ConversationContext, escalation: Escalation) -> None:
    """Notifies the owner. Findings stay on the ticket, since a reply would quote them to the visitor."""
    tx, business, conversation = context.tx, context.business, context.conversation
    is_urgent = escalation.priority == "urgent"
    if not await try_hit(tx, URGENT_ALERT_LIMIT if is_urgent else ALERT_LIMIT, context.client):
        return  # The owner's mailbox is spared a flood. The chat is still escalated in the inbox.
    last = conversation.last_number
    earlier = await list_messages(tx, conversation.id, last - MAX_QUOTED_MESSAGES, last)
    transcript = [*((message.role, message.text) for message in earlier), ("visitor", context.text)]
    headline = f"{conversation.name or 'A visitor'} {REASON_DESCRIPTIONS[escalation.reason]}"
    rows = [("Name", conversation.name), ("Email", conversation.email), ("Phone", conversation.phone)]
    unreachable = "They have been asked how to reach them. Their answer will be in the chat."
    email = Email(
        kind="escalation",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        reply_to=conversation.email,
        subject=f"Urgent: {headline}" if is_urgent else headline,
        heading="A chat needs you",
        opening=f"{headline}, and has been told that someone from the team will follow up.",
        rows=tuple((label, value) for label, value in rows if value),
        quotes=tuple((role.title(), truncate(text, 600)) for role, text in transcript if text),
        button=_inbox_button(context.settings, business, conversation.id),
        closing=None if conversation.email or conversation.phone else unreachable,
    )
    await queue_emails(tx, context.settings, email)


def build_overdue_email(settings: Settings, business: Business, ticket: Ticket) -> Email:
    assert ticket.reply_due_at and ticket.conversation_id
    due = business.labels.moment(ticket.reply_due_at.astimezone(business.zone))
    return Email(
        kind="overdue",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        subject=f"Still waiting: {ticket.reference} {ticket.title}",
        heading="A visitor is still waiting",
        opening=f"A first reply to {ticket.reference} was due on {due}.",
        button=_inbox_button(settings, business, ticket.conversation_id),
    )
