"""Leads and customers."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.bookings.contact_corrections import correct_contact
from deskbell.contacts.queries import list_contacts
from deskbell.contacts.schemas import ContactChanges, ContactStatus
from deskbell.contacts.service import contact_revision
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.validation import parse_fields
from deskbell.reports.contact_history import get_contact_history


@get("/")
async def contacts_page(
    request: DashboardRequest,
    status: FromQuery[ContactStatus | None] = None,
    search: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    async with request.transaction() as tx:
        page = await list_contacts(tx, status, search=search, cursor=cursor)
    return await request.render("contacts/list.html", page=page, status=status, search=search, cursor=cursor)


@get("/{contact_id:uuid}")
async def contact_page(request: DashboardRequest, contact_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        dossier = await get_contact_history(tx, request.business, contact_id)
    return await request.render(
        "contacts/details.html",
        dossier=dossier,
        contact=dossier.contact,
        revision=contact_revision(dossier.contact),
    )


@post("/{contact_id:uuid}", summary="Change a contact")
async def save_contact(request: DashboardRequest, contact_id: FromPath[UUID]) -> Response[str]:
    fields = await request.fields("name", "email", "phone")
    if standing := await request.field("standing"):
        fields["status"] = standing
    changes, revision = parse_fields(fields, ContactChanges), await request.revision()
    async with request.transaction() as tx:
        await correct_contact(tx, request.runtime.settings, contact_id, changes, revision)
    return request.done("Saved.", request.link("contacts", contact_id))


router = Router("/contacts", route_handlers=[contacts_page, contact_page, save_contact])
