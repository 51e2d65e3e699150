"""A booking that an owner makes: for a walk-in, or someone on the phone."""

from litestar import Response, get, post

from deskbell.contacts.contacts import ContactDetails
from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.bookings.picking import check_staff, chosen_start, free_times
from deskbell.dashboard.pages.bookings.telling import service_for, who_was_told
from deskbell.infra.errors import BadInput
from deskbell.infra.text import shortened, well_formed_email
from deskbell.scheduling import reserving
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.needs import Visit, visit_of
from deskbell.scheduling.tables import Answer, Customer
from deskbell.tenants.auditing import audit_as
from deskbell.tenants.business import Business

LONGEST = {"name": 120, "phone": 40, "address": 300, "note": 2000}


def customer_from(form: Fields) -> Customer:
    for field, most in LONGEST.items():
        if len(form.text(field) or "") > most:
            raise BadInput(f"The {field} can have at most {most:,} characters.")
    if not (name := form.line("name")):
        raise BadInput("Please fill in the customer’s name.")
    typed = form.line("email")
    email = typed and well_formed_email(typed)
    if typed and not email:
        raise BadInput(f"“{shortened(typed, 60)}” isn’t an email address. Correct it, or leave it empty.")
    said = (("Address", form.line("address"), "address"), ("Note", form.text("note"), "text"))
    answers = tuple(Answer(label, value, kind) for label, value, kind in said if value)
    return Customer(attendee=ContactDetails(name, email, form.line("phone")), answers=answers)


def visit_from(business: Business, form: Fields) -> Visit:
    wanted = [(row.line("service") or "", row.line("staff")) for row in (form, *form.rows("then"))]
    for key, staff in wanted:
        check_staff(business, [business.service(key)], staff)
    seats = (form.line("seats") or "1") if business.service(wanted[0][0]).seats else "1"
    if not (seats.isascii() and seats.isdigit() and len(seats) < 6):
        raise BadInput("Please fill in the number of seats.")
    return visit_of(business, wanted, int(seats))


@get("/new")
async def new_booking(request: OfficeRequest) -> Response[str]:
    """Fetched again, for its free times, whenever the service, the person or the date changes."""
    business, staff = request.business, request.query_params.get("staff")
    theirs = [each for each in business.services.values() if not each.staff or staff in each.staff]
    usual = min(theirs or business.services.values(), key=lambda service: bool(service.seats))
    form = Fields([*request.query_params.multi_items(), ("service", usual.key), ("date", request.today)])
    try:
        async with request.transaction() as tx:
            free, problem = await free_times(tx, business, visit_from(business, form), form), None
    except BadInput as error:
        free, problem = [], str(error)
    return await request.page("bookings/new.html", form=form, free=free, problem=problem)


@post("/new", summary="Book")
async def add_booking(request: OfficeRequest) -> Response[str]:
    business, form = request.business, await Fields.of(request)
    customer, visit, start = customer_from(form), visit_from(business, form), chosen_start(business, form)
    async with request.transaction() as tx:
        service = await service_for(request, tx)
        rules: Rules = "overlap" if form.on("anyway") else "off_grid"
        booking = await service.book(
            reserving.Request(visit=visit, start=start, customer=customer, rules=rules)
        )
        told = who_was_told(service, [booking] if booking.email else [])
    audit_as(request, record=booking.id)
    notice = f"Booked for {business.labels.moment(booking.start)}. {told}".strip()
    if booking.session_id:
        return request.done(notice, request.link("bookings", "classes", booking.session_id))
    return request.done(notice, request.link("calendar", date=booking.start.date()))


HANDLERS = [new_booking, add_booking]
