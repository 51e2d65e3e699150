"""Webhooks, and each one's deliveries."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.dashboard.office import OfficeRequest
from deskbell.infra.sealing import unseal
from deskbell.infra.web import client_of
from deskbell.tenants.auditing import audit_as
from deskbell.webhooks import deliveries, endpoints
from deskbell.webhooks.tables import EVENT_TYPES

ONE = "/{webhook_id:uuid}"


async def _address_and_events(request: OfficeRequest) -> tuple[str, list[str]]:
    form = await request.form()
    return str(form.get("url", "")), [str(each) for each in form.getall("events", [])]


@get("/")
async def webhooks(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        listed = [
            (each, (await deliveries.list_deliveries(tx, each.id, limit=1)).items)
            for each in await endpoints.list_endpoints(tx)
        ]
    return await request.page("webhooks/list.html", webhooks=listed, types=EVENT_TYPES)


@post("/", summary="Add a webhook")
async def add(request: OfficeRequest) -> Response[str]:
    url, events = await _address_and_events(request)
    async with request.transaction() as tx:
        added = await endpoints.add_endpoint(tx, request.runtime.settings, url, events)
    return request.done("Webhook added.", request.link("webhooks", added.id))


@get(ONE)
async def details(
    request: OfficeRequest, webhook_id: FromPath[UUID], cursor: FromQuery[str | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        webhook = await endpoints.get_endpoint(tx, webhook_id)
        page = await deliveries.list_deliveries(tx, webhook_id, cursor=cursor)
    secret = unseal(request.runtime.settings, webhook.sealed_secret)
    return await request.page(
        "webhooks/details.html",
        webhook=webhook,
        secret=secret,
        page=page,
        cursor=cursor,
        types=EVENT_TYPES,
        revision=endpoints.endpoint_revision(webhook),
    )


@post(ONE, summary="Change a webhook")
async def change(request: OfficeRequest, webhook_id: FromPath[UUID]) -> Response[str]:
    url, events = await _address_and_events(request)
    async with request.transaction() as tx:
        await endpoints.change_endpoint(
            tx,
            request.runtime.settings,
            webhook_id,
            url=url,
            events=events,
            revision=await request.revision(),
        )
    return request.done("Saved.", request.link("webhooks", webhook_id))


@post(f"{ONE}/active", summary="Pause a webhook")
async def pause_or_resume(
    request: OfficeRequest, webhook_id: FromPath[UUID], on: FromQuery[bool] = False
) -> Response[str]:
    async with request.transaction() as tx:
        await endpoints.change_endpoint(tx, request.runtime.settings, webhook_id, active=on)
    audit_as(request, "Resume a webhook" if on else None)
    return request.done("Resumed." if on else "Paused.", request.link("webhooks", webhook_id))


@post(f"{ONE}/secret", summary="Replace a webhook's secret")
async def replace_secret(request: OfficeRequest, webhook_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await endpoints.change_endpoint(tx, request.runtime.settings, webhook_id, new_secret=True)
    return request.done("Events are now signed with the new secret.", request.link("webhooks", webhook_id))


@post(f"{ONE}/remove", summary="Remove a webhook")
async def remove(request: OfficeRequest, webhook_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await endpoints.remove_endpoint(tx, webhook_id)
    return request.done("Webhook removed.", request.link("webhooks"))


@post(f"{ONE}/test", summary="Send a test event")
async def send_test(request: OfficeRequest, webhook_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await deliveries.send_test(tx, webhook_id, client_of(request))
    return request.done("Sending a test event.", request.link("webhooks", webhook_id))


@post(f"{ONE}/deliveries/{{delivery_id:uuid}}/resend", summary="Send an event again")
async def resend(
    request: OfficeRequest, webhook_id: FromPath[UUID], delivery_id: FromPath[UUID]
) -> Response[str]:
    async with request.transaction() as tx:
        await deliveries.resend(tx, webhook_id, delivery_id, client_of(request))
    return request.done("Sending it again.", request.link("webhooks", webhook_id))


router = Router(
    "/webhooks",
    route_handlers=[
        webhooks,
        add,
        details,
        change,
        pause_or_resume,
        replace_secret,
        remove,
        send_test,
        resend,
    ],
)
