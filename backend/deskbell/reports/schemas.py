"""The figures in a report."""

from datetime import date
from decimal import Decimal

from msgspec import Struct

from deskbell.helpdesk.schemas import FixCounts
from deskbell.reports.periods import Granularity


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
