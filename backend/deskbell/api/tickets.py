"""Tickets, and staff in chats. A ticket is named by its id or by its reference, such as T-12."""

from typing import Annotated
from uuid import UUID

from litestar import delete, get, patch, post
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Meta, Struct

from deskbell.api import milestones
from deskbell.api.owners import Limit, business_of, transaction_for
from deskbell.chat import takeover
from deskbell.chat.finishing import change_ticket
from deskbell.conversations.conversation import get_conversation
from deskbell.helpdesk.fixes import check_fix
from deskbell.helpdesk.learning import draft_entry
from deskbell.helpdesk.ticket_details import TicketDetails, details_of
from deskbell.infra.pages import DEFAULT_SIZE, Page
from deskbell.infra.web import Request, runtime_of
from deskbell.tickets.comments import Comment, add_comment, comments_on
from deskbell.tickets.editing import NewTicket, Reference, TicketChanges, create_ticket
from deskbell.tickets.github.mirroring import queue_mirror
from deskbell.tickets.listing import ListedTicket, Standing, TicketFilters, list_tickets
from deskbell.tickets.relations import Relation, link_tickets
from deskbell.tickets.tables import Origin, TicketPriority
from deskbell.tickets.tickets import get_ticket


class Signed(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    author: Annotated[str, Meta(pattern=r"^[^\x00-\x20][^\x00-\x1f]{0,199}\Z")] = "API"
    """Whom the dashboard names. Visitors are not told."""


class Written(Signed, frozen=True, kw_only=True):
    text: str
    client_id: Annotated[str, Meta(max_length=64)] = ""
    """Makes it safe to send the same text again."""


class NewLink(Struct, frozen=True, forbid_unknown_fields=True):
    ticket: Reference
    kind: Relation = "related"


class HandBack(Struct, frozen=True, forbid_unknown_fields=True):
    resolved: bool = False


def author_of(data: Signed | None) -> str:
    return (data or Signed()).author


async def _details(request: Request, ticket: str) -> TicketDetails:
    async with transaction_for(request) as tx:
        return await details_of(tx, await get_ticket(tx, ticket))


@get("/tickets", summary="Tickets, newest first")
async def tickets(
    request: Request,
    status: FromQuery[Standing | None] = None,
    priority: FromQuery[TicketPriority | None] = None,
    origin: FromQuery[Origin | None] = None,
    search: FromQuery[str] = "",
    assignee: FromQuery[str] = "",
    label: FromQuery[str] = "",
    milestone: FromQuery[str] = "",
    parent: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: Limit = DEFAULT_SIZE,
) -> Page[ListedTicket]:
    filters = TicketFilters(
        status=status,
        priority=priority,
        origin=origin,
        search=search,
        assignee=assignee,
        label=label,
        milestone=milestone,
        parent=parent,
    )
    async with transaction_for(request) as tx:
        return await list_tickets(tx, filters, cursor=cursor, limit=limit)


@post("/tickets", summary="Write a ticket")
async def write_ticket(request: Request, data: JSONBody[NewTicket]) -> TicketDetails:
    async with transaction_for(request) as tx:
        return await details_of(tx, await create_ticket(tx, data))


@get("/tickets/{ticket:str}", summary="A ticket with its comments and mirror")
async def read_ticket(request: Request, ticket: FromPath[str]) -> TicketDetails:
    return await _details(request, ticket)


@patch("/tickets/{ticket:str}", summary="Change a ticket")
async def edit_ticket(
    request: Request, ticket: FromPath[str], data: JSONBody[TicketChanges]
) -> TicketDetails:
    await change_ticket(runtime_of(request), business_of(request), ticket, data)
    return await _details(request, ticket)


@post("/tickets/{ticket:str}/comments", summary="Comment on a ticket, for staff only")
async def comment(request: Request, ticket: FromPath[str], data: JSONBody[Written]) -> Comment:
    async with transaction_for(request) as tx:
        return await add_comment(tx, await get_ticket(tx, ticket), data.author, data.text, data.client_id)


@post("/tickets/{ticket:str}/links", status_code=200, summary="Link two tickets")
async def link(request: Request, ticket: FromPath[str], data: JSONBody[NewLink]) -> TicketDetails:
    async with transaction_for(request) as tx:
        await link_tickets(tx, await get_ticket(tx, ticket), data.ticket, data.kind)
    return await _details(request, ticket)


@delete("/tickets/{ticket:str}/links/{other:str}", summary="Unlink two tickets")
async def unlink(request: Request, ticket: FromPath[str], other: FromPath[str]) -> None:
    async with transaction_for(request) as tx:
        await link_tickets(tx, await get_ticket(tx, ticket), (await get_ticket(tx, other)).reference, None)


@post("/tickets/{ticket:str}/check", status_code=200, summary="Record that staff have checked the fix")
async def check(
    request: Request, ticket: FromPath[str], data: JSONBody[Signed | None] = None
) -> TicketDetails:
    async with transaction_for(request) as tx:
        await check_fix(tx, ticket, author_of(data))
    return await _details(request, ticket)


@post(
    "/tickets/{ticket:str}/entry", status_code=200, summary="Draft a knowledge entry from a resolved ticket"
)
async def make_entry(
    request: Request, ticket: FromPath[str], data: JSONBody[Signed | None] = None
) -> TicketDetails:
    await draft_entry(runtime_of(request), business_of(request), ticket, author_of(data))
    return await _details(request, ticket)


@post("/tickets/{ticket:str}/mirror", status_code=202, summary="Send a ticket to GitHub, or try again")
async def mirror(request: Request, ticket: FromPath[str]) -> TicketDetails:
    async with transaction_for(request) as tx:
        await queue_mirror(tx, await get_ticket(tx, ticket, lock=True))
    return await _details(request, ticket)


@post(
    "/conversations/{conversation_id:uuid}/reply", status_code=204, summary="Reply as staff, which takes over"
)
async def reply(request: Request, conversation_id: FromPath[UUID], data: JSONBody[Written]) -> None:
    await takeover.reply_as_staff(
        runtime_of(request), business_of(request), conversation_id, data.author, data.text, data.client_id
    )


@post("/conversations/{conversation_id:uuid}/take-over", status_code=204, summary="Silence the assistant")
async def take_over(
    request: Request, conversation_id: FromPath[UUID], data: JSONBody[Signed | None] = None
) -> None:
    await takeover.take_over(runtime_of(request), business_of(request), conversation_id, author_of(data))


@post("/conversations/{conversation_id:uuid}/hand-back", status_code=204, summary="Give a chat back")
async def hand_back(
    request: Request, conversation_id: FromPath[UUID], data: JSONBody[HandBack | None] = None
) -> None:
    resolved = bool(data and data.resolved)
    await takeover.hand_back(runtime_of(request), business_of(request), conversation_id, resolved=resolved)


@get("/conversations/{conversation_id:uuid}/notes", summary="Staff's notes on a chat, oldest first")
async def notes(request: Request, conversation_id: FromPath[UUID]) -> Page[Comment]:
    async with transaction_for(request) as tx:
        return Page(await comments_on(tx, await get_conversation(tx, conversation_id)), None)


@post("/conversations/{conversation_id:uuid}/notes", summary="Add a note, for staff only")
async def add_note(request: Request, conversation_id: FromPath[UUID], data: JSONBody[Written]) -> Comment:
    async with transaction_for(request) as tx:
        return await add_comment(
            tx, await get_conversation(tx, conversation_id), data.author, data.text, data.client_id
        )


HANDLERS = [
    *(tickets, write_ticket, read_ticket, edit_ticket, comment, link, unlink, check, make_entry, mirror),
    *milestones.HANDLERS,
    *(reply, take_over, hand_back, notes, add_note),
]
