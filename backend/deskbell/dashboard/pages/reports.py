"""Reports for a range of days."""

from datetime import timedelta

from litestar import Response, get

from deskbell.dashboard import charts
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.request import DashboardRequest
from deskbell.reports.periods import resolve_period
from deskbell.reports.service import build_report

PERIOD_PRESETS = {7: "7 days", 30: "30 days", 90: "90 days", 365: "Year"}


@get("/reports")
async def reports_page(request: DashboardRequest) -> Response[str]:
    fields = await FormFields.from_request(request)
    first, last = (fields.parse_date(name) if fields.text(name) else None for name in ("from", "to"))
    period = resolve_period(request.today, first, last)
    return await request.render(
        "reports/page.html",
        report=await build_report(request.runtime, request.business, period),
        presets={request.today - timedelta(days=days - 1): label for days, label in PERIOD_PRESETS.items()},
        charts=charts,
    )
