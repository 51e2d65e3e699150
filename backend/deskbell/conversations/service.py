"""Operations on a conversation outside a turn: ratings, hosted chats and booking updates."""

from datetime import timedelta
from uuid import UUID

from sqlmodel import select

from deskbell.conversations.schemas import AnswerRating, ChatAccess
from deskbell.conversations.tables import HostedChat
from deskbell.database.transaction import Transaction
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings
from deskbell.infra.text import strip_unprintable
from deskbell.jobs.queue import Signal
from deskbell.rate_limits import RateLimit

MAX_PHOTO_SIDE_PIXELS = 1600
PHOTO_LIMIT = RateLimit(what="photos", window=timedelta(hours=1), per_client=20, per_business=500)

_RATE_ANSWER = """
    UPDATE messages SET feedback = $3::text, feedback_comment = nullif(coalesce($4, feedback_comment), '')
    WHERE conversation_id = $1 AND number = $2::bigint AND feedback IS NOT NULL
    RETURNING (SELECT rehearses IS NULL FROM conversations WHERE id = $1)
        AND $3 <> (SELECT feedback FROM messages WHERE conversation_id = $1 AND number = $2::bigint)
"""

_DELETE_HOSTED_CHAT = "DELETE FROM hosted_chats WHERE browser_fingerprint = $1 OR conversation_id = $2"
_INSERT_HOSTED_CHAT = """
    INSERT INTO hosted_chats (tenant_id, browser_fingerprint, conversation_id, sealed_token)
    VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING
"""

BOOKING_UPDATED = Signal("chat.booking_news")


async def rate_answer(tx: Transaction, conversation_id: UUID, number: int, given: AnswerRating) -> None:
    comment = given.comment and strip_unprintable(given.comment)
    counts = await tx.sql.fetchval(_RATE_ANSWER, conversation_id, number, given.rating, comment)
    if counts is None:
        raise NotFound("There is no such answer to rate.")
    if counts:
        tx.count("ratings", given.rating)
    tx.notify(tx.tenant_id)


async def save_hosted_chat(tx: Transaction, settings: Settings, browser_key: str, access: ChatAccess) -> None:
    """A browser has one chat, and a chat one browser."""
    browser = hash_token(browser_key)
    await tx.sql.execute(_DELETE_HOSTED_CHAT, browser, access.id)
    await tx.sql.execute(
        _INSERT_HOSTED_CHAT, tx.tenant_id, browser, access.id, encrypt(settings, access.token)
    )


async def get_hosted_chat(tx: Transaction, settings: Settings, browser_key: str) -> ChatAccess | None:
    chat = await tx.first(select(HostedChat).filter_by(browser_fingerprint=hash_token(browser_key)))
    return ChatAccess(chat.conversation_id, decrypt(settings, chat.sealed_token)) if chat else None


async def notify_booking_updated(tx: Transaction, conversation_id: UUID | None) -> None:
    if conversation_id:
        await BOOKING_UPDATED.enqueue(tx, conversation_id)
