"""Sent mail. Only an email's text part is shown, so nothing in it can run or load."""

from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery

from deskbell.bookings.contact_corrections import resend_email
from deskbell.dashboard.request import DashboardRequest
from deskbell.mail.queries import get_email, list_emails
from deskbell.mail.service import get_resend_blocker


@get("/")
async def emails_page(request: DashboardRequest, cursor: FromQuery[str | None] = None) -> Response[str]:
    async with request.transaction() as tx:
        page = await list_emails(tx, cursor=cursor)
    return await request.render("mail/list.html", page=page, cursor=cursor)


@get("/{email_id:uuid}")
async def email_page(request: DashboardRequest, email_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        email = await get_email(tx, email_id)
    can_resend = not get_resend_blocker(request.runtime.settings, email)
    return await request.render("mail/details.html", email=email, can_resend=can_resend)


@post("/{email_id:uuid}/send-again", summary="Send an email again")
async def resend(request: DashboardRequest, email_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        copy = await resend_email(tx, request.runtime.settings, email_id)
    return request.done(f"We’re sending it to {copy.to}.", request.link("mail", copy.id))


router = Router("/mail", route_handlers=[emails_page, email_page, resend])
