"""Emails about conversations: unseen replies to a visitor, and new assignments to a team member."""

from uuid import UUID

from deskbell.conversations.queries import get_last_seen_number, list_messages, lock_conversation, mark_seen
from deskbell.conversations.wording import Wording
from deskbell.infra.settings import Settings
from deskbell.infra.text import pluralize
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business, dashboard_url
from deskbell.tenants.service import get_business


async def email_unseen_replies(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    profile = (await get_business(runtime.database, tenant_id)).profile
    async with runtime.database.transaction(tenant_id) as tx:
        if await get_last_seen_number(tx, conversation_id) is None:
            return
        conversation = await lock_conversation(tx, conversation_id)
        seen = await get_last_seen_number(tx, conversation_id) or 0
        unseen = await list_messages(tx, conversation_id, seen, conversation.last_number)
        if conversation.email and (replies := [each for each in unseen if each.role == "staff"]):
            words = Wording(profile.name, {}, conversation.chat_language)
            email = Email(
                kind="reply",
                language=words.language,
                sender_name=profile.name,
                to=conversation.email,
                reply_to=profile.owner_email,
                subject=words("staff_replied_subject"),
                heading=words("staff_replied_subject"),
                opening=words("staff_replied"),
                quotes=tuple((each.staff_name or profile.name, each.text) for each in replies),
                closing=words("staff_replied_closing"),
            )
            await queue_emails(tx, runtime.settings, email)
            await mark_seen(tx, conversation, conversation.last_number)


def assigned_chats_email(settings: Settings, business: Business, to: str, chat_ids: list[UUID]) -> Email:
    """Says nothing of the visitors, so that it is no record of them."""
    inbox = dashboard_url(settings, business, "inbox")
    if len(chat_ids) == 1:
        what, button = "a chat", ("Open the chat", f"{inbox}/{chat_ids[0]}")
    else:
        what, button = pluralize(len(chat_ids), "chat"), ("Open your chats", f"{inbox}?assigned=me")
    return Email(
        kind="assigned",
        sender_name=business.profile.name,
        to=to,
        subject=f"Assigned to you: {what}",
        heading="Assigned to you",
        opening=f"You have been given {what} at {business.profile.name}.",
        button=button,
    )
