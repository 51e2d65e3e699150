"""The audit log."""

from litestar import Response, get
from litestar.params import FromQuery

from deskbell.accounts.queries import list_audit_entries
from deskbell.dashboard.request import DashboardRequest


@get("/audit")
async def audit_page(
    request: DashboardRequest, search: FromQuery[str] = "", cursor: FromQuery[str | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        page = await list_audit_entries(tx, search=search, cursor=cursor)
    return await request.render("audit.html", page=page, search=search, cursor=cursor)
