"""Reads the booking forms (customer, services, time), and words the notice that follows a change."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from litestar import Response
from msgspec import Struct

from deskbell.availability.spans import from_minute, to_minute
from deskbell.availability.visits import Visit, build_visit, check_staff_does_services
from deskbell.bookings.availability import list_free_starts
from deskbell.bookings.schemas import Booking, BookingAnswer, Customer
from deskbell.bookings.service import BookingService
from deskbell.contacts.schemas import ContactDetails
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput
from deskbell.infra.text import normalize_email, pluralize, truncate
from deskbell.mail.service import can_send_email
from deskbell.tenants.business import Business

MAX_FIELD_LENGTHS = {"name": 120, "phone": 40, "address": 300, "note": 2000}


class TimeChoice(Struct, frozen=True):
    value: str
    """The clock time, marked with a star the second time that it comes round in a day."""
    label: str


def parse_start(business: Business, form: FormFields) -> datetime:
    """From `date`, and either one of the free times in `start` or a typed `time`."""
    if not (form.text("start") or form.text("time")):
        raise BadInput("Please choose a time.")
    listed = form.text("start") or "other"
    typed = form if listed == "other" else FormFields([("time", listed.removesuffix("*"))])
    start = datetime.combine(form.parse_date("date"), typed.parse_time("time"), business.zone)
    exact = from_minute(to_minute(start.replace(fold=int(listed.endswith("*")))))
    if exact.astimezone(business.zone).time() != start.time():
        raise BadInput("The clocks go forward that night, and skip that time.")
    return exact


async def list_time_choices(
    tx: Transaction, business: Business, visit: Visit, form: FormFields, moving: UUID | None = None
) -> list[TimeChoice]:
    now, labels, window = clock.now(), business.labels, visit.first.arrival_window
    day, times = form.parse_date("date"), []
    for minute in await list_free_starts(tx, business, visit, (day, day), now, moving):
        start = from_minute(minute, business.zone)
        ends = [start, from_minute(minute + window, business.zone)] if window else [start]
        times.append(TimeChoice(f"{start:%H:%M}{'*' * start.fold}", " – ".join(map(labels.time, ends))))
    return times


async def booking_service(request: DashboardRequest, tx: Transaction) -> BookingService:
    """It emails customers unless the form's box was cleared."""
    notify = (await FormFields.from_request(request)).all("notify") != ["off"]
    return BookingService.for_staff(tx, request.runtime.settings, request.business, notify=notify)


def describe_notifications(service: BookingService, bookings: Sequence[Booking]) -> str:
    """A sentence for the notice."""
    if not bookings:
        return ""
    if not (settings := service.settings):
        return "No email was sent."
    untold = sum(not (each.email and can_send_email(settings)) for each in bookings)
    if len(bookings) == 1:
        return "Please let the customer know." if untold else "We’re emailing the customer."
    return (
        f"Please tell {pluralize(untold, 'customer')} yourself: see Today."
        if untold
        else "We’re emailing everyone."
    )


def redirect_back(request: DashboardRequest, notice: str, otherwise: str) -> Response[str]:
    """Someone who is working through a list stays in it."""
    lists = {
        "clashes": request.link("bookings", "clashes"),
        "requests": request.link("bookings", show="requests"),
    }
    return request.done(notice.strip(), lists.get(request.query_params.get("back", ""), otherwise))


def parse_customer(form: FormFields) -> Customer:
    for field, most in MAX_FIELD_LENGTHS.items():
        if len(form.text(field) or "") > most:
            raise BadInput(f"The {field} can have at most {most:,} characters.")
    if not (name := form.line("name")):
        raise BadInput("Please fill in the customer’s name.")
    typed = form.line("email")
    email = typed and normalize_email(typed)
    if typed and not email:
        raise BadInput(f"“{truncate(typed, 60)}” isn’t an email address. Correct it, or leave it empty.")
    said = (("Address", form.line("address"), "address"), ("Note", form.text("note"), "text"))
    answers = tuple(BookingAnswer(label, value, kind) for label, value, kind in said if value)
    return Customer(attendee=ContactDetails(name, email, form.line("phone")), answers=answers)


def parse_visit(business: Business, form: FormFields) -> Visit:
    wanted = [(row.line("service") or "", row.line("staff")) for row in (form, *form.rows("then"))]
    for key, staff in wanted:
        check_staff_does_services(business, [business.service(key)], staff)
    seats = (form.line("seats") or "1") if business.service(wanted[0][0]).seats else "1"
    if not (seats.isascii() and seats.isdigit() and len(seats) < 6):
        raise BadInput("Please fill in the number of seats.")
    return build_visit(business, wanted, int(seats))
