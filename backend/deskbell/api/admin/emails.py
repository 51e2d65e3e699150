"""/admin/emails and /admin/recalls."""

from uuid import UUID

import msgspec
from litestar import get, post
from litestar.params import FromPath, FromQuery

from deskbell.api.request import ApiRequest, PageSize
from deskbell.bookings.contact_corrections import resend_email
from deskbell.bookings.reminders import send_overdue_recalls
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.infra import clock
from deskbell.mail.queries import list_emails
from deskbell.mail.schemas import ListedEmail


@get("/emails", summary="Mail sent or kept, newest first")
async def emails(
    request: ApiRequest, cursor: FromQuery[str | None] = None, limit: PageSize = DEFAULT_PAGE_SIZE
) -> Page[ListedEmail]:
    async with request.transaction() as tx:
        return await list_emails(tx, cursor=cursor, limit=limit)


@post("/emails/{email_id:uuid}/send-again", summary="Send an email again")
async def resend(request: ApiRequest, email_id: FromPath[UUID]) -> ListedEmail:
    async with request.transaction() as tx:
        copy = await resend_email(tx, request.settings, email_id)
    return msgspec.convert(copy, ListedEmail, from_attributes=True)


@post("/recalls", status_code=204, summary="Email everyone who is overdue for a recall")
async def recall(request: ApiRequest) -> None:
    async with request.transaction() as tx:
        await send_overdue_recalls(tx, request.business, clock.now())


HANDLERS = [emails, resend, recall]
