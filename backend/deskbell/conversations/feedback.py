"""A visitor's thumbs on an answer. A later rating replaces an earlier one, and keeps its comment."""

from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.text import printable

_RATE = """
    UPDATE messages SET feedback = $3::text, feedback_comment = nullif(coalesce($4, feedback_comment), '')
    WHERE conversation_id = $1 AND number = $2::bigint AND feedback IS NOT NULL
    RETURNING (SELECT rehearses IS NULL FROM conversations WHERE id = $1)
        AND $3 <> (SELECT feedback FROM messages WHERE conversation_id = $1 AND number = $2::bigint)
"""


class Rating(Struct, frozen=True):
    rating: Literal["up", "down"]
    comment: Annotated[str, Meta(max_length=2000)] | None = None
    """None keeps the earlier one, and an empty one removes it."""


async def rate_answer(tx: Transaction, conversation_id: UUID, number: int, given: Rating) -> None:
    comment = given.comment and printable(given.comment)
    counts = await tx.sql.fetchval(_RATE, conversation_id, number, given.rating, comment)
    if counts is None:
        raise NotFound("There is no such answer to rate.")
    if counts:
        tx.count("ratings", given.rating)
    tx.announce(tx.tenant_id)
