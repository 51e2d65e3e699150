"""The SQL of form submissions. It is raw: every form pays for it, mostly outside a transaction."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

import deskbell.form_submissions.tables  # noqa: F401 (declares the table that the SQL below uses)
from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.infra import clock

_UPSERT_SUBMISSION = """
    INSERT INTO form_submissions AS first (key, request_id, content_digest, encrypted_response, created_at)
    VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (key) DO UPDATE SET encrypted_response = $4 WHERE first.request_id = $2 RETURNING true
"""


class SubmissionClaim(NamedTuple):
    key: bytes
    request_id: UUID
    content_digest: bytes


async def claim_submission(tx: Transaction, claim: SubmissionClaim) -> bool:
    """False if another request has claimed the key."""
    return bool(await tx.sql.fetchval(_UPSERT_SUBMISSION, *claim, None, clock.now()))


async def save_response(database: Database, claim: SubmissionClaim, encrypted_response: bytes) -> None:
    await database.fetch_global_row(_UPSERT_SUBMISSION, *claim, encrypted_response, clock.now())


async def find_earlier_submission(
    database: Database, claim: SubmissionClaim
) -> tuple[bytes, bytes | None] | None:
    """The content digest and encrypted response of another request with the same key."""
    row = await database.fetch_global_row(
        "SELECT content_digest, encrypted_response FROM form_submissions WHERE key = $1 AND request_id <> $2",
        claim.key,
        claim.request_id,
    )
    return (row["content_digest"], row["encrypted_response"]) if row else None


async def delete_submission(database: Database, claim: SubmissionClaim) -> None:
    await database.fetch_global_row(
        "DELETE FROM form_submissions WHERE key = $1 AND request_id = $2", claim.key, claim.request_id
    )


async def delete_submissions_before(database: Database, moment: datetime) -> None:
    await database.fetch_global_row("DELETE FROM form_submissions WHERE created_at < $1", moment)
