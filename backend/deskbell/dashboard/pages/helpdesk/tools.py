"""The registry of tools, the business's own among them, and the record of their calls."""

from typing import Literal

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.chat.tools import registry_for
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.helpdesk.forms import current, from_form
from deskbell.helpdesk.editing import has_authorization, put_item, set_authorization
from deskbell.helpdesk.settings import HttpTool
from deskbell.infra.errors import NotFound
from deskbell.tenants.auditing import audit_as
from deskbell.tools.audit import list_runs
from deskbell.tools.tables import RunStatus


@get("/tools")
async def tools(request: OfficeRequest) -> Response[str]:
    helpdesk = await current(request)
    return await request.page("helpdesk/tools.html", helpdesk=helpdesk, registry=list(registry_for(helpdesk)))


@get("/new-tool")
async def blank_tool(request: OfficeRequest) -> Response[str]:
    return await request.page(
        "helpdesk/tool.html", helpdesk=await current(request), tool=None, authorized=False
    )


@get("/tools/{tool:str}")
async def tool_editor(request: OfficeRequest, tool: FromPath[str]) -> Response[str]:
    helpdesk = await current(request)
    if not (found := helpdesk.tool(tool)):
        raise NotFound("There is no such tool.")
    async with request.transaction() as tx:
        authorized = await has_authorization(tx, request.runtime.settings, tool)
    return await request.page("helpdesk/tool.html", helpdesk=helpdesk, tool=found, authorized=authorized)


@post("/tools", summary="Save a tool")
async def save_tool(request: OfficeRequest, was: FromQuery[str | None] = None) -> Response[str]:
    form, settings = await request.form(), request.runtime.settings
    tool = await from_form(request, HttpTool, products=form.getall("products", []))
    header, forget = (await request.field("authorization")).strip(), "forget_authorization" in form
    async with request.transaction() as tx:
        had_one = await has_authorization(tx, settings, tool.key)
        await put_item(tx, "tools", was, tool)
        if header or forget:
            await set_authorization(tx, settings, tool.key, header or None)
        lost = had_one and not await has_authorization(tx, settings, tool.key)
    audit_as(request, record=tool.key)
    notice = "Saved. It no longer has an Authorization header." if lost else "Saved."
    return request.done(notice, request.link("helpdesk", "tools"))


@get("/calls")
async def calls(
    request: OfficeRequest,
    status: FromQuery[RunStatus | Literal[""]] = "",
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    async with request.transaction() as tx:
        page = await list_runs(tx, status or None, cursor=cursor)
    return await request.page("helpdesk/calls.html", page=page, status=status, cursor=cursor)


router = Router("/", route_handlers=[tools, blank_tool, tool_editor, save_tool, calls])
