"""Search across a business's records."""

from litestar import Response, get
from litestar.params import FromQuery

from deskbell.dashboard.request import DashboardRequest
from deskbell.database.text_search import MAX_SEARCH_RESULTS
from deskbell.search.service import SearchKind, list_search_kinds, search_everything

MAX_RESULTS_PER_KIND = 5


@get("/search")
async def search_page(
    request: DashboardRequest, search: FromQuery[str] = "", kind: FromQuery[SearchKind | None] = None
) -> Response[str]:
    allowed = list_search_kinds(as_admin=request.has_role("admin"))
    kinds = [each for each in allowed if kind in (None, each)]
    async with request.transaction() as tx:
        found = await search_everything(
            tx, request.business, search, kinds, MAX_SEARCH_RESULTS if kind else MAX_RESULTS_PER_KIND
        )
    return await request.render("search.html", found=found, search=search.strip(), kind=kind, allowed=allowed)
