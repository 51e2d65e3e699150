"""Keys to the owner API. A key is shown once, in the answer to the form that made it."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.rendering import typed
from deskbell.tenants.api_keys import create_api_key, list_api_keys, revoke_api_key
from deskbell.tenants.auditing import audit_as
from deskbell.tenants.team import list_members


async def _page(request: OfficeRequest, new_key: str | None = None) -> Response[str]:
    async with request.transaction() as tx:
        listed, members = await list_api_keys(tx), await list_members(tx)
    owners = [each.email for each in members if each.role == "owner"]
    return await request.page("keys.html", keys=listed, owners=owners, new_key=new_key)


@get("/")
async def keys(request: OfficeRequest) -> Response[str]:
    return await _page(request)


@post("/", summary="Create an API key")
async def create(request: OfficeRequest) -> Response[str]:
    (name,) = await typed(request, "name")
    async with request.transaction() as tx:
        key, listed = await create_api_key(tx, name, request.author), await list_api_keys(tx)
    audit_as(request, record=listed[0].id)
    return await _page(request, key)


@post("/{key_id:uuid}/revoke", summary="Revoke an API key")
async def revoke(request: OfficeRequest, key_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await revoke_api_key(tx, key_id)
    return request.done("That key no longer works.", request.link("keys"))


router = Router("/keys", route_handlers=[keys, create, revoke])
