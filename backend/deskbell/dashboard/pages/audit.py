"""Who changed what."""

from litestar import Response, Router, get
from litestar.params import FromQuery

from deskbell.dashboard.office import OfficeRequest
from deskbell.tenants.audit import list_changes


@get("/")
async def changes(
    request: OfficeRequest, search: FromQuery[str] = "", cursor: FromQuery[str | None] = None
) -> Response[str]:
    async with request.transaction() as tx:
        page = await list_changes(tx, search=search, cursor=cursor)
    return await request.page("audit.html", page=page, search=search, cursor=cursor)


router = Router("/audit", route_handlers=[changes])
