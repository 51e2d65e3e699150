"""The figures in a report, the days that it covers, and how a chart groups them."""

from datetime import date, timedelta
from decimal import Decimal
from typing import Literal

from msgspec import Struct

from deskbell.availability.spans import week_start
from deskbell.helpdesk.schemas import FixCounts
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


class LLMCost(Struct, frozen=True):
    purpose: str
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: Decimal | None
    """None when the model has no price."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class FunnelStep(Struct, frozen=True):
    step: str
    kind: str
    label: str | None
    reached: int


class BookingFunnel(Struct, frozen=True):
    started: int
    steps: list[FunnelStep]
    """The steps of the published template, in its order."""
    finished: int


class HelpdeskFunnel(Struct, frozen=True, kw_only=True):
    started: int
    ended: dict[str, int]
    """By outcome. A case whose visitor fell silent has none."""
    fixes: FixCounts


class QuestionCounts(Struct, frozen=True, kw_only=True):
    answered: int
    from_the_web: int
    suggested: int
    unanswered: int

    @property
    def asked(self) -> int:
        return self.answered + self.from_the_web + self.suggested + self.unanswered


class VisitCounts(Struct, frozen=True, kw_only=True):
    """Bookings that were confirmed at some time, by the day of the visit and by what became of them."""

    booked: int
    """Still to come, or past and not marked."""
    completed: int
    no_show: int
    cancelled: int

    @property
    def not_cancelled(self) -> int:
        return self.booked + self.completed + self.no_show


class ChartColumn(Struct, frozen=True):
    start: date
    chats: int
    visits: VisitCounts


class BusinessReport(Struct, frozen=True, kw_only=True):
    first: date
    last: date
    timezone: str
    chats: int
    booking_funnel: BookingFunnel
    helpdesk_funnel: HelpdeskFunnel
    questions: QuestionCounts
    escalations: dict[str, int]
    """By reason, commonest first."""
    visits: VisitCounts
    grain: Granularity
    columns: list[ChartColumn]
    model: list[LLMCost]
