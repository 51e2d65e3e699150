"""The days that a report covers, and how a chart groups them."""

from datetime import date, timedelta
from typing import Literal

from msgspec import Struct

from deskbell.infra.errors import BadInput
from deskbell.scheduling.caps import monday_of

USUAL_DAYS = 30
MOST_DAYS = 731
EARLIEST, LATEST = date(2000, 1, 1), date(2198, 12, 31)

Grain = Literal["day", "week", "month"]


class Period(Struct, frozen=True):
    first: date
    last: date

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def grain(self) -> Grain:
        return "day" if self.days <= 45 else "week" if self.days <= 190 else "month"

    def start_of(self, day: date) -> date:
        """The first day, within the period, of the day's column."""
        starts = {"day": day, "week": monday_of(day), "month": day.replace(day=1)}
        return max(starts[self.grain], self.first)

    @property
    def starts(self) -> list[date]:
        return sorted({self.start_of(self.first + timedelta(days=n)) for n in range(self.days)})


def period_of(today: date, first: date | None = None, last: date | None = None) -> Period:
    """Both days are included. It ends today and is 30 days long unless told otherwise."""
    last = last or today
    if not all(EARLIEST <= day <= LATEST for day in (first or last, last)):
        raise BadInput(f"The year must be from {EARLIEST.year} to {LATEST.year}.")
    period = Period(first or last - timedelta(days=USUAL_DAYS - 1), last)
    if period.days < 1:
        raise BadInput("The first day must not be after the last.")
    if period.days > MOST_DAYS:
        raise BadInput(f"A report can cover at most {MOST_DAYS} days.")
    return period
