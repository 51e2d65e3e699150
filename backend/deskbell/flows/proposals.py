"""Visitors' own words for the services that they booked, proposed to the owner as ways of asking."""

from datetime import datetime
from uuid import UUID, uuid5

from msgspec import Struct

from deskbell.flows.state import Flow
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.ids import new_id
from deskbell.tenants.business import Business
from deskbell.understanding.matcher import words_in

MAX_PROPOSALS = 500

# A row that another turn is already dropping is skipped, so that turns never wait for each other here.
_DROP_OLDEST = """
    DELETE FROM wording_proposals WHERE id IN (
        SELECT id FROM wording_proposals
        WHERE id <= (SELECT id FROM wording_proposals ORDER BY id DESC OFFSET $1 LIMIT 1)
        FOR UPDATE SKIP LOCKED
    )
"""
_RECORD = """
    INSERT INTO wording_proposals (tenant_id, id, created_at, conversation_id, service_id, wording_id, text)
    SELECT $1, $2, $3, $4, $5, $6, $7 WHERE NOT EXISTS (SELECT FROM reviewed_wordings WHERE wording_id = $6)
    ON CONFLICT DO NOTHING
"""
_GROUPED = """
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


class Proposal(Struct, frozen=True):
    wording_id: UUID
    service_id: UUID
    text: str
    """As it was last typed."""
    chats: int
    last_booked_at: datetime
    last_conversation_id: UUID


def normalized(wording: str) -> str:
    """Without capitals, accents or punctuation, which do not make it another wording."""
    return " ".join(words_in(wording))


def _known_wordings(business: Business) -> set[str]:
    """Those of every service, since one that two services share would choose neither."""
    return {
        normalized(wording)
        for service in business.services.values()
        for wording in (service.name, *service.aliases, *service.asked_as)
    }


async def propose_wording(tx: Transaction, flow: Flow, conversation_id: UUID) -> None:
    """Stores the words behind the service just booked, if any. In a full list, the oldest makes way."""
    text, service = flow.state.wording, flow.state.wording_for
    if not service or service not in flow.state.services:
        return
    if not (words := normalized(text)) or words in _known_wordings(flow.business):
        return
    service_id = flow.business.service_ids[service]
    wording_id = uuid5(service_id, words)
    await tx.sql.execute(
        _RECORD, tx.tenant_id, new_id(), clock.now(), conversation_id, service_id, wording_id, text
    )
    await tx.sql.execute(_DROP_OLDEST, MAX_PROPOSALS)


async def list_proposals(tx: Transaction, business: Business) -> list[Proposal]:
    """Most booked first, then latest first. Leaves out archived services, and wordings known by now."""
    proposals = [Proposal(*row) for row in await tx.sql.fetch(_GROUPED)]
    if not proposals:
        return []
    on_offer = {business.service_ids[key] for key in business.services}
    known = _known_wordings(business)
    return [each for each in proposals if each.service_id in on_offer and normalized(each.text) not in known]


async def mark_reviewed(tx: Transaction, service_id: UUID, wording_id: UUID) -> None:
    """Deletes a proposal, and keeps it from being made again. Does nothing if it has already gone."""
    await tx.sql.execute(_MARK_REVIEWED, service_id, wording_id)
