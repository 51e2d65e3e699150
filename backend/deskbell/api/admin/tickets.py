"""/admin/tickets and /admin/milestones. A ticket is named by its id or its reference, such as T-12."""

from uuid import UUID

from litestar import delete, get, patch, post, put
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from deskbell.api.admin.conversations import add_note, hand_back, notes, reply, take_over
from deskbell.api.admin.schemas import AuthorBody, TextBody, get_author
from deskbell.api.dependencies import PageSize, get_request_business, open_transaction
from deskbell.chat.events.staff import change_ticket
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.helpdesk.tickets import TicketDetails, confirm_fix, draft_entry_from_ticket, load_ticket_details
from deskbell.tickets.comments import add_comment
from deskbell.tickets.github.mirror import queue_mirror
from deskbell.tickets.milestones import delete_milestone, save_milestone
from deskbell.tickets.queries import get_ticket, list_milestones, list_tickets
from deskbell.tickets.relations import link_tickets
from deskbell.tickets.schemas import (
    Comment,
    ListedTicket,
    Milestone,
    NewMilestone,
    NewTicket,
    TicketChanges,
    TicketFilters,
    TicketOrigin,
    TicketPriority,
    TicketReference,
    TicketRelation,
    TicketStatusFilter,
)
from deskbell.tickets.service import create_ticket
from deskbell.web.requests import Request, get_runtime


@get("/milestones", summary="Milestones, with their counts of tickets")
async def milestones(request: Request) -> Page[Milestone]:
    async with open_transaction(request) as tx:
        return Page(await list_milestones(tx), None)


@post("/milestones", summary="Add a milestone")
async def add_milestone(request: Request, data: JSONBody[NewMilestone]) -> Milestone:
    async with open_transaction(request) as tx:
        return await save_milestone(tx, data)


@put("/milestones/{milestone_id:uuid}", summary="Change a milestone")
async def change_milestone(
    request: Request, milestone_id: FromPath[UUID], data: JSONBody[NewMilestone]
) -> Milestone:
    async with open_transaction(request) as tx:
        return await save_milestone(tx, data, milestone_id)


@delete("/milestones/{milestone_id:uuid}", summary="Remove a milestone")
async def drop_milestone(request: Request, milestone_id: FromPath[UUID]) -> None:
    async with open_transaction(request) as tx:
        await delete_milestone(tx, milestone_id)


_MILESTONE_HANDLERS = [milestones, add_milestone, change_milestone, drop_milestone]


class TicketLinkBody(Struct, frozen=True, forbid_unknown_fields=True):
    ticket: TicketReference
    kind: TicketRelation = "related"


async def _load_details(request: Request, ticket: str) -> TicketDetails:
    async with open_transaction(request) as tx:
        return await load_ticket_details(tx, await get_ticket(tx, ticket))


@get("/tickets", summary="Tickets, newest first")
async def tickets(
    request: Request,
    status: FromQuery[TicketStatusFilter | None] = None,
    priority: FromQuery[TicketPriority | None] = None,
    origin: FromQuery[TicketOrigin | None] = None,
    search: FromQuery[str] = "",
    assignee: FromQuery[str] = "",
    label: FromQuery[str] = "",
    milestone: FromQuery[str] = "",
    parent: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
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
    async with open_transaction(request) as tx:
        return await list_tickets(tx, filters, cursor=cursor, limit=limit)


@post("/tickets", summary="Write a ticket")
async def write_ticket(request: Request, data: JSONBody[NewTicket]) -> TicketDetails:
    async with open_transaction(request) as tx:
        return await load_ticket_details(tx, await create_ticket(tx, data))


@get("/tickets/{ticket:str}", summary="A ticket with its comments and mirror")
async def read_ticket(request: Request, ticket: FromPath[str]) -> TicketDetails:
    return await _load_details(request, ticket)


@patch("/tickets/{ticket:str}", summary="Change a ticket")
async def edit_ticket(
    request: Request, ticket: FromPath[str], data: JSONBody[TicketChanges]
) -> TicketDetails:
    await change_ticket(get_runtime(request), get_request_business(request), ticket, data)
    return await _load_details(request, ticket)


@post("/tickets/{ticket:str}/comments", summary="Comment on a ticket, for staff only")
async def comment(request: Request, ticket: FromPath[str], data: JSONBody[TextBody]) -> Comment:
    async with open_transaction(request) as tx:
        return await add_comment(tx, await get_ticket(tx, ticket), data.author, data.text, data.client_id)


@post("/tickets/{ticket:str}/links", status_code=200, summary="Link two tickets")
async def link(request: Request, ticket: FromPath[str], data: JSONBody[TicketLinkBody]) -> TicketDetails:
    async with open_transaction(request) as tx:
        await link_tickets(tx, await get_ticket(tx, ticket), data.ticket, data.kind)
    return await _load_details(request, ticket)


@delete("/tickets/{ticket:str}/links/{other:str}", summary="Unlink two tickets")
async def unlink(request: Request, ticket: FromPath[str], other: FromPath[str]) -> None:
    async with open_transaction(request) as tx:
        await link_tickets(tx, await get_ticket(tx, ticket), (await get_ticket(tx, other)).reference, None)


@post("/tickets/{ticket:str}/check", status_code=200, summary="Record that staff have checked the fix")
async def check(
    request: Request, ticket: FromPath[str], data: JSONBody[AuthorBody | None] = None
) -> TicketDetails:
    async with open_transaction(request) as tx:
        await confirm_fix(tx, ticket, get_author(data))
    return await _load_details(request, ticket)


@post(
    "/tickets/{ticket:str}/entry", status_code=200, summary="Draft a knowledge entry from a resolved ticket"
)
async def make_entry(
    request: Request, ticket: FromPath[str], data: JSONBody[AuthorBody | None] = None
) -> TicketDetails:
    await draft_entry_from_ticket(
        get_runtime(request), get_request_business(request), ticket, get_author(data)
    )
    return await _load_details(request, ticket)


@post("/tickets/{ticket:str}/mirror", status_code=202, summary="Send a ticket to GitHub, or try again")
async def mirror(request: Request, ticket: FromPath[str]) -> TicketDetails:
    async with open_transaction(request) as tx:
        await queue_mirror(tx, await get_ticket(tx, ticket, lock=True))
    return await _load_details(request, ticket)


HANDLERS = [
    *(tickets, write_ticket, read_ticket, edit_ticket, comment, link, unlink, check, make_entry, mirror),
    *_MILESTONE_HANDLERS,
    *(reply, take_over, hand_back, notes, add_note),
]
