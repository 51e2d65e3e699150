"""Outgoing webhooks and their deliveries."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct

from deskbell.accounts.audit_log import set_audit_details
from deskbell.dashboard.forms import Form
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.crypto import decrypt
from deskbell.infra.errors import BadInput, attach_field
from deskbell.web.requests import get_client_key
from deskbell.webhooks import service
from deskbell.webhooks.queries import delete_endpoint, get_endpoint, list_deliveries, list_endpoints
from deskbell.webhooks.schemas import EVENT_TYPES

WEBHOOK_PATH = "/{webhook_id:uuid}"


class WebhookForm(Struct):
    url: str = ""
    events: tuple[str, ...] = ()
    revision: str | None = None

    def __post_init__(self) -> None:
        if not self.events:
            raise BadInput("Choose one or more of these events.", field="events")


@get("/")
async def webhooks_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        listed = [
            (each, (await list_deliveries(tx, each.id, limit=1)).items) for each in await list_endpoints(tx)
        ]
    return await request.render("webhooks/list.html", webhooks=listed, types=EVENT_TYPES)


@post("/", summary="Add a webhook")
async def add(request: DashboardRequest, form: Form[WebhookForm]) -> Response[str]:
    async with request.transaction() as tx:
        with attach_field("url"):
            added = await service.create_endpoint(tx, request.runtime.settings, form.url, form.events)
    return request.done("Webhook added.", request.link("webhooks", added.id))


@get(WEBHOOK_PATH)
async def webhook_page(
    request: DashboardRequest, webhook_id: FromPath[UUID], cursor: FromQuery[str | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        webhook = await get_endpoint(tx, webhook_id)
        page = await list_deliveries(tx, webhook_id, cursor=cursor)
    secret = decrypt(request.runtime.settings, webhook.sealed_secret)
    return await request.render(
        "webhooks/details.html",
        webhook=webhook,
        secret=secret,
        page=page,
        cursor=cursor,
        types=EVENT_TYPES,
        revision=service.endpoint_revision(webhook),
    )


@post(WEBHOOK_PATH, summary="Change a webhook")
async def change(
    request: DashboardRequest, webhook_id: FromPath[UUID], form: Form[WebhookForm]
) -> Response[str]:
    async with request.transaction() as tx:
        with attach_field("url"):
            await service.update_endpoint(
                tx,
                request.runtime.settings,
                webhook_id,
                url=form.url,
                events=form.events,
                revision=form.revision,
            )
    return request.done("Saved.", request.link("webhooks", webhook_id))


@post(f"{WEBHOOK_PATH}/active", summary="Pause a webhook")
async def pause_or_resume(
    request: DashboardRequest, webhook_id: FromPath[UUID], on: FromQuery[bool] = False
) -> Response[str]:
    async with request.transaction() as tx:
        await service.update_endpoint(tx, request.runtime.settings, webhook_id, active=on)
    set_audit_details(request, "Resume a webhook" if on else None)
    return request.done("Resumed." if on else "Paused.", request.link("webhooks", webhook_id))


@post(f"{WEBHOOK_PATH}/secret", summary="Replace a webhook's secret")
async def replace_secret(request: DashboardRequest, webhook_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await service.update_endpoint(tx, request.runtime.settings, webhook_id, new_secret=True)
    return request.done("Events are now signed with the new secret.", request.link("webhooks", webhook_id))


@post(f"{WEBHOOK_PATH}/remove", summary="Remove a webhook")
async def remove(request: DashboardRequest, webhook_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await delete_endpoint(tx, webhook_id)
    return request.done("Webhook removed.", request.link("webhooks"))


@post(f"{WEBHOOK_PATH}/test", summary="Send a test event")
async def send_test(request: DashboardRequest, webhook_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await service.send_test_event(tx, webhook_id, get_client_key(request))
    return request.done("Sending a test event.", request.link("webhooks", webhook_id))


@post(f"{WEBHOOK_PATH}/deliveries/{{delivery_id:uuid}}/resend", summary="Send an event again")
async def resend(
    request: DashboardRequest, webhook_id: FromPath[UUID], delivery_id: FromPath[UUID]
) -> Response[str]:
    async with request.transaction() as tx:
        await service.resend_delivery(tx, webhook_id, delivery_id, get_client_key(request))
    return request.done("Sending it again.", request.link("webhooks", webhook_id))


router = Router(
    "/webhooks",
    route_handlers=[
        webhooks_page,
        add,
        webhook_page,
        change,
        pause_or_resume,
        replace_secret,
        remove,
        send_test,
        resend,
    ],
)
