"""Emails a visitor the staff replies that they have not seen."""

from uuid import UUID

from deskbell.conversations.queries import list_messages, lock_conversation, mark_seen
from deskbell.conversations.wording import Wording
from deskbell.mail.schemas import Email
from deskbell.mail.service import queue_emails
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business

# Whoever has written since has seen what came before.
_LAST_SEEN_NUMBER = """
    SELECT greatest(
        seen_number, (SELECT max(number) FROM messages WHERE conversation_id = $1 AND role = 'visitor')
    )
    FROM conversations WHERE id = $1 AND email IS NOT NULL
"""


async def email_unseen_replies(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    profile = (await get_business(runtime.database, tenant_id)).profile
    async with runtime.database.transaction(tenant_id) as tx:
        if await tx.sql.fetchval(_LAST_SEEN_NUMBER, conversation_id) is None:
            return
        conversation = await lock_conversation(tx, conversation_id)
        seen = await tx.sql.fetchval(_LAST_SEEN_NUMBER, conversation_id)
        unseen = await list_messages(tx, conversation_id, seen, conversation.last_number)
        if conversation.email and (replies := [each.text for each in unseen if each.role == "staff"]):
            words = Wording(profile.name, {}, conversation.chat_language)
            letter = Email(
                kind="reply",
                language=words.language,
                sender_name=profile.name,
                to=conversation.email,
                reply_to=profile.owner_email,
                subject=words("staff_replied_subject"),
                heading=words("staff_replied_subject"),
                opening=words("staff_replied"),
                quotes=tuple((profile.name, text) for text in replies),
                closing=words("staff_replied_closing"),
            )
            await queue_emails(tx, runtime.settings, letter)
            await mark_seen(tx, conversation, conversation.last_number)
