"""Receives signed events from a business's product, which show that a fix has worked."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec
from msgspec import Meta, Struct, field
from standardwebhooks import Webhook, WebhookVerificationError

from deskbell.database.transaction import Transaction
from deskbell.helpdesk import queries
from deskbell.helpdesk.casework import CASE_CHANGED
from deskbell.helpdesk.http_tools import stringify_values
from deskbell.helpdesk.runbook import values_contradict, values_match
from deskbell.helpdesk.schemas import Case
from deskbell.helpdesk.settings_store import PRODUCT_SECRET
from deskbell.helpdesk.tables import ProductEventRow
from deskbell.infra.errors import BadInput, NotSignedIn
from deskbell.infra.settings import Settings
from deskbell.tenants.secrets import find_secret

LATE_EVIDENCE_WINDOW = timedelta(days=1)
"""How long after a visitor said that it works evidence still counts."""

CheckResult = Literal["passed", "failed"]
EventText = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]{1,200}\Z")]


class ProductEvent(Struct, frozen=True):
    type: EventText
    customer_id: EventText | None = None
    case_id: UUID | None = None
    data: Annotated[dict[str, Any], Meta(max_length=100)] = field(default_factory=dict)


async def receive_product_event(
    tx: Transaction, settings: Settings, headers: Mapping[str, str], body: bytes, now: datetime
) -> None:
    """Keeps the event for each case that it could verify. Idempotent: it counts once per `webhook-id`."""
    event = await _verify_and_parse(tx, settings, headers, body)
    late_since = now - LATE_EVIDENCE_WINDOW
    # Locked, so that a case which is just ending is seen as it ends.
    for row in await queries.lock_cases_awaiting_evidence(tx, event.case_id, event.customer_id, late_since):
        # A case that was walked away from stays open, and must not collect all that its customer ever does.
        if not (runbook := row.state.runbook) or all(step.event != event.type for step in runbook.steps):
            continue
        received = ProductEventRow(
            tenant_id=tx.tenant_id,
            key=headers["webhook-id"][:200],
            case_id=row.id,
            type=event.type,
            data=stringify_values(event.data),
            received_at=now,
        )
        await queries.insert_product_event(tx, received)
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


async def judge_events(tx: Transaction, case: Case) -> CheckResult | None:
    """What the events since the fix say of it. None if none is about it."""
    step = case.step
    if not step or not step.event or not case.acted_at:
        return None
    since_the_fix = await queries.list_event_data(tx, case.id, step.event, since=case.acted_at)
    if any(values_match(step.expect, data, case.values) for data in since_the_fix):
        return "passed"
    return (
        "failed" if any(values_contradict(step.expect, data, case.values) for data in since_the_fix) else None
    )


async def upgrade_to_verified(tx: Transaction, case: Case) -> None:
    """Marks a case that ended on the visitor's word as verified, if there is evidence by now."""
    if await judge_events(tx, case) == "passed" and (
        ended_at := await queries.mark_verified_by_event(tx, case.id)
    ):
        tx.count("fixes", "verified")
        tx.uncount("fixes", "said_so", ended_at)
