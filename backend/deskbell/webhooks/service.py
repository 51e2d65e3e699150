"""Creates and updates webhook endpoints, sends test events and resends deliveries."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

import msgspec

from deskbell.database.transaction import Transaction
from deskbell.infra.crypto import encrypt
from deskbell.infra.edit_conflicts import check_revision, compute_revision
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.settings import Settings
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.web.safe_client import parse_http_url
from deskbell.web.signatures import new_webhook_secret
from deskbell.webhooks.deliveries import DELIVERY_DUE, queue_delivery
from deskbell.webhooks.queries import get_endpoint, list_endpoints, reopen_delivery
from deskbell.webhooks.schemas import EVENT_TYPES, ListedEndpoint
from deskbell.webhooks.tables import WebhookEndpoint

MAX_ENDPOINTS = 10
MAX_URL_LENGTH = 2000

MANUAL_SEND_LIMIT = RateLimit(
    what="tests and resends", window=timedelta(hours=1), per_client=120, per_business=120
)


def to_listed_endpoint(endpoint: WebhookEndpoint) -> ListedEndpoint:
    return msgspec.convert(endpoint, ListedEndpoint, from_attributes=True)


def _validate_url(settings: Settings, url: str) -> str:
    if len(url) > MAX_URL_LENGTH:
        raise BadInput(f"The address can have up to {MAX_URL_LENGTH} characters.")
    address = parse_http_url(url.strip())
    # Plain http is for an operator's own network.
    if address.scheme != "https" and not settings.allowed_networks:
        raise BadInput("Events hold customers’ details, so the address must begin with https://.")
    return str(address)


def _validate_events(events: Sequence[str]) -> list[str]:
    if not events or set(events) - set(EVENT_TYPES):
        raise BadInput(f"Choose one or more of these events: {', '.join(EVENT_TYPES)}.")
    return [each for each in EVENT_TYPES if each in events]


async def create_endpoint(
    tx: Transaction, settings: Settings, url: str, events: Sequence[str]
) -> WebhookEndpoint:
    if len(await list_endpoints(tx)) >= MAX_ENDPOINTS:
        raise Conflict(f"A business can have {MAX_ENDPOINTS} webhooks. Remove one first.")
    endpoint = WebhookEndpoint(
        tenant_id=tx.tenant_id,
        url=_validate_url(settings, url),
        events=_validate_events(events),
        sealed_secret=encrypt(settings, new_webhook_secret()),
    )
    await tx.save(endpoint)
    return endpoint


def endpoint_revision(endpoint: WebhookEndpoint) -> str:
    return compute_revision([endpoint.url, endpoint.events])


async def update_endpoint(
    tx: Transaction,
    settings: Settings,
    endpoint_id: UUID,
    *,
    url: str | None = None,
    events: Sequence[str] | None = None,
    active: bool | None = None,
    new_secret: bool = False,
    revision: str | None = None,
) -> WebhookEndpoint:
    endpoint = await get_endpoint(tx, endpoint_id, lock=True)
    check_revision(revision, endpoint_revision(endpoint))
    if url is not None:
        endpoint.url = _validate_url(settings, url)
    if events is not None:
        endpoint.events = _validate_events(events)
    if active is not None:
        endpoint.active = active
    if new_secret:
        endpoint.sealed_secret = encrypt(settings, new_webhook_secret())
    await tx.save(endpoint)
    tx.notify(tx.tenant_id)
    return endpoint


async def _check_manual_send(tx: Transaction, endpoint_id: UUID, client: str | None) -> None:
    if not (await get_endpoint(tx, endpoint_id)).active:
        raise Conflict("This webhook is paused. Resume it first.")
    await hit_limit(tx, MANUAL_SEND_LIMIT, client)


async def send_test_event(tx: Transaction, endpoint_id: UUID, client: str | None) -> None:
    await _check_manual_send(tx, endpoint_id, client)
    await queue_delivery(tx, endpoint_id, "webhook.test", endpoint_id, {"id": endpoint_id})


async def resend_delivery(tx: Transaction, endpoint_id: UUID, delivery_id: UUID, client: str | None) -> None:
    await _check_manual_send(tx, endpoint_id, client)
    await reopen_delivery(tx, endpoint_id, delivery_id)
    await DELIVERY_DUE.enqueue(tx, delivery_id)
