"""API keys. A key is shown once, in the response to the form that made it."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath
from msgspec import Struct

from deskbell.accounts.api_keys import create_api_key, revoke_api_key
from deskbell.accounts.audit_log import set_audit_details
from deskbell.accounts.queries import list_api_keys, list_members
from deskbell.dashboard.forms import Form
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.errors import attach_field


class ApiKeyForm(Struct):
    name: str = ""


async def _render_keys(request: DashboardRequest, new_key: str | None = None) -> Response[str]:
    async with request.transaction() as tx:
        listed, members = await list_api_keys(tx), await list_members(tx)
    owners = [each.email for each in members if each.role == "owner"]
    return await request.render("api_keys.html", keys=listed, owners=owners, new_key=new_key)


@get("/")
async def api_keys_page(request: DashboardRequest) -> Response[str]:
    return await _render_keys(request)


@post("/", summary="Create an API key")
async def create(request: DashboardRequest, form: Form[ApiKeyForm]) -> Response[str]:
    async with request.transaction() as tx:
        with attach_field("name"):
            key = await create_api_key(tx, form.name, request.author)
        listed = await list_api_keys(tx)
    set_audit_details(request, record=listed[0].id)
    return await _render_keys(request, key)


@post("/{key_id:uuid}/revoke", summary="Revoke an API key")
async def revoke(request: DashboardRequest, key_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await revoke_api_key(tx, key_id)
    return request.done("That key no longer works.", request.link("keys"))


router = Router("/keys", route_handlers=[api_keys_page, create, revoke])
