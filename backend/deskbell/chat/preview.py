"""Preview chats, which run the real code on the draft template and roll back its effects."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from msgspec.structs import replace

from deskbell.database.transaction import Transaction
from deskbell.flows.context import TurnContext
from deskbell.flows.versions import load_draft
from deskbell.infra.codec import to_json

PREVIEW_LIFETIME = timedelta(days=1)


async def begin_preview(tx: Transaction, now: datetime) -> str:
    """Returns the draft for a new preview chat to keep, and forgets old preview chats."""
    await tx.sql.execute(
        "DELETE FROM conversations WHERE rehearses IS NOT NULL AND created_at < $1", now - PREVIEW_LIFETIME
    )
    return to_json((await load_draft(tx)).template)


@asynccontextmanager
async def rollback_if_preview(context: TurnContext) -> AsyncIterator[None]:
    """Every effect is a row or a job of the turn's transaction, so no tool need know about previews."""
    conversation, tx = context.conversation, context.tx
    if not conversation.rehearses:
        yield
        return
    await tx.sql.execute("SAVEPOINT rehearsal")
    yield
    await tx.sql.execute("ROLLBACK TO rehearsal")
    tx.counted.clear()
    # The inbox lists only chats with a `preview` of their latest message, and counts those escalated.
    conversation.preview, conversation.status, conversation.contact_id = None, "open", None
    if "create_booking" in context.calls and not context.flow.running:
        # What was offered next, such as paying or moving, is for a booking that no longer exists.
        context.replies[:] = [
            replace(each, attachments=replace(each.attachments, chips=())) for each in context.replies
        ]
        context.reply(context.words("preview_not_booked"))
