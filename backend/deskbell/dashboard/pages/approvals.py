"""High-risk tool calls that wait for approval."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.dashboard.request import DashboardRequest
from deskbell.helpdesk.queries import list_approvals
from deskbell.helpdesk.settings_store import get_cached_helpdesk
from deskbell.helpdesk.tool_runs import decide_approval


@get("/")
async def approvals_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        waiting = (await list_approvals(tx, await get_cached_helpdesk(tx, request.business))).items
    return await request.render("approvals.html", waiting=waiting)


@post("/{run_id:uuid}/approve", summary="Approve a tool call")
async def approve(request: DashboardRequest, run_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await decide_approval(tx, run_id, request.author, approve=True)
    return request.done("Approved. It runs now.", request.link("approvals"))


@post("/{run_id:uuid}/reject", summary="Reject a tool call")
async def reject(request: DashboardRequest, run_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await decide_approval(tx, run_id, request.author, approve=False)
    return request.done("Rejected. The chat goes to your inbox.", request.link("approvals"))


router = Router("/approvals", route_handlers=[approvals_page, approve, reject])
