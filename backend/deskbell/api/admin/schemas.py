"""The request bodies that several of the owner API's modules share."""

from datetime import UTC, datetime
from typing import Annotated, Any

from msgspec import Meta, Struct

from deskbell.availability.visits import MAX_SERVICES
from deskbell.bookings.schemas import Customer, parse_customer_details
from deskbell.infra.errors import BadInput

AwareDatetime = Annotated[datetime, Meta(tz=True)]
LanguageTag = Annotated[str, Meta(pattern=r"^[a-z]{2,3}(-[A-Za-z0-9]{2,8}){0,2}$", max_length=20)]
JsonObject = dict[str, Any]


def to_utc(moment: datetime, field: str) -> datetime:
    if not 1970 < moment.year < 2200:
        raise BadInput(f"{field}: the year must be between 1971 and 2199.")
    return moment.astimezone(UTC)


class RequestBody(Struct, kw_only=True, forbid_unknown_fields=True):
    pass


class NotifyBody(RequestBody, kw_only=True):
    notify: bool = True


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
    language: LanguageTag | None = None

    @property
    def services(self) -> tuple[tuple[str, str | None], ...]:
        return tuple((each.service, each.staff) for each in (self, *self.then))

    @property
    def customer(self) -> Customer:
        return parse_customer_details(self.name, self.email, self.phone, self.timezone, self.language)


class AuthorBody(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    author: Annotated[str, Meta(pattern=r"^[^\x00-\x20][^\x00-\x1f]{0,199}\Z")] = "API"
    """Whom the dashboard names. Visitors are not told."""


class TextBody(AuthorBody, frozen=True, kw_only=True):
    text: str
    client_id: Annotated[str, Meta(max_length=64)] = ""
    """Makes it safe to send the same text again."""


def get_author(data: AuthorBody | None) -> str:
    return (data or AuthorBody()).author
