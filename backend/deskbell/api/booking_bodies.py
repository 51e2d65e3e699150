"""What the owner's routes for bookings, classes and the waitlist are sent."""

from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.contacts.contacts import ContactDetails
from deskbell.infra.errors import BadInput
from deskbell.infra.text import one_line, shortened, well_formed_email
from deskbell.scheduling.needs import MOST_SERVICES
from deskbell.scheduling.tables import Customer
from deskbell.tenants.profile import ZoneName

Moment = Annotated[datetime, Meta(tz=True)]


def in_utc(moment: datetime, field: str) -> datetime:
    if not 1970 < moment.year < 2200:
        raise BadInput(f"{field}: the year must be between 1971 and 2199.")
    return moment.astimezone(UTC)


class Body(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class Notify(Body, kw_only=True):
    notify: bool = True


class Approval(Notify, kw_only=True):
    override: bool = False


class Reassignment(Notify, kw_only=True):
    staff: str | None = None
    instead_of: str | None = None


class Acceptance(Notify, kw_only=True):
    offer: UUID | None = None


class Substitute(Notify, kw_only=True):
    staff: str


class Move(Notify, kw_only=True):
    start: Moment
    staff: str | None = None
    override: bool = False


class NextService(Body, kw_only=True):
    service: str
    staff: str | None = None


class Wanted(NextService, kw_only=True):
    """A visit, and who it is for."""

    then: Annotated[list[NextService], Meta(max_length=MOST_SERVICES - 1)] = []
    seats: int = 1
    name: Annotated[str, Meta(max_length=120)]
    email: str | None = None
    phone: Annotated[str, Meta(max_length=40)] | None = None
    timezone: str | None = None
    language: Annotated[str, Meta(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}$", max_length=20)] | None = (
        None
    )

    @property
    def services(self) -> tuple[tuple[str, str | None], ...]:
        return tuple((each.service, each.staff) for each in (self, *self.then))

    @property
    def customer(self) -> Customer:
        if not (name := one_line(self.name)):
            raise BadInput("name: a booking needs one.")
        email = self.email and well_formed_email(self.email.strip())
        if self.email and not email:
            raise BadInput(f"email: {shortened(self.email, 60)!r} is not an email address.")
        try:
            timezone = ZoneName.check(self.timezone) if self.timezone else None
        except ValueError as error:
            raise BadInput(f"timezone: {error}.") from None
        attendee = ContactDetails(name, email or None, one_line(self.phone or "") or None)
        return Customer(attendee=attendee, timezone=timezone, language=self.language)


class NewBooking(Wanted, kw_only=True):
    start: Moment
    override: bool = False
    notify: bool = True
    approved: bool = True
    """False makes it a request, where the service asks for approval."""


class NewWaiting(Wanted, kw_only=True):
    earliest: Moment
    latest: Moment
