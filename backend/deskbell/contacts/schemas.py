"""Structs for a contact's details and for changes to them."""

from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import UNSET, Meta, Struct, UnsetType

ContactStatus = Literal["lead", "contacted", "lost", "customer"]


class ContactDetails(Struct, frozen=True, omit_defaults=True):
    name: str | None = None
    email: str | None = None
    phone: str | None = None


class ListedContact(Struct, frozen=True):
    id: UUID
    status: ContactStatus
    name: str | None
    email: str
    phone: str | None
    created_at: datetime


class ContactChanges(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Changes to a contact. What is left out stays as it is."""

    status: ContactStatus | UnsetType = UNSET
    name: Annotated[str, Meta(max_length=200)] | UnsetType | None = UNSET
    email: Annotated[str, Meta(max_length=254)] | UnsetType = UNSET
    phone: Annotated[str, Meta(max_length=40)] | UnsetType | None = UNSET
