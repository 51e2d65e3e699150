"""The SQL for template versions, drafts, wording proposals and booking limits."""

from uuid import UUID

from sqlmodel import col, select

from deskbell.database.transaction import Transaction
from deskbell.flows.tables import FlowVersion
from deskbell.flows.template import FlowTemplate
from deskbell.infra.codec import from_plain
from deskbell.infra.errors import NotFound

_MARK_REVIEWED = """
    WITH removed AS (
        DELETE FROM wording_proposals WHERE service_id = $1 AND wording_id = $2
        RETURNING tenant_id, wording_id
    )
    INSERT INTO reviewed_wordings (tenant_id, wording_id) SELECT DISTINCT tenant_id, wording_id FROM removed
    ON CONFLICT DO NOTHING
"""


async def get_latest_version(tx: Transaction) -> FlowVersion | None:
    return await tx.first(select(FlowVersion).order_by(col(FlowVersion.version).desc()))


async def get_template_version(tx: Transaction, number: int) -> FlowTemplate:
    query = select(FlowVersion.template).filter_by(version=number)
    if not (plain := await tx.first(query) if 0 < number < 2**31 else None):
        raise NotFound("There is no such version.")
    return from_plain(plain, FlowTemplate)


async def mark_proposal_reviewed(tx: Transaction, service_id: UUID, wording_id: UUID) -> None:
    """Deletes a proposal, and keeps it from being made again. Does nothing if it has already gone."""
    await tx.sql.execute(_MARK_REVIEWED, service_id, wording_id)
