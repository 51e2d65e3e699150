"""What staff write to each other, on a ticket or on a chat. No visitor or mirror sees it."""

from datetime import datetime
from typing import Any
from uuid import UUID

from msgspec import Struct
from sqlmodel import col, select

from deskbell.conversations.conversation import Conversation
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.forms import sending_id
from deskbell.infra.ids import new_id
from deskbell.infra.text import printable
from deskbell.tickets.tables import CommentRow, Ticket

LONGEST_COMMENT = 10_000
MOST_COMMENTS = 500


class Comment(Struct, frozen=True):
    id: UUID
    author: str
    text: str
    created_at: datetime


def _on(subject: Ticket | Conversation) -> dict[str, Any]:
    return {"ticket_id" if isinstance(subject, Ticket) else "conversation_id": subject.id}


def _shown(row: CommentRow) -> Comment:
    return Comment(row.id, row.author, row.text, row.created_at)


async def comments_on(tx: Transaction, subject: Ticket | Conversation) -> list[Comment]:
    """Oldest first."""
    query = select(CommentRow).filter_by(**_on(subject)).order_by(col(CommentRow.created_at))
    return [_shown(row) for row in await tx.all(query)]


async def add_comment(
    tx: Transaction, subject: Ticket | Conversation, author: str, text: str, client_id: str = ""
) -> Comment:
    """Sent again with the same `client_id`, it is not added twice."""
    if not (text := printable(text)):
        raise BadInput("Please write something first.")
    if len(text) > LONGEST_COMMENT:
        raise TooLarge(f"This can be at most {LONGEST_COMMENT:,} characters long.")
    comment_id = sending_id(client_id, subject.id, author, text) if client_id else new_id()
    await tx.sql.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", subject.id.hex)
    if earlier := await tx.first(select(CommentRow).filter_by(id=comment_id)):
        return _shown(earlier)
    if len(await tx.all(select(CommentRow.id).filter_by(**_on(subject)))) >= MOST_COMMENTS:
        raise TooLarge(f"A ticket or chat can have at most {MOST_COMMENTS} comments.")
    row = CommentRow(tenant_id=tx.tenant_id, id=comment_id, author=author, text=text, **_on(subject))
    await tx.save(row)
    tx.announce(tx.tenant_id)
    return _shown(row)
