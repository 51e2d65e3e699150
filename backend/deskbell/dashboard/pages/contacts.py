"""Leads and customers."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import UNSET, UnsetType, field

from deskbell.bookings.contact_corrections import correct_contact
from deskbell.contacts.queries import list_contacts
from deskbell.contacts.schemas import ContactChanges, ContactStatus
from deskbell.contacts.service import contact_revision
from deskbell.dashboard.forms import Form, narrow_form
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.errors import attach_field
from deskbell.reports.contact_history import get_contact_history


class ContactForm(ContactChanges, frozen=True, kw_only=True):
    status: ContactStatus | UnsetType = field(default=UNSET, name="standing")
    revision: str | None = None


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
        history = await get_contact_history(tx, request.business, contact_id)
    return await request.render(
        "contacts/details.html",
        history=history,
        contact=history.contact,
        revision=contact_revision(history.contact),
    )


@post("/{contact_id:uuid}", summary="Change a contact")
async def save_contact(
    request: DashboardRequest, contact_id: FromPath[UUID], form: Form[ContactForm]
) -> Response[str]:
    changes = narrow_form(form, ContactChanges)
    async with request.transaction() as tx:
        with attach_field("email"):
            await correct_contact(tx, request.runtime.settings, contact_id, changes, form.revision)
    return request.done("Saved.", request.link("contacts", contact_id))


router = Router("/contacts", route_handlers=[contacts_page, contact_page, save_contact])
