"""Receives signed events from a business's product, which show that a fix has worked."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Annotated, Any
from uuid import UUID

import msgspec
from msgspec import Meta, Struct, field
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, or_, select, update
from standardwebhooks import Webhook, WebhookVerificationError

from deskbell.database.transaction import Transaction
from deskbell.helpdesk.casework import CASE_CHANGED
from deskbell.helpdesk.http_tools import stringify_values
from deskbell.helpdesk.runbook import values_match
from deskbell.helpdesk.schemas import Case
from deskbell.helpdesk.settings_store import PRODUCT_SECRET
from deskbell.helpdesk.tables import CaseRow, ProductEventRow
from deskbell.infra.errors import BadInput, NotSignedIn
from deskbell.infra.settings import Settings
from deskbell.tenants.secrets import find_secret

LATE_EVIDENCE_WINDOW = timedelta(days=1)
"""Evidence that comes this long after a visitor said that it works."""
MAX_CASES_PER_EVENT = 50

EventText = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]{1,200}\Z")]


class ProductEvent(Struct, frozen=True):
    type: EventText
    customer_id: EventText | None = None
    case_id: UUID | None = None
    data: Annotated[dict[str, Any], Meta(max_length=100)] = field(default_factory=dict)


async def receive_product_event(
    tx: Transaction, settings: Settings, headers: Mapping[str, str], body: bytes, now: datetime
) -> None:
    """Safe to repeat: an event counts once for each `webhook-id`."""
    event = await _verify_and_parse(tx, settings, headers, body)
    named = {"id": event.case_id, "customer_id": event.customer_id}
    query = select(CaseRow).filter_by(**{name: value for name, value in named.items() if value})
    could_use_it = or_(
        col(CaseRow.outcome).is_(None),
        (col(CaseRow.evidence) == "said_so") & (col(CaseRow.updated_at) > now - LATE_EVIDENCE_WINDOW),
    )
    # Locked, so that a case which is just ending is seen as it ends.
    for row in await tx.all(
        query.where(could_use_it)
        .order_by(col(CaseRow.id).desc())
        .limit(MAX_CASES_PER_EVENT)
        .with_for_update()
    ):
        # A case that was walked away from stays open, and must not collect all that its customer ever does.
        if not (runbook := row.state.runbook) or all(step.event != event.type for step in runbook.steps):
            continue
        kept = ProductEventRow(
            tenant_id=tx.tenant_id,
            key=headers["webhook-id"][:200],
            case_id=row.id,
            type=event.type,
            data=stringify_values(event.data),
            received_at=now,
        )
        await tx.execute(insert(ProductEventRow).values(kept.model_dump()).on_conflict_do_nothing())
        if row.outcome:
            await upgrade_to_verified(tx, row.state)
        else:
            await CASE_CHANGED.enqueue(tx, row.conversation_id)


async def _verify_and_parse(
    tx: Transaction, settings: Settings, headers: Mapping[str, str], body: bytes
) -> ProductEvent:
    if not (secret := await find_secret(tx, settings, PRODUCT_SECRET)):
        raise NotSignedIn("This business has no signing secret yet.")
    try:
        Webhook(secret).verify(body, dict(headers), json_parse=False)
        event = msgspec.json.decode(body, type=ProductEvent)
    except WebhookVerificationError as error:
        raise NotSignedIn(f"The event's signature does not hold: {error}.") from None
    except ValueError as error:
        raise BadInput(f"The event cannot be read: {error}.") from None
    if not event.customer_id and not event.case_id:
        raise BadInput("The event needs `customer_id` or `case_id`.")
    return event


async def has_evidence(tx: Transaction, case: Case) -> bool:
    step = case.step
    if not step or not step.event or not case.acted_at:
        return False
    events = select(ProductEventRow.data).filter_by(case_id=case.id, type=step.event)
    since_the_fix = await tx.all(events.where(ProductEventRow.received_at >= case.acted_at))
    return any(values_match(step.expect, data, case.values) for data in since_the_fix)


async def upgrade_to_verified(tx: Transaction, case: Case) -> None:
    """For a case that ended on the visitor's word."""
    on_their_word = update(CaseRow).filter_by(id=case.id, evidence="said_so")
    if await has_evidence(tx, case) and await tx.execute(on_their_word.values(evidence="verified")):
        tx.count("fixes", "verified")
        ended_at = await tx.sql.fetchval("SELECT updated_at FROM cases WHERE id = $1", case.id)
        tx.uncount("fixes", "said_so", ended_at)
