"""/admin/contacts: leads and customers, and their erasure."""

from uuid import UUID

from litestar import delete, get, patch
from litestar.params import FromPath, FromQuery, JSONBody

from deskbell.api.request import ApiRequest, PageSize
from deskbell.bookings.contact_corrections import correct_contact
from deskbell.contacts.queries import list_contacts
from deskbell.contacts.schemas import ContactChanges, ContactStatus, ListedContact
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.infra import clock
from deskbell.privacy.erasure import erase_contact, preview_erasure
from deskbell.privacy.schemas import ErasurePreview
from deskbell.reports.contact_history import ContactHistory, get_contact_history


@get("/contacts", summary="Leads and customers, newest first")
async def contacts(
    request: ApiRequest,
    status: FromQuery[ContactStatus | None] = None,
    search: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[ListedContact]:
    async with request.transaction() as tx:
        return await list_contacts(tx, status, search=search, cursor=cursor, limit=limit)


@get("/contacts/{contact_id:uuid}", summary="A contact, with their latest bookings and chats")
async def contact(request: ApiRequest, contact_id: FromPath[UUID]) -> ContactHistory:
    async with request.transaction() as tx:
        return await get_contact_history(tx, request.business, contact_id)


@patch("/contacts/{contact_id:uuid}", summary="Change a contact")
async def change_contact(
    request: ApiRequest, contact_id: FromPath[UUID], data: JSONBody[ContactChanges]
) -> ListedContact:
    async with request.transaction() as tx:
        return await correct_contact(tx, request.settings, contact_id, data)


@get("/contacts/{contact_id:uuid}/erasure", summary="What erasing a contact would involve")
async def erasure(request: ApiRequest, contact_id: FromPath[UUID]) -> ErasurePreview:
    async with request.transaction() as tx:
        return await preview_erasure(tx, request.business, contact_id, clock.now())


@delete("/contacts/{contact_id:uuid}", summary="Erase a contact")
async def erase(
    request: ApiRequest,
    contact_id: FromPath[UUID],
    namesakes: FromQuery[list[UUID] | None] = None,
    chats: FromQuery[list[UUID] | None] = None,
) -> None:
    async with request.transaction() as tx:
        await erase_contact(tx, request.business, contact_id, clock.now(), namesakes or (), chats or ())


HANDLERS = [contacts, contact, change_contact, erasure, erase]
