"""Remembers a browser's chat for the hosted page, whose sandbox has no storage of its own."""

from uuid import UUID

from msgspec import Struct
from sqlmodel import select

from deskbell.conversations.tables import HostedChat
from deskbell.infra.database import Transaction
from deskbell.infra.ids import fingerprint
from deskbell.infra.sealing import seal, unseal
from deskbell.infra.settings import Settings

_FORGET = "DELETE FROM hosted_chats WHERE browser_fingerprint = $1 OR conversation_id = $2"
_REMEMBER = """
    INSERT INTO hosted_chats (tenant_id, browser_fingerprint, conversation_id, sealed_token)
    VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING
"""


class ChatAccess(Struct, frozen=True):
    id: UUID
    token: str


async def remember_chat(tx: Transaction, settings: Settings, browser_key: str, access: ChatAccess) -> None:
    """A browser has one chat, and a chat one browser."""
    browser = fingerprint(browser_key)
    await tx.sql.execute(_FORGET, browser, access.id)
    await tx.sql.execute(_REMEMBER, tx.tenant_id, browser, access.id, seal(settings, access.token))


async def remembered_chat(tx: Transaction, settings: Settings, browser_key: str) -> ChatAccess | None:
    chat = await tx.first(select(HostedChat).filter_by(browser_fingerprint=fingerprint(browser_key)))
    return ChatAccess(chat.conversation_id, unseal(settings, chat.sealed_token)) if chat else None
