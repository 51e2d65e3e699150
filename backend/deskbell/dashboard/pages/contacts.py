"""Leads and customers."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.contacts.editing import ContactChanges, contact_revision
from deskbell.contacts.listing import list_contacts
from deskbell.contacts.tables import ContactStatus
from deskbell.dashboard.office import OfficeRequest
from deskbell.infra.forms import read_fields
from deskbell.overview.dossier import dossier_of
from deskbell.scheduling.readdressing import correct_contact


@get("/")
async def contacts(
    request: OfficeRequest,
    status: FromQuery[ContactStatus | None] = None,
    search: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    async with request.transaction() as tx:
        page = await list_contacts(tx, status, search=search, cursor=cursor)
    return await request.page("contacts/list.html", page=page, status=status, search=search, cursor=cursor)


@get("/{contact_id:uuid}")
async def details(request: OfficeRequest, contact_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        dossier = await dossier_of(tx, request.business, contact_id)
    return await request.page(
        "contacts/details.html",
        dossier=dossier,
        contact=dossier.contact,
        revision=contact_revision(dossier.contact),
    )


@post("/{contact_id:uuid}", summary="Change a contact")
async def change(request: OfficeRequest, contact_id: FromPath[UUID]) -> Response[str]:
    fields = await request.fields("name", "email", "phone")
    if standing := await request.field("standing"):
        fields["status"] = standing
    changes, revision = read_fields(fields, ContactChanges), await request.revision()
    async with request.transaction() as tx:
        await correct_contact(tx, request.runtime.settings, contact_id, changes, revision)
    return request.done("Saved.", request.link("contacts", contact_id))


router = Router("/contacts", route_handlers=[contacts, details, change])
