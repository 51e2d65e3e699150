"""Today, search and reports."""

from datetime import timedelta

from litestar import Response, get
from litestar.params import FromQuery

from deskbell.dashboard import charts
from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.infra import clock
from deskbell.infra.words import MOST_FOUND
from deskbell.overview.periods import period_of
from deskbell.overview.report import make_report
from deskbell.overview.search import KINDS, Kind, search_everything
from deskbell.overview.today import look_at_today

OF_EACH_KIND = 5
PRESETS = {7: "7 days", 30: "30 days", 90: "90 days", 365: "Year"}


@get("/today")
async def today(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        seen = await look_at_today(tx, request.business, clock.now(), as_admin=request.may("admin"))
    return await request.page("today.html", today=seen)


@get("/search")
async def find(
    request: OfficeRequest, search: FromQuery[str] = "", kind: FromQuery[Kind | None] = None
) -> Response[str]:
    allowed = [each for each in KINDS if each != "audit" or request.may("admin")]
    kinds = [each for each in allowed if kind in (None, each)]
    async with request.transaction() as tx:
        found = await search_everything(
            tx, request.business, search, kinds, MOST_FOUND if kind else OF_EACH_KIND
        )
    return await request.page("search.html", found=found, search=search.strip(), kind=kind, allowed=allowed)


@get("/reports")
async def reports(request: OfficeRequest) -> Response[str]:
    fields = await Fields.of(request)
    first, last = (fields.day(name) if fields.text(name) else None for name in ("from", "to"))
    period = period_of(request.today, first, last)
    return await request.page(
        "reports/page.html",
        report=await make_report(request.runtime, request.business, period),
        presets={request.today - timedelta(days=days - 1): label for days, label in PRESETS.items()},
        charts=charts,
    )
