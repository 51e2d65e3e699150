"""/admin/contacts: leads and customers, and their erasure."""

from uuid import UUID

from litestar import delete, get, patch
from litestar.params import FromPath, FromQuery, JSONBody

from deskbell.api.dependencies import PageSize, get_request_business, open_transaction
from deskbell.bookings.contact_corrections import correct_contact
from deskbell.contacts.queries import list_contacts
from deskbell.contacts.schemas import ContactChanges, ContactStatus, ListedContact
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.infra import clock
from deskbell.privacy.erasure import erase_contact, preview_erasure
from deskbell.privacy.schemas import ErasurePreview
from deskbell.reports.contact_history import ContactHistory, get_contact_history
from deskbell.web.requests import Request, get_runtime


@get("/contacts", summary="Leads and customers, newest first")
async def contacts(
    request: Request,
    status: FromQuery[ContactStatus | None] = None,
    search: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[ListedContact]:
    async with open_transaction(request) as tx:
        return await list_contacts(tx, status, search=search, cursor=cursor, limit=limit)


@get("/contacts/{contact_id:uuid}", summary="A contact, with their latest bookings and chats")
async def contact(request: Request, contact_id: FromPath[UUID]) -> ContactHistory:
    async with open_transaction(request) as tx:
        return await get_contact_history(tx, get_request_business(request), contact_id)


@patch("/contacts/{contact_id:uuid}", summary="Change a contact")
async def change_contact(
    request: Request, contact_id: FromPath[UUID], data: JSONBody[ContactChanges]
) -> ListedContact:
    async with open_transaction(request) as tx:
        return await correct_contact(tx, get_runtime(request).settings, contact_id, data)


@get("/contacts/{contact_id:uuid}/erasure", summary="What erasing a contact would involve")
async def erasure(request: Request, contact_id: FromPath[UUID]) -> ErasurePreview:
    async with open_transaction(request) as tx:
        return await preview_erasure(tx, get_request_business(request), contact_id, clock.now())


@delete("/contacts/{contact_id:uuid}", summary="Erase a contact")
async def erase(
    request: Request,
    contact_id: FromPath[UUID],
    namesakes: FromQuery[list[UUID] | None] = None,
    chats: FromQuery[list[UUID] | None] = None,
) -> None:
    async with open_transaction(request) as tx:
        await erase_contact(
            tx, get_request_business(request), contact_id, clock.now(), namesakes or (), chats or ()
        )
