"""The days that a report covers, and how a chart groups them."""

from datetime import date, timedelta
from typing import Literal

from msgspec import Struct

from deskbell.availability.spans import week_start
from deskbell.infra.errors import BadInput

DEFAULT_REPORT_DAYS = 30
MAX_REPORT_DAYS = 731
MIN_DATE = date(2000, 1, 1)
MAX_DATE = date(2198, 12, 31)

Granularity = Literal["day", "week", "month"]


class ReportPeriod(Struct, frozen=True):
    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def grain(self) -> Granularity:
        return "day" if self.days <= 45 else "week" if self.days <= 190 else "month"

    def column_start(self, day: date) -> date:
        """Returns the first day, within the period, of the chart column that holds `day`."""
        starts = {"day": day, "week": week_start(day), "month": day.replace(day=1)}
        return max(starts[self.grain], self.first)

    @property
    def column_starts(self) -> list[date]:
        return sorted({self.column_start(self.first + timedelta(days=n)) for n in range(self.days)})


def resolve_period(today: date, first: date | None = None, last: date | None = None) -> ReportPeriod:
    """Validates a period, which includes both days. By default it is the 30 days that end today."""
    last = last or today
    if not all(MIN_DATE <= day <= MAX_DATE for day in (first or last, last)):
        raise BadInput(f"The year must be from {MIN_DATE.year} to {MAX_DATE.year}.")
    period = ReportPeriod(first or last - timedelta(days=DEFAULT_REPORT_DAYS - 1), last)
    if period.days < 1:
        raise BadInput("The first day must not be after the last.")
    if period.days > MAX_REPORT_DAYS:
        raise BadInput(f"A report can cover at most {MAX_REPORT_DAYS} days.")
    return period
