"""Preview chats, which run the real code on the draft template and roll back its effects."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from msgspec.structs import replace

from deskbell.chat.queries import rolled_back
from deskbell.conversations.queries import delete_previews
from deskbell.database.transaction import Transaction
from deskbell.flows.context import TurnContext
from deskbell.flows.versions import load_draft
from deskbell.infra.codec import to_json

PREVIEW_LIFETIME = timedelta(days=1)


async def begin_preview(tx: Transaction, now: datetime) -> str:
    """Returns the draft for a new preview chat to keep, and forgets old preview chats."""
    await delete_previews(tx, before=now - PREVIEW_LIFETIME)
    return to_json((await load_draft(tx)).template)


@asynccontextmanager
async def rollback_if_preview(context: TurnContext) -> AsyncIterator[None]:
    """Undoes a preview's effects. All are rows of the turn's transaction, so no tool need know of it."""
    conversation = context.conversation
    if not conversation.rehearses:
        yield
        return
    async with rolled_back(context.tx):
        yield
    # The inbox lists only chats with a `preview` of their latest message, and counts those escalated.
    conversation.preview = None
    conversation.status = "open"
    conversation.contact_id = None
    if "create_booking" in context.calls and not context.flow.running:
        # What was offered next, such as paying or moving, is for a booking that no longer exists.
        context.replies[:] = [
            replace(each, attachments=replace(each.attachments, chips=())) for each in context.replies
        ]
        context.reply(context.words("preview_not_booked"))
