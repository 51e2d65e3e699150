"""A business's figures for a period. They are read from daily counts, so history does not slow them."""

from collections import Counter, defaultdict
from datetime import date

from msgspec import Struct

from deskbell.flows.template import DONE, Template
from deskbell.flows.versions import load_template
from deskbell.helpdesk.fixes import Fixes
from deskbell.infra.runtime import Runtime
from deskbell.overview.counting import VISITS, save_tally
from deskbell.overview.model_cost import ModelUse, model_use
from deskbell.overview.periods import Grain, Period
from deskbell.scheduling.booking import STANDING
from deskbell.tenants.business import Business

_TOTALS = "SELECT name, label, sum(value) FROM daily_counts WHERE day BETWEEN $1 AND $2 GROUP BY name, label"
_BY_COLUMN = """
    SELECT date_trunc($3, day::timestamp)::date, name, label, sum(value) FROM daily_counts
    WHERE day BETWEEN $1 AND $2 AND name = ANY($4) GROUP BY 1, name, label
"""


class StepReached(Struct, frozen=True):
    step: str
    kind: str
    label: str | None
    reached: int


class BookingFunnel(Struct, frozen=True):
    started: int
    steps: list[StepReached]
    """Those of the published template, in its order."""
    finished: int


class HelpdeskFunnel(Struct, frozen=True, kw_only=True):
    started: int
    ended: dict[str, int]
    """By outcome. A case whose visitor fell silent has none."""
    fixes: Fixes


class Questions(Struct, frozen=True, kw_only=True):
    answered: int
    from_the_web: int
    suggested: int
    unanswered: int

    @property
    def asked(self) -> int:
        return self.answered + self.from_the_web + self.suggested + self.unanswered


class Visits(Struct, frozen=True, kw_only=True):
    """Bookings that were confirmed at some time, by the day of the visit and by what became of them."""

    booked: int
    """Still to come, or past and not marked."""
    completed: int
    no_show: int
    cancelled: int

    @property
    def not_cancelled(self) -> int:
        return self.booked + self.completed + self.no_show


class Column(Struct, frozen=True):
    start: date
    chats: int
    visits: Visits


class Report(Struct, frozen=True, kw_only=True):
    first: date
    last: date
    timezone: str
    chats: int
    booking_funnel: BookingFunnel
    helpdesk_funnel: HelpdeskFunnel
    questions: Questions
    escalations: dict[str, int]
    """By reason, commonest first."""
    visits: Visits
    grain: Grain
    columns: list[Column]
    model: list[ModelUse]


async def make_report(runtime: Runtime, business: Business, period: Period) -> Report:
    await save_tally(runtime.database, business)
    totals = defaultdict[str, Counter[str]](Counter)
    columns = {start: defaultdict[str, Counter[str]](Counter) for start in period.starts}
    async with runtime.database.transaction(business.id) as tx:
        for name, label, value in await tx.sql.fetch(_TOTALS, period.first, period.last):
            # A change of zone can take a visit off another day than the one it was added to.
            totals[name][label] = max(value, 0)
        for start, name, label, value in await tx.sql.fetch(
            _BY_COLUMN, period.first, period.last, period.grain, ["chats", VISITS]
        ):
            columns[max(start, period.first)][name][label] = max(value, 0)
        template = await load_template(tx, business.flow_version)
        used = await model_use(tx, runtime.settings, period)
    asked = totals["questions"]
    return Report(
        first=period.first,
        last=period.last,
        timezone=business.zone.key,
        chats=totals["chats"].total(),
        booking_funnel=_booking_funnel(template, totals["flows_started"].total(), totals["flow_steps"]),
        helpdesk_funnel=HelpdeskFunnel(
            started=totals["cases_started"].total(),
            ended=dict(totals["cases_ended"].most_common()),
            fixes=Fixes(**totals["fixes"]),
        ),
        questions=Questions(
            answered=asked["fact"] + asked["answer"],
            from_the_web=asked["web"],
            suggested=asked["suggest"],
            unanswered=asked["unknown"],
        ),
        escalations=dict(totals["escalations"].most_common()),
        visits=_visits(totals[VISITS]),
        grain=period.grain,
        columns=[
            Column(start, counts["chats"].total(), _visits(counts[VISITS]))
            for start, counts in columns.items()
        ],
        model=used,
    )


def _booking_funnel(template: Template, started: int, reached: Counter[str]) -> BookingFunnel:
    steps = [StepReached(step.name, step.kind, step.label, reached[step.name]) for step in template.steps]
    return BookingFunnel(started, steps, reached[DONE])


def _visits(by_status: Counter[str]) -> Visits:
    return Visits(
        booked=sum(by_status[status] for status in STANDING),
        completed=by_status["completed"],
        no_show=by_status["no_show"],
        cancelled=by_status["cancelled"],
    )
