"""High-risk tool calls, which wait for a person's yes."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath

from deskbell.dashboard.office import OfficeRequest
from deskbell.helpdesk.approvals import list_approvals
from deskbell.helpdesk.configuring import helpdesk_of
from deskbell.helpdesk.runs import decide


@get("/")
async def approvals(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        waiting = (await list_approvals(tx, await helpdesk_of(tx, request.business))).items
    return await request.page("approvals.html", waiting=waiting)


@post("/{run_id:uuid}/approve", summary="Approve a tool call")
async def approve(request: OfficeRequest, run_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await decide(tx, run_id, request.author, approve=True)
    return request.done("Approved. It runs now.", request.link("approvals"))


@post("/{run_id:uuid}/reject", summary="Reject a tool call")
async def reject(request: OfficeRequest, run_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await decide(tx, run_id, request.author, approve=False)
    return request.done("Rejected. The chat goes to your inbox.", request.link("approvals"))


router = Router("/approvals", route_handlers=[approvals, approve, reject])
