"""The booking forms (customer, services, time), and the notice that follows a change."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, ClassVar
from uuid import UUID

from litestar import Response
from msgspec import Meta, Struct

from deskbell.availability.rules import RuleSet
from deskbell.availability.spans import from_minute
from deskbell.availability.visits import Visit, build_visit, check_staff_does_services, resolve_local_time
from deskbell.bookings.availability import list_free_starts
from deskbell.bookings.schemas import Booking, BookingAnswer, Customer
from deskbell.bookings.service import BookingService
from deskbell.contacts.schemas import ContactDetails
from deskbell.dashboard.forms import ClockTime, Day, Line, parse_time
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, attach_field
from deskbell.infra.text import normalize_email, one_line, pluralize, truncate
from deskbell.mail.service import can_send_email
from deskbell.tenants.business import Business


class NotifyForm(Struct, kw_only=True):
    notify: bool = True
    anyway: bool = False
    """Overrule the rule that the last attempt was refused for."""

    @property
    def rules(self) -> RuleSet:
        return "overlap_only" if self.anyway else "ignore_grid_and_notice"


class TimeForm(NotifyForm, kw_only=True):
    """The fields of `parts.when`, which are also sent with GET to list the free times."""

    date: Day | None = None
    start: str = "other"
    """The value of one of the free times, or "other" for the typed `time`."""
    time: ClockTime | None = None
    staff: Line | None = None

    @property
    def chosen(self) -> str | None:
        if self.start != "other":
            return self.start
        return None if self.time is None else f"{self.time:%H:%M}"

    def to_start(self, business: Business) -> datetime:
        field = "time" if self.start == "other" and self.chosen else "start"
        if not self.chosen:
            raise BadInput("Please choose a time.", field=field)
        if not self.date:
            raise BadInput("Please choose a date.", field="date")
        with attach_field(field):
            wall_time = parse_time(self.chosen.removesuffix("*"))
            return resolve_local_time(business, self.date, wall_time, fold=int(self.chosen.endswith("*")))


class MoveForm(TimeForm, kw_only=True):
    instead_of: Line | None = None
    was: Line | None = None
    """The booking's `position_stamp` when the page was shown."""


class ExtraServiceRow(Struct):
    service: Line = ""
    staff: Line | None = None


class VisitForm(TimeForm, kw_only=True):
    service: Line = ""
    seats: Annotated[int, Meta(ge=0, le=99_999)] = 1
    then: tuple[ExtraServiceRow, ...] = ()

    def to_visit(self, business: Business) -> Visit:
        wanted = [(self.service, self.staff), *((row.service, row.staff) for row in self.then)]
        for key, staff in wanted:
            check_staff_does_services(business, [business.service(key)], staff)
        return build_visit(business, wanted, self.seats if business.service(self.service).seats else 1)


def _parse_email(typed: str) -> str:
    if email := normalize_email(one_line(typed)):
        return email
    raise BadInput(f"“{truncate(typed, 60)}” isn’t an email address. Correct it, or leave it empty.")


class CustomerForm(VisitForm, kw_only=True):
    """A visit, and whom it is for."""

    field_labels: ClassVar = {"name": "Customer’s name"}

    name: Annotated[Line, Meta(max_length=120)]
    email: Annotated[str, _parse_email] | None = None
    phone: Annotated[Line, Meta(max_length=40)] | None = None
    address: Annotated[Line, Meta(max_length=300)] | None = None
    note: Annotated[str, Meta(max_length=2000)] | None = None

    def to_customer(self) -> Customer:
        given = (("Address", self.address, "address"), ("Note", self.note, "text"))
        answers = tuple(BookingAnswer(label, value, kind) for label, value, kind in given if value)
        return Customer(attendee=ContactDetails(self.name, self.email, self.phone), answers=answers)


class TimeChoice(Struct, frozen=True):
    value: str
    """The clock time, marked with a star the second time that it comes round in a day."""
    label: str


async def list_time_choices(
    tx: Transaction, business: Business, visit: Visit, day: date, moving: UUID | None = None
) -> list[TimeChoice]:
    window = visit.first.arrival_window
    times = []
    for minute in await list_free_starts(tx, business, visit, (day, day), clock.now(), moving):
        start = from_minute(minute, business.zone)
        ends = [start, from_minute(minute + window, business.zone)] if window else [start]
        times.append(
            TimeChoice(f"{start:%H:%M}{'*' * start.fold}", " – ".join(map(business.labels.time, ends)))
        )
    return times


def booking_service(request: DashboardRequest, tx: Transaction, notify: bool = True) -> BookingService:
    return BookingService.for_staff(tx, request.runtime.settings, request.business, notify=notify)


def describe_notifications(service: BookingService, bookings: Sequence[Booking]) -> str:
    """A sentence for the notice."""
    if not bookings:
        return ""
    if not (settings := service.settings):
        return "No email was sent."
    not_emailed = sum(not (each.email and can_send_email(settings)) for each in bookings)
    if len(bookings) == 1:
        return "Please let the customer know." if not_emailed else "We’re emailing the customer."
    return (
        f"Please tell {pluralize(not_emailed, 'customer')} yourself: see Today."
        if not_emailed
        else "We’re emailing everyone."
    )


def redirect_back(request: DashboardRequest, notice: str, back: str, otherwise: str) -> Response[str]:
    """Goes to the list that `back` names, so that someone who is working through it stays there."""
    lists = {
        "clashes": request.link("bookings", "clashes"),
        "requests": request.link("bookings", show="requests"),
    }
    return request.done(notice.strip(), lists.get(back, otherwise))
