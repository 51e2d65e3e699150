"""The addresses at which a business hears of events."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

import msgspec
from msgspec import Struct
from sqlmodel import col, delete, select

from deskbell.infra import webhooks
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict, NotFound
from deskbell.infra.forms import check_revision, revision_of
from deskbell.infra.outbound import web_address
from deskbell.infra.sealing import seal
from deskbell.infra.settings import Settings
from deskbell.webhooks.tables import EVENT_TYPES, Endpoint

MAX_ENDPOINTS = 10
MAX_URL = 2000


class ListedEndpoint(Struct, frozen=True):
    id: UUID
    url: str
    events: list[str]
    active: bool
    created_at: datetime


def as_listed(endpoint: Endpoint) -> ListedEndpoint:
    return msgspec.convert(endpoint, ListedEndpoint, from_attributes=True)


def _checked_url(settings: Settings, url: str) -> str:
    if len(url) > MAX_URL:
        raise BadInput(f"The address can have up to {MAX_URL} characters.")
    address = web_address(url.strip())
    # Plain http is for an operator's own network.
    if address.scheme != "https" and not settings.allowed_networks:
        raise BadInput("Events hold customers’ details, so the address must begin with https://.")
    return str(address)


def _checked_events(events: Sequence[str]) -> list[str]:
    if not events or set(events) - set(EVENT_TYPES):
        raise BadInput(f"Choose one or more of these events: {', '.join(EVENT_TYPES)}.")
    return [each for each in EVENT_TYPES if each in events]


async def list_endpoints(tx: Transaction) -> Sequence[Endpoint]:
    return await tx.all(select(Endpoint).order_by(col(Endpoint.id)))


async def get_endpoint(tx: Transaction, endpoint_id: UUID) -> Endpoint:
    if endpoint := await tx.first(select(Endpoint).filter_by(id=endpoint_id)):
        return endpoint
    raise NotFound("There is no such webhook.")


async def add_endpoint(tx: Transaction, settings: Settings, url: str, events: Sequence[str]) -> Endpoint:
    if len(await list_endpoints(tx)) >= MAX_ENDPOINTS:
        raise Conflict(f"A business can have {MAX_ENDPOINTS} webhooks. Remove one first.")
    endpoint = Endpoint(
        tenant_id=tx.tenant_id,
        url=_checked_url(settings, url),
        events=_checked_events(events),
        sealed_secret=seal(settings, webhooks.new_secret()),
    )
    await tx.save(endpoint)
    return endpoint


def endpoint_revision(endpoint: Endpoint) -> str:
    return revision_of([endpoint.url, endpoint.events])


async def change_endpoint(
    tx: Transaction,
    settings: Settings,
    endpoint_id: UUID,
    *,
    url: str | None = None,
    events: Sequence[str] | None = None,
    active: bool | None = None,
    new_secret: bool = False,
    revision: str | None = None,
) -> Endpoint:
    await tx.all(select(Endpoint.id).filter_by(id=endpoint_id).with_for_update(key_share=True))
    endpoint = await get_endpoint(tx, endpoint_id)
    check_revision(revision, endpoint_revision(endpoint))
    if url is not None:
        endpoint.url = _checked_url(settings, url)
    if events is not None:
        endpoint.events = _checked_events(events)
    if active is not None:
        endpoint.active = active
    if new_secret:
        endpoint.sealed_secret = seal(settings, webhooks.new_secret())
    await tx.save(endpoint)
    tx.announce(tx.tenant_id)
    return endpoint


async def remove_endpoint(tx: Transaction, endpoint_id: UUID) -> None:
    await get_endpoint(tx, endpoint_id)
    await tx.execute(delete(Endpoint).filter_by(id=endpoint_id))
