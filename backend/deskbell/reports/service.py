"""Builds a report, with LLM costs. It reads daily counts, so a long history does not slow it."""

from collections import Counter, defaultdict
from decimal import Decimal

from deskbell.bookings.schemas import ACTIVE_STATUSES
from deskbell.database.transaction import Transaction
from deskbell.flows.template import DONE, FlowTemplate
from deskbell.flows.versions import load_template
from deskbell.helpdesk.schemas import FixCounts
from deskbell.infra.settings import Settings
from deskbell.reports.daily_counts import VISITS_COUNTER, flush_counters
from deskbell.reports.queries import sum_counts, sum_counts_by_column, sum_llm_usage
from deskbell.reports.schemas import (
    BookingFunnel,
    BusinessReport,
    ChartColumn,
    FunnelStep,
    HelpdeskFunnel,
    LLMCost,
    QuestionCounts,
    ReportPeriod,
    VisitCounts,
)
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business


async def build_report(runtime: Runtime, business: Business, period: ReportPeriod) -> BusinessReport:
    await flush_counters(runtime.database, business)
    totals = defaultdict[str, Counter[str]](Counter)
    columns = {start: defaultdict[str, Counter[str]](Counter) for start in period.column_starts}
    async with runtime.database.transaction(business.id) as tx:
        for name, label, value in await sum_counts(tx, period):
            # A change of zone can take a visit off another day than the one it was added to.
            totals[name][label] = max(value, 0)
        for start, name, label, value in await sum_counts_by_column(tx, period, ["chats", VISITS_COUNTER]):
            columns[max(start, period.first)][name][label] = max(value, 0)
        template = await load_template(tx, business.flow_version)
        llm_costs = await _list_llm_costs(tx, runtime.settings, period)
    asked = totals["questions"]
    return BusinessReport(
        first=period.first,
        last=period.last,
        timezone=business.zone.key,
        chats=totals["chats"].total(),
        booking_funnel=_booking_funnel(template, totals["flows_started"].total(), totals["flow_steps"]),
        helpdesk_funnel=HelpdeskFunnel(
            started=totals["cases_started"].total(),
            ended=dict(totals["cases_ended"].most_common()),
            fixes=FixCounts(**totals["fixes"]),
        ),
        questions=QuestionCounts(
            answered=asked["fact"] + asked["answer"],
            from_the_web=asked["web"],
            suggested=asked["suggest"],
            unanswered=asked["unknown"],
        ),
        escalations=dict(totals["escalations"].most_common()),
        visits=_visit_counts(totals[VISITS_COUNTER]),
        grain=period.grain,
        columns=[
            ChartColumn(start, counts["chats"].total(), _visit_counts(counts[VISITS_COUNTER]))
            for start, counts in columns.items()
        ],
        model=llm_costs,
    )


def _booking_funnel(template: FlowTemplate, started: int, reached: Counter[str]) -> BookingFunnel:
    steps = [FunnelStep(step.name, step.kind, step.label, reached[step.name]) for step in template.steps]
    return BookingFunnel(started, steps, reached[DONE])


def _visit_counts(by_status: Counter[str]) -> VisitCounts:
    return VisitCounts(
        booked=sum(by_status[status] for status in ACTIVE_STATUSES),
        completed=by_status["completed"],
        no_show=by_status["no_show"],
        cancelled=by_status["cancelled"],
    )


async def _list_llm_costs(tx: Transaction, settings: Settings, period: ReportPeriod) -> list[LLMCost]:
    prices = dict(each.rsplit("=", 1) for each in settings.model_prices.split(",") if each)
    return [
        LLMCost(purpose, model, calls, sent, received, _token_cost(prices.get(model), sent, received))
        for purpose, model, calls, sent, received in await sum_llm_usage(tx, period)
    ]


def _token_cost(price: str | None, sent: int, received: int) -> Decimal | None:
    if not price:
        return None
    to_send, to_receive = map(Decimal, price.split("/"))
    return (sent * to_send + received * to_receive) / 1_000_000
