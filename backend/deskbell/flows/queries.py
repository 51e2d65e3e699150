"""The SQL for template versions, drafts, wording proposals and booking limits.

What every hold or booking runs is raw, for speed. So are the statements that need a CTE or array functions.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, select, update

from deskbell.database.transaction import Transaction
from deskbell.flows.schemas import BookingUsage, ProposedWording
from deskbell.flows.tables import FlowDraft, FlowVersion
from deskbell.flows.template import FlowTemplate
from deskbell.infra import clock
from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import new_id
from deskbell.tenants.tables import ProfileRow

_INSERT_PROPOSAL = """
    INSERT INTO wording_proposals (tenant_id, id, created_at, conversation_id, service_id, wording_id, text)
    SELECT $1, $2, $3, $4, $5, $6, $7 WHERE NOT EXISTS (SELECT FROM reviewed_wordings WHERE wording_id = $6)
    ON CONFLICT DO NOTHING
"""
# A row that another turn is already dropping is skipped, so that turns never wait for each other here.
_DELETE_OLDEST_PROPOSALS = """
    DELETE FROM wording_proposals WHERE id IN (
        SELECT id FROM wording_proposals
        WHERE id <= (SELECT id FROM wording_proposals ORDER BY id DESC OFFSET $1 LIMIT 1)
        FOR UPDATE SKIP LOCKED
    )
"""
_LIST_PROPOSALS = """
    SELECT wording_id, service_id, (array_agg(text ORDER BY id DESC))[1], count(*) AS chats,
           max(created_at) AS latest, (array_agg(conversation_id ORDER BY id DESC))[1]
    FROM wording_proposals GROUP BY wording_id, service_id ORDER BY chats DESC, latest DESC
"""
_MARK_REVIEWED = """
    WITH removed AS (
        DELETE FROM wording_proposals WHERE service_id = $1 AND wording_id = $2
        RETURNING tenant_id, wording_id
    )
    INSERT INTO reviewed_wordings (tenant_id, wording_id) SELECT DISTINCT tenant_id, wording_id FROM removed
    ON CONFLICT DO NOTHING
"""

# A request that the owner has approved, or whose deposit is paid, counts for nothing.
_USAGE = """
    WITH visitor AS (SELECT coalesce((SELECT client_hash FROM bookings WHERE id = $6), $1) AS hash),
    counted AS (
        SELECT seats, client_hash, email, client_hash = hash AS own,
               past_cap IS NULL AND created_at > $3 AS today,
               past_cap IS NULL AND status <> 'completed' AND (created_at > $4 OR ends_at > $2) AS month,
               past_cap AND status IN ('awaiting_approval', 'awaiting_payment') AND ends_at > $2 AS request
        FROM bookings, visitor
        WHERE (client_hash = hash OR created_at > $3 OR status IN ('awaiting_approval', 'awaiting_payment'))
          AND client_hash IS NOT NULL AND status <> 'cancelled'
          AND (session_id IS NOT NULL) = $5 AND id IS DISTINCT FROM $6
    )
    SELECT coalesce(sum(seats) FILTER (WHERE own AND today), 0) AS today,
           coalesce(sum(seats) FILTER (WHERE own AND month), 0) AS month,
           coalesce(sum(seats) FILTER (WHERE own AND request), 0) AS requests,
           count(DISTINCT client_hash) FILTER (WHERE today) AS visitors,
           coalesce(sum(seats) FILTER (WHERE today), 0)
               - count(DISTINCT client_hash) FILTER (WHERE today) AS repeats,
           coalesce(sum(seats) FILTER (WHERE request), 0) AS all_requests,
           count(*) FILTER (WHERE today AND lower(email) = lower($7)) AS same_email
    FROM counted
"""

_NEWEST_VERSIONS = select(FlowVersion).order_by(col(FlowVersion.version).desc())


async def get_latest_version(tx: Transaction) -> FlowVersion | None:
    return await tx.first(_NEWEST_VERSIONS)


async def get_latest_file_version(tx: Transaction) -> FlowVersion | None:
    """The latest version that came from the business's file."""
    return await tx.first(_NEWEST_VERSIONS.filter_by(author=None))


async def list_version_rows(tx: Transaction, before: int | None, limit: int) -> Sequence[FlowVersion]:
    query = _NEWEST_VERSIONS.limit(limit)
    return await tx.all(query.where(col(FlowVersion.version) < before) if before else query)


async def get_template_version(tx: Transaction, number: int) -> FlowTemplate:
    query = select(FlowVersion.template).filter_by(version=number)
    if not (plain := await tx.first(query) if 0 < number < 2**31 else None):
        raise NotFound("There is no such version.")
    return from_plain(plain, FlowTemplate)


async def set_active_version(tx: Transaction, number: int) -> None:
    await tx.execute(update(ProfileRow).values(flow_version=number))


async def find_draft(tx: Transaction) -> FlowTemplate | None:
    plain = await tx.first(select(FlowDraft.template))
    return from_plain(plain, FlowTemplate) if plain else None


async def insert_draft(tx: Transaction, template: FlowTemplate) -> None:
    await tx.execute(insert(FlowDraft).values(tenant_id=tx.tenant_id, template=to_plain(template)))


async def delete_draft(tx: Transaction) -> None:
    await tx.execute(delete(FlowDraft))


async def insert_proposal(
    tx: Transaction, conversation_id: UUID, service_id: UUID, wording_id: UUID, text: str, *, keep: int
) -> None:
    """Stores a proposal unless it has been reviewed, and deletes all but the newest `keep`."""
    await tx.sql.execute(
        _INSERT_PROPOSAL, tx.tenant_id, new_id(), clock.now(), conversation_id, service_id, wording_id, text
    )
    await tx.sql.execute(_DELETE_OLDEST_PROPOSALS, keep)


async def list_proposed_wordings(tx: Transaction) -> list[ProposedWording]:
    """Each proposed wording once: most booked first, then latest first."""
    return [ProposedWording(*row) for row in await tx.sql.fetch(_LIST_PROPOSALS)]


async def mark_proposal_reviewed(tx: Transaction, service_id: UUID, wording_id: UUID) -> None:
    """Deletes a proposal, and keeps it from being made again. Does nothing if it has already gone."""
    await tx.sql.execute(_MARK_REVIEWED, service_id, wording_id)


async def get_booking_usage(
    tx: Transaction,
    client_hash: str | None,
    email: str | None,
    now: datetime,
    *,
    is_class: bool,
    without: UUID | None = None,
) -> BookingUsage:
    """Counts the bookings made by chat. `without` is one to leave out, whose maker is then the visitor."""
    day_ago = now - timedelta(days=1)
    month_ago = now - timedelta(days=30)
    (row,) = await tx.sql.fetch(_USAGE, client_hash, now, day_ago, month_ago, is_class, without, email)
    return BookingUsage(**dict(row))
