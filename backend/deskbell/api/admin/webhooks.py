"""/admin/webhooks: outgoing webhooks and their deliveries."""

from uuid import UUID

from litestar import delete, get, patch, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct
from msgspec.structs import asdict

from deskbell.api.request import ApiRequest, PageSize
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.infra.crypto import decrypt
from deskbell.webhooks.queries import delete_endpoint, list_deliveries, list_endpoints
from deskbell.webhooks.schemas import EVENT_TYPES, ListedDelivery, ListedEndpoint, WebhookEventType
from deskbell.webhooks.service import (
    create_endpoint,
    resend_delivery,
    send_test_event,
    to_listed_endpoint,
    update_endpoint,
)
from deskbell.webhooks.tables import WebhookEndpoint

WEBHOOK_PATH = "/webhooks/{webhook_id:uuid}"


class CreateWebhookBody(Struct, forbid_unknown_fields=True):
    url: str
    events: tuple[WebhookEventType, ...] = EVENT_TYPES


class UpdateWebhookBody(Struct, forbid_unknown_fields=True):
    url: str | None = None
    events: tuple[WebhookEventType, ...] | None = None
    active: bool | None = None


class WebhookWithSecret(ListedEndpoint, frozen=True):
    secret: str


def _reveal_secret(request: ApiRequest, endpoint: WebhookEndpoint) -> WebhookWithSecret:
    secret = decrypt(request.settings, endpoint.sealed_secret)
    return WebhookWithSecret(**asdict(to_listed_endpoint(endpoint)), secret=secret)


@get("/webhooks", summary="Webhooks")
async def webhooks(request: ApiRequest) -> Page[ListedEndpoint]:
    async with request.transaction() as tx:
        return Page([to_listed_endpoint(each) for each in await list_endpoints(tx)], None)


@post("/webhooks", summary="Add a webhook")
async def add(request: ApiRequest, data: JSONBody[CreateWebhookBody]) -> WebhookWithSecret:
    async with request.transaction() as tx:
        added = await create_endpoint(tx, request.settings, data.url, data.events)
    return _reveal_secret(request, added)


@patch(WEBHOOK_PATH, summary="Change, pause or resume a webhook")
async def change(
    request: ApiRequest, webhook_id: FromPath[UUID], data: JSONBody[UpdateWebhookBody]
) -> ListedEndpoint:
    async with request.transaction() as tx:
        return to_listed_endpoint(await update_endpoint(tx, request.settings, webhook_id, **asdict(data)))


@post(f"{WEBHOOK_PATH}/secret", status_code=200, summary="Replace a webhook's secret")
async def replace_secret(request: ApiRequest, webhook_id: FromPath[UUID]) -> WebhookWithSecret:
    async with request.transaction() as tx:
        changed = await update_endpoint(tx, request.settings, webhook_id, new_secret=True)
    return _reveal_secret(request, changed)


@delete(WEBHOOK_PATH, summary="Remove a webhook")
async def remove(request: ApiRequest, webhook_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await delete_endpoint(tx, webhook_id)


@post(f"{WEBHOOK_PATH}/test", status_code=204, summary="Send a test event")
async def send_test(request: ApiRequest, webhook_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await send_test_event(tx, webhook_id, request.client_key)


@get(f"{WEBHOOK_PATH}/deliveries", summary="A webhook's deliveries, newest first")
async def log(
    request: ApiRequest,
    webhook_id: FromPath[UUID],
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[ListedDelivery]:
    async with request.transaction() as tx:
        return await list_deliveries(tx, webhook_id, cursor=cursor, limit=limit)


@post(
    f"{WEBHOOK_PATH}/deliveries/{{delivery_id:uuid}}/resend", status_code=204, summary="Send an event again"
)
async def resend(request: ApiRequest, webhook_id: FromPath[UUID], delivery_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await resend_delivery(tx, webhook_id, delivery_id, request.client_key)


HANDLERS = [webhooks, add, change, replace_secret, remove, send_test, log, resend]
