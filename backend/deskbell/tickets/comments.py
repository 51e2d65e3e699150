"""Staff's comments on a ticket or a conversation. No visitor or mirror sees them."""

from deskbell.conversations.schemas import Conversation
from deskbell.database.transaction import Transaction
from deskbell.infra.edit_conflicts import idempotency_id
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.ids import new_id
from deskbell.infra.text import strip_unprintable
from deskbell.tickets import queries
from deskbell.tickets.schemas import Comment
from deskbell.tickets.tables import Ticket

MAX_COMMENT_LENGTH = 10_000
MAX_COMMENTS = 500


async def add_comment(
    tx: Transaction, subject: Ticket | Conversation, author: str, text: str, client_id: str = ""
) -> Comment:
    """Idempotent: sent again with the same `client_id`, the comment is not added twice."""
    if not (text := strip_unprintable(text)):
        raise BadInput("Please write something first.")
    if len(text) > MAX_COMMENT_LENGTH:
        raise TooLarge(f"This can be at most {MAX_COMMENT_LENGTH:,} characters long.")
    comment_id = idempotency_id(client_id, subject.id, author, text) if client_id else new_id()
    await queries.lock_comments(tx, subject)
    if earlier := await queries.find_comment(tx, comment_id):
        return earlier
    if await queries.count_comments(tx, subject) >= MAX_COMMENTS:
        raise TooLarge(f"A ticket or chat can have at most {MAX_COMMENTS} comments.")
    return await queries.insert_comment(tx, subject, comment_id, author, text)
