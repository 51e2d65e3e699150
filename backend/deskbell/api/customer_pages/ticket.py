"""/my/SLUG/ticket: a customer sees how their ticket stands, and reopens it."""

from litestar import Response, Router, get, post
from litestar.params import URLEncodedBody

from deskbell.api.customer_pages.forms import ReopenTicketForm
from deskbell.api.customer_pages.request import SignedLinkRequest, private_redirect, require_link
from deskbell.chat.events.tickets import reopen_by_link
from deskbell.conversations.queries import get_conversation
from deskbell.infra.errors import BadInput
from deskbell.tickets.queries import get_report, get_ticket
from deskbell.tickets.reporters import list_link_addresses
from deskbell.tickets.schemas import MAX_REOPEN_NOTE_LENGTH


async def _render_ticket(
    request: SignedLinkRequest, problem: str | None = None, note: str = ""
) -> Response[str]:
    async with request.transaction() as tx:
        report = await get_report(tx, request.subject)
        ticket = await get_ticket(tx, report.ticket_id)
        conversation = await get_conversation(tx, report.conversation_id)
    return request.render(
        "ticket.html",
        "link_ticket_heading",
        problem=problem,
        language=conversation.language,
        ticket=ticket,
        report=report,
        note=note,
        max_note_length=MAX_REOPEN_NOTE_LENGTH,
    )


@get("/")
async def ticket_page(request: SignedLinkRequest) -> Response[str]:
    return await _render_ticket(request)


@post("/")
async def reopen(request: SignedLinkRequest, data: URLEncodedBody[ReopenTicketForm]) -> Response[str]:
    try:
        await reopen_by_link(request.runtime, request.business, request.subject, data.note)
    except BadInput:
        return await _render_ticket(request, "link_ticket_note_needed", data.note)
    return private_redirect(request.url.path)


router = Router(
    "/ticket/{token:str}",
    route_handlers=[ticket_page, reopen],
    guards=[require_link("ticket", list_link_addresses)],
)
