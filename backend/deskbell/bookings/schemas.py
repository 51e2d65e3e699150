"""Structs, statuses and errors for bookings, class sessions and the waitlist."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Literal
from uuid import UUID

from msgspec import Struct

from deskbell.availability.rules import RuleSet
from deskbell.availability.visits import Visit, VisitPlan
from deskbell.contacts.schemas import ContactDetails
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import normalize_email, one_line, truncate
from deskbell.tenants.schemas import ZoneName

BookingStatus = Literal[
    "held", "awaiting_approval", "awaiting_payment", "confirmed", "cancelled", "completed", "no_show"
]
WaitlistStatus = Literal["waiting", "offered", "booked", "lapsed", "left"]

DepositStatus = Literal[
    "due", "paid", "unpaid", "failed", "unknown", "kept", "refunding", "refunded", "refund_failed"
]
"""`failed`: no payment page could be made. `unknown`: Stripe would no longer say."""
DisputeStatus = Literal["open", "lost", "closed"]
"""`lost`: the bank gave the money back. `closed`: it did not."""

ACTIVE_STATUSES = ("confirmed", "awaiting_approval", "awaiting_payment")
"""The statuses of a visit that is still to happen."""

MOVABLE_STATUSES = ("confirmed", "awaiting_approval")


class BookingAnswer(Struct, frozen=True, omit_defaults=True):
    """What the customer said at one of the template's own steps."""

    label: str
    value: str
    kind: str = "text"
    """The step's kind. For a photo, `value` is its id."""


class Customer(Struct, frozen=True, kw_only=True):
    attendee: ContactDetails
    timezone: str | None = None
    language: str | None = None
    answers: tuple[BookingAnswer, ...] = ()


class WaitlistPreferences(Struct, frozen=True, kw_only=True):
    """What someone on the waitlist would take."""

    services: tuple[tuple[str, str | None], ...]
    """The keys of each service and of its person, who is None for anyone."""
    seats: int = 1
    earliest: datetime
    latest: datetime
    """The last start that would do. For one session of a class, the same as `earliest`."""
    periods: tuple[tuple[datetime, datetime], ...] = ()
    """The first and last start of each period between the two that would do. With none, any time would."""

    def accepts(self, start: datetime) -> bool:
        periods = self.periods or ((self.earliest, self.latest),)
        return any(first.timestamp() <= start.timestamp() <= last.timestamp() for first, last in periods)

    @property
    def ends_at_exact_time(self) -> bool:
        """Whether `latest` names a time, such as a session's, rather than the end of a period."""
        return (self.periods[-1][0] if self.periods else self.earliest) == self.latest


class Deposit(Struct, frozen=True, kw_only=True):
    amount: Decimal
    status: DepositStatus
    pay_by: datetime
    refund_hours: float
    """As the customer was told when booking."""
    moved_late: bool
    """Its customer moved it when it was too late for a refund, and the new time does not bring that back."""
    refunded: Decimal
    """What has gone back or is on its way, whether from here, from Stripe's own pages or by a dispute."""
    dispute: DisputeStatus | None

    def is_refundable(self, start: datetime, now: datetime) -> bool:
        return not self.moved_late and start - now >= timedelta(hours=self.refund_hours)


class BookingLine(Struct, frozen=True, kw_only=True):
    """One service of a booking."""

    service: str
    service_name: str
    staff: str | None
    staff_name: str | None
    calendar_id: UUID
    start: datetime
    end: datetime
    remote: bool
    price: Decimal | None
    """For one seat."""
    currency: str


class Booking(Struct, frozen=True, kw_only=True):
    id: UUID
    status: BookingStatus
    service: str
    """The first line's, like `staff`. The names beside them are those of all lines."""
    service_name: str
    staff: str | None
    staff_name: str | None
    start: datetime
    """In the business's zone, like every time here."""
    end: datetime
    arrives_from: datetime | None
    """With `arrives_by`, the window that the customer was told."""
    arrives_by: datetime | None
    lines: tuple[BookingLine, ...]
    session_id: UUID | None
    """The session of a class in which it has `seats`."""
    seats: int
    remote: bool
    price: Decimal | None
    """The total of all lines and seats."""
    currency: str
    deposit: Deposit | None
    name: str
    email: str | None
    phone: str | None
    timezone: str | None
    language: str | None
    answers: tuple[BookingAnswer, ...]
    sequence: int
    was_confirmed: bool
    overridden: bool
    past_cap: bool
    """It was made past the caps on visitors, and so began as a request."""
    conversation_id: UUID | None

    @property
    def visit(self) -> str:
        """Its title, such as "Haircut with Ana"."""
        return f"{self.service_name} with {self.staff_name}" if self.staff_name else self.service_name

    @property
    def customer_start(self) -> datetime:
        return self.arrives_from or self.start

    @property
    def customer_end(self) -> datetime:
        return self.arrives_by or self.end


class BookingDetails(Struct, frozen=True, kw_only=True):
    """The fields of a booking that can be edited."""

    name: str
    email: str | None
    phone: str | None
    seats: int
    answers: tuple[BookingAnswer, ...]


def booking_details(booking: Booking) -> BookingDetails:
    return BookingDetails(**{name: getattr(booking, name) for name in BookingDetails.__struct_fields__})


def booking_address(booking: Booking) -> str | None:
    return next((each.value for each in booking.answers if each.kind == "address"), None)


def find_answer(booking: Booking, label: str) -> str | None:
    return next((each.value for each in booking.answers if (each.label, each.kind) == (label, "text")), None)


def replace_answer(answers: tuple[BookingAnswer, ...], new: BookingAnswer) -> tuple[BookingAnswer, ...]:
    """Replaces the first answer with the same label and kind, or else appends the new one."""
    for index, each in enumerate(answers):
        if (each.label, each.kind) == (new.label, new.kind):
            return (*answers[:index], new, *answers[index + 1 :])
    return (*answers, new)


class BookingRequest(Struct, frozen=True, kw_only=True):
    visit: Visit
    start: datetime
    """One of the listed times: for an arrival window, its beginning."""
    customer: Customer
    conversation_id: UUID | None = None
    rules: RuleSet = "all"
    """Only staff may choose fewer. Under "overlap_only" the booking is marked as overridden."""
    client_hash: str | None = None
    """The visitor whose caps it counts towards."""
    past_cap: bool = False
    """The visitor is past their caps, so it needs approval unless a deposit is paid."""


class PlannedBooking(Struct, frozen=True):
    id: UUID
    request: BookingRequest
    plan: VisitPlan
    status: BookingStatus
    held_until: datetime | None = None
    contact_id: UUID | None = None


class LineTimes(Struct, frozen=True):
    """Enough of a booking's line to check it for collisions. Only those that collide are read whole."""

    booking_id: UUID
    session_id: UUID | None
    overridden: bool
    accepted: list[str] | None
    calendar_id: UUID
    start: int
    """Includes the travel time."""
    end: int

    @property
    def ignores_hours(self) -> bool:
        """Imported, or overridden with no record of what was accepted then."""
        return self.overridden and self.accepted is None


class ResourceHolder(Struct, frozen=True):
    """A booking or a class session that needs a resource."""

    id: UUID
    is_session: bool
    created_at: datetime
    held_until: datetime | None


class OverlapError(Conflict):
    """Raised by the exclusion constraint. Unlike TimeNotFree, it has ended the transaction."""


class TimeNotFree(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "That time is not on offer: it is taken, outside working hours, too soon or too far off."
        )


class Hold(Struct, frozen=True):
    id: UUID
    since: datetime
    until: datetime


class ClassSession(Struct, frozen=True, kw_only=True):
    id: UUID
    service: str
    service_name: str
    staff: str | None
    staff_name: str | None
    calendar_id: UUID
    start: datetime
    end: datetime
    seats: int
    seats_taken: int
    """Includes held seats."""
    cancelled: bool
    substituted: bool


class OfferExpired(Conflict):
    def __init__(self) -> None:
        super().__init__("This offer is no longer open.")


class WaitlistEntry(Struct, frozen=True, kw_only=True):
    id: UUID
    status: WaitlistStatus
    wish: WaitlistPreferences
    customer: Customer
    offer: Booking | None
    """What is being held for them."""
    offered_until: datetime | None
    created_at: datetime


class OverrideRequired(Conflict):
    """Staff asked for something that breaks a rule. The form then offers to do it anyway."""

    kind = "/problems/against-the-rules"


class AlreadyAtThatTime(Conflict):
    def __init__(self) -> None:
        super().__init__("It’s at that time already.")


def parse_customer_details(
    name: str, email: str | None, phone: str | None, timezone: str | None, language: str | None
) -> Customer:
    """Cleans a customer's details, or raises BadInput naming the field."""
    if not (name := one_line(name)):
        raise BadInput("name: a booking needs one.")
    normalized = email and normalize_email(email.strip())
    if email and not normalized:
        raise BadInput(f"email: {truncate(email, 60)!r} is not an email address.")
    try:
        zone = ZoneName.check(timezone) if timezone else None
    except ValueError as error:
        raise BadInput(f"timezone: {error}.") from None
    attendee = ContactDetails(name, normalized or None, one_line(phone or "") or None)
    return Customer(attendee=attendee, timezone=zone, language=language)
