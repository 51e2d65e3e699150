"""Request bodies for bookings, classes and the waitlist, and others that several owner routes share."""

from datetime import UTC, datetime
from typing import Annotated, Any
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.availability.visits import MAX_SERVICES
from deskbell.bookings.schemas import Customer
from deskbell.contacts.schemas import ContactDetails
from deskbell.infra.errors import BadInput
from deskbell.infra.text import normalize_email, one_line, truncate
from deskbell.tenants.schemas import ZoneName

AwareDatetime = Annotated[datetime, Meta(tz=True)]

JsonObject = dict[str, Any]


def to_utc(moment: datetime, field: str) -> datetime:
    if not 1970 < moment.year < 2200:
        raise BadInput(f"{field}: the year must be between 1971 and 2199.")
    return moment.astimezone(UTC)


class RequestBody(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class NotifyBody(RequestBody, kw_only=True):
    notify: bool = True


class ApproveBookingBody(NotifyBody, kw_only=True):
    override: bool = False


class ReassignBookingBody(NotifyBody, kw_only=True):
    staff: str | None = None
    instead_of: str | None = None


class AcceptOfferBody(NotifyBody, kw_only=True):
    offer: UUID | None = None


class SubstituteBody(NotifyBody, kw_only=True):
    staff: str


class MoveBookingBody(NotifyBody, kw_only=True):
    start: AwareDatetime
    staff: str | None = None
    override: bool = False


class ServiceChoiceBody(RequestBody, kw_only=True):
    service: str
    staff: str | None = None


class VisitBody(ServiceChoiceBody, kw_only=True):
    """A visit, and who it is for."""

    then: Annotated[list[ServiceChoiceBody], Meta(max_length=MAX_SERVICES - 1)] = []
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
        email = self.email and normalize_email(self.email.strip())
        if self.email and not email:
            raise BadInput(f"email: {truncate(self.email, 60)!r} is not an email address.")
        try:
            timezone = ZoneName.check(self.timezone) if self.timezone else None
        except ValueError as error:
            raise BadInput(f"timezone: {error}.") from None
        attendee = ContactDetails(name, email or None, one_line(self.phone or "") or None)
        return Customer(attendee=attendee, timezone=timezone, language=self.language)


class CreateBookingBody(VisitBody, kw_only=True):
    start: AwareDatetime
    override: bool = False
    notify: bool = True
    approved: bool = True
    """False makes it a request, where the service asks for approval."""


class JoinWaitlistBody(VisitBody, kw_only=True):
    earliest: AwareDatetime
    latest: AwareDatetime


class AuthorBody(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    author: Annotated[str, Meta(pattern=r"^[^\x00-\x20][^\x00-\x1f]{0,199}\Z")] = "API"
    """Whom the dashboard names. Visitors are not told."""


class TextBody(AuthorBody, frozen=True, kw_only=True):
    text: str
    client_id: Annotated[str, Meta(max_length=64)] = ""
    """Makes it safe to send the same text again."""


def get_author(data: AuthorBody | None) -> str:
    return (data or AuthorBody()).author
