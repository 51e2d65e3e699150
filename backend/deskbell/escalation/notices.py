"""The email that tells an owner that a chat needs a person."""

from datetime import timedelta
from uuid import UUID

from deskbell.conversations.exchange import Exchange
from deskbell.conversations.transcript import messages_between
from deskbell.escalation.tables import Escalation, Reason
from deskbell.infra.limits import Limit, afford
from deskbell.infra.settings import Settings
from deskbell.infra.text import shortened
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.tenants.business import Business

ALERTS = Limit(what="requests for a person", window=timedelta(hours=1), per_client=10, per_business=200)
URGENT_ALERTS = Limit(what="emergencies", window=timedelta(hours=1), per_client=10, per_business=200)
"""Counted apart, so that a flood of ordinary requests cannot silence a gas leak."""
MESSAGES_QUOTED = 8

WHY: dict[Reason, str] = {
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


def chat_address(settings: Settings, business: Business, conversation_id: UUID) -> str:
    return f"{settings.public_url}/dashboard/{business.slug}/inbox/{conversation_id}"


async def email_owner(exchange: Exchange, escalation: Escalation) -> None:
    """A reply quotes it to the visitor, so the findings, which may be internal, stay on the ticket."""
    tx, business, conversation = exchange.tx, exchange.business, exchange.conversation
    if not await afford(tx, URGENT_ALERTS if escalation.priority == "urgent" else ALERTS, exchange.client):
        return  # The owner's mailbox is spared a flood. The chat is still escalated in the inbox.
    last = conversation.last_number
    earlier = await messages_between(tx, conversation.id, last - MESSAGES_QUOTED, last)
    said = [*((message.role, message.text) for message in earlier), ("visitor", exchange.text)]
    news = f"{conversation.name or 'A visitor'} {WHY[escalation.reason]}"
    rows = [("Name", conversation.name), ("Email", conversation.email), ("Phone", conversation.phone)]
    reachable = conversation.email or conversation.phone
    letter = Letter(
        kind="escalation",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        reply_to=conversation.email,
        subject=f"Urgent: {news}" if escalation.priority == "urgent" else news,
        heading="A chat needs you",
        opening=f"{news}, and has been told that someone from the team will follow up.",
        rows=tuple((label, value) for label, value in rows if value),
        quotes=tuple((role.title(), shortened(text, 600)) for role, text in said if text),
        button=("Open the chat", chat_address(exchange.settings, business, conversation.id)),
        closing=None
        if reachable
        else "They have been asked how to reach them. Their answer will be in the chat.",
    )
    await post(tx, exchange.settings, letter)
