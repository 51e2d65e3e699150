"""/admin/emails and /admin/recalls."""

from uuid import UUID

import msgspec
from litestar import get, post
from litestar.params import FromPath, FromQuery

from deskbell.api.dependencies import PageSize, get_request_business, open_transaction
from deskbell.bookings.contact_corrections import resend_email
from deskbell.bookings.reminders import send_overdue_recalls
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.infra import clock
from deskbell.mail.queries import list_emails
from deskbell.mail.schemas import ListedEmail
from deskbell.web.requests import Request, get_runtime


@get("/emails", summary="Mail sent or kept, newest first")
async def emails(
    request: Request, cursor: FromQuery[str | None] = None, limit: PageSize = DEFAULT_PAGE_SIZE
) -> Page[ListedEmail]:
    async with open_transaction(request) as tx:
        return await list_emails(tx, cursor=cursor, limit=limit)


@post("/emails/{email_id:uuid}/send-again", summary="Send an email again")
async def resend(request: Request, email_id: FromPath[UUID]) -> ListedEmail:
    async with open_transaction(request) as tx:
        copy = await resend_email(tx, get_runtime(request).settings, email_id)
    return msgspec.convert(copy, ListedEmail, from_attributes=True)


@post("/recalls", status_code=204, summary="Email everyone who is overdue for a recall")
async def recall(request: Request) -> None:
    async with open_transaction(request) as tx:
        await send_overdue_recalls(tx, get_request_business(request), clock.now())
