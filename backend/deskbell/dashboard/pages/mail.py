"""Mail that was sent, or kept. Only its text part is shown, so nothing in a message can run or load."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.dashboard.office import OfficeRequest
from deskbell.mail.outbox import get_email, list_emails
from deskbell.mail.resending import reason_not_to_resend
from deskbell.scheduling.readdressing import send_again


@get("/")
async def emails(request: OfficeRequest, cursor: FromQuery[str | None] = None) -> Response[str]:
    async with request.transaction() as tx:
        page = await list_emails(tx, cursor=cursor)
    return await request.page("mail/list.html", page=page, cursor=cursor)


@get("/{email_id:uuid}")
async def details(request: OfficeRequest, email_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        email = await get_email(tx, email_id)
    can_resend = not reason_not_to_resend(request.runtime.settings, email)
    return await request.page("mail/details.html", email=email, can_resend=can_resend)


@post("/{email_id:uuid}/send-again", summary="Send an email again")
async def resend(request: OfficeRequest, email_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        copy = await send_again(tx, request.runtime.settings, email_id)
    return request.done(f"We’re sending it to {copy.to}.", request.link("mail", copy.id))


router = Router("/mail", route_handlers=[emails, details, resend])
