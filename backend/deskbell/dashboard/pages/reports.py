"""Reports for a range of days."""

from datetime import timedelta
from itertools import count
from typing import Annotated

from litestar import Response, get
from litestar.params import QueryParameter

from deskbell.dashboard.forms import parse_day
from deskbell.dashboard.request import DashboardRequest
from deskbell.reports.schemas import resolve_period
from deskbell.reports.service import build_report

PERIOD_PRESETS = {7: "7 days", 30: "30 days", 90: "90 days", 365: "Year"}


def percent_of(part: float, whole: float) -> float:
    """The length of a bar."""
    return round(min(100 * part / whole, 100), 2) if whole else 0


def axis_top(highest: int) -> int:
    """A round number, whose half is a whole one."""
    return next(top for power in count() for n in (2, 4, 6, 8, 10) if (top := n * int(10**power)) >= highest)


@get("/reports")
async def reports_page(
    request: DashboardRequest,
    first: Annotated[str, QueryParameter(name="from")] = "",
    last: Annotated[str, QueryParameter(name="to")] = "",
) -> Response[str]:
    period = resolve_period(
        request.today, parse_day(first) if first else None, parse_day(last) if last else None
    )
    return await request.render(
        "reports/page.html",
        report=await build_report(request.runtime, request.business, period),
        presets={request.today - timedelta(days=days - 1): label for days, label in PERIOD_PRESETS.items()},
        percent_of=percent_of,
        axis_top=axis_top,
    )
