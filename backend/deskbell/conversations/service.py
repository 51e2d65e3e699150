"""Operations on a conversation outside a turn: ratings, hosted chats and booking updates."""

from datetime import timedelta
from uuid import UUID

from deskbell.conversations.queries import find_hosted_chat, replace_hosted_chat, update_feedback
from deskbell.conversations.schemas import AnswerRating, ChatAccess
from deskbell.database.transaction import Transaction
from deskbell.infra.crypto import decrypt, encrypt
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.ids import hash_token
from deskbell.infra.settings import Settings
from deskbell.infra.text import strip_unprintable
from deskbell.jobs.queue import Signal
from deskbell.rate_limits import RateLimit

MAX_PHOTO_SIDE_PIXELS = 1600
PHOTO_LIMIT = RateLimit(what="photos", window=timedelta(hours=1), per_client=20, per_business=500)


BOOKING_UPDATED = Signal("chat.booking_news")


def clean_text(settings: Settings, text: str, noun: str) -> str:
    """Strips unprintable characters from a message, and rejects one that is too long or empty."""
    if len(text) > settings.max_message_length:
        raise TooLarge(f"A {noun} can be at most {settings.max_message_length:,} characters long.")
    if not (text := strip_unprintable(text)):
        raise BadInput(f"The {noun} is empty.")
    return text


async def rate_answer(tx: Transaction, conversation_id: UUID, number: int, given: AnswerRating) -> None:
    comment = given.comment and strip_unprintable(given.comment)
    if await update_feedback(tx, conversation_id, number, given.rating, comment):
        tx.count("ratings", given.rating)
    tx.notify(tx.tenant_id)


async def save_hosted_chat(tx: Transaction, settings: Settings, browser_key: str, access: ChatAccess) -> None:
    await replace_hosted_chat(tx, hash_token(browser_key), access.id, encrypt(settings, access.token))


async def get_hosted_chat(tx: Transaction, settings: Settings, browser_key: str) -> ChatAccess | None:
    chat = await find_hosted_chat(tx, hash_token(browser_key))
    return ChatAccess(chat.conversation_id, decrypt(settings, chat.sealed_token)) if chat else None


async def notify_booking_updated(tx: Transaction, conversation_id: UUID | None) -> None:
    if conversation_id:
        await BOOKING_UPDATED.enqueue(tx, conversation_id)
