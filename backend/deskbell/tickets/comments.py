"""Staff's comments on a ticket or a conversation. No visitor or mirror sees them."""

from typing import Any

from sqlmodel import col, select

from deskbell.conversations.schemas import Conversation
from deskbell.database.transaction import Transaction
from deskbell.infra.edit_conflicts import idempotency_id
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.ids import new_id
from deskbell.infra.text import strip_unprintable
from deskbell.tickets.schemas import Comment
from deskbell.tickets.tables import CommentRow, Ticket

MAX_COMMENT_LENGTH = 10_000
MAX_COMMENTS = 500


def _subject_filter(subject: Ticket | Conversation) -> dict[str, Any]:
    return {"ticket_id" if isinstance(subject, Ticket) else "conversation_id": subject.id}


def _to_comment(row: CommentRow) -> Comment:
    return Comment(row.id, row.author, row.text, row.created_at)


async def list_comments(tx: Transaction, subject: Ticket | Conversation) -> list[Comment]:
    """Oldest first."""
    query = select(CommentRow).filter_by(**_subject_filter(subject)).order_by(col(CommentRow.created_at))
    return [_to_comment(row) for row in await tx.all(query)]


async def add_comment(
    tx: Transaction, subject: Ticket | Conversation, author: str, text: str, client_id: str = ""
) -> Comment:
    """Sent again with the same `client_id`, it is not added twice."""
    if not (text := strip_unprintable(text)):
        raise BadInput("Please write something first.")
    if len(text) > MAX_COMMENT_LENGTH:
        raise TooLarge(f"This can be at most {MAX_COMMENT_LENGTH:,} characters long.")
    comment_id = idempotency_id(client_id, subject.id, author, text) if client_id else new_id()
    await tx.sql.execute("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", subject.id.hex)
    if earlier := await tx.first(select(CommentRow).filter_by(id=comment_id)):
        return _to_comment(earlier)
    if len(await tx.all(select(CommentRow.id).filter_by(**_subject_filter(subject)))) >= MAX_COMMENTS:
        raise TooLarge(f"A ticket or chat can have at most {MAX_COMMENTS} comments.")
    row = CommentRow(
        tenant_id=tx.tenant_id, id=comment_id, author=author, text=text, **_subject_filter(subject)
    )
    await tx.save(row)
    tx.notify(tx.tenant_id)
    return _to_comment(row)
