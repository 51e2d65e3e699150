"""/admin/tickets and /admin/milestones. A ticket is named by its id or its reference, such as T-12."""

from uuid import UUID

from litestar import delete, get, patch, post, put
from litestar.params import FromPath, FromQuery, JSONBody
from msgspec import Struct

from deskbell.api.admin.schemas import AuthorBody, TextBody, get_author
from deskbell.api.request import ApiRequest, PageSize
from deskbell.chat.events.staff import change_ticket
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.helpdesk.tickets import TicketDetails, confirm_fix, draft_entry_from_ticket, load_ticket_details
from deskbell.tickets.comments import add_comment
from deskbell.tickets.github.mirror import queue_mirror
from deskbell.tickets.queries import delete_milestone, get_ticket, list_milestones, list_tickets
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
from deskbell.tickets.service import create_ticket, link_tickets, save_milestone

TICKET_PATH = "/tickets/{ticket:str}"


class TicketLinkBody(Struct, frozen=True, forbid_unknown_fields=True):
    ticket: TicketReference
    kind: TicketRelation = "related"


async def _load_details(request: ApiRequest, ticket: str) -> TicketDetails:
    async with request.transaction() as tx:
        return await load_ticket_details(tx, await get_ticket(tx, ticket))


@get("/tickets", summary="Tickets, newest first")
async def tickets(
    request: ApiRequest,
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
    async with request.transaction() as tx:
        return await list_tickets(tx, filters, cursor=cursor, limit=limit)


@post("/tickets", summary="Write a ticket")
async def write_ticket(request: ApiRequest, data: JSONBody[NewTicket]) -> TicketDetails:
    async with request.transaction() as tx:
        return await load_ticket_details(tx, await create_ticket(tx, data))


@get(TICKET_PATH, summary="A ticket with its comments and mirror")
async def read_ticket(request: ApiRequest, ticket: FromPath[str]) -> TicketDetails:
    return await _load_details(request, ticket)


@patch(TICKET_PATH, summary="Change a ticket")
async def edit_ticket(
    request: ApiRequest, ticket: FromPath[str], data: JSONBody[TicketChanges]
) -> TicketDetails:
    await change_ticket(request.runtime, request.business, ticket, data)
    return await _load_details(request, ticket)


@post(f"{TICKET_PATH}/comments", summary="Comment on a ticket, for staff only")
async def comment(request: ApiRequest, ticket: FromPath[str], data: JSONBody[TextBody]) -> Comment:
    async with request.transaction() as tx:
        return await add_comment(tx, await get_ticket(tx, ticket), data.author, data.text, data.client_id)


@post(f"{TICKET_PATH}/links", status_code=200, summary="Link two tickets")
async def link(request: ApiRequest, ticket: FromPath[str], data: JSONBody[TicketLinkBody]) -> TicketDetails:
    async with request.transaction() as tx:
        await link_tickets(tx, await get_ticket(tx, ticket), data.ticket, data.kind)
    return await _load_details(request, ticket)


@delete(f"{TICKET_PATH}/links/{{other:str}}", summary="Unlink two tickets")
async def unlink(request: ApiRequest, ticket: FromPath[str], other: FromPath[str]) -> None:
    async with request.transaction() as tx:
        await link_tickets(tx, await get_ticket(tx, ticket), (await get_ticket(tx, other)).reference, None)


@post(f"{TICKET_PATH}/check", status_code=200, summary="Record that staff have checked the fix")
async def check(
    request: ApiRequest, ticket: FromPath[str], data: JSONBody[AuthorBody | None] = None
) -> TicketDetails:
    async with request.transaction() as tx:
        await confirm_fix(tx, ticket, get_author(data))
    return await _load_details(request, ticket)


@post(f"{TICKET_PATH}/entry", status_code=200, summary="Draft a knowledge entry from a resolved ticket")
async def make_entry(
    request: ApiRequest, ticket: FromPath[str], data: JSONBody[AuthorBody | None] = None
) -> TicketDetails:
    await draft_entry_from_ticket(request.runtime, request.business, ticket, get_author(data))
    return await _load_details(request, ticket)


@post(f"{TICKET_PATH}/mirror", status_code=202, summary="Send a ticket to GitHub, or try again")
async def mirror(request: ApiRequest, ticket: FromPath[str]) -> TicketDetails:
    async with request.transaction() as tx:
        await queue_mirror(tx, await get_ticket(tx, ticket, lock=True))
    return await _load_details(request, ticket)


@get("/milestones", summary="Milestones, with their counts of tickets")
async def milestones(request: ApiRequest) -> Page[Milestone]:
    async with request.transaction() as tx:
        return Page(await list_milestones(tx), None)


@post("/milestones", summary="Add a milestone")
async def add_milestone(request: ApiRequest, data: JSONBody[NewMilestone]) -> Milestone:
    async with request.transaction() as tx:
        return await save_milestone(tx, data)


@put("/milestones/{milestone_id:uuid}", summary="Change a milestone")
async def change_milestone(
    request: ApiRequest, milestone_id: FromPath[UUID], data: JSONBody[NewMilestone]
) -> Milestone:
    async with request.transaction() as tx:
        return await save_milestone(tx, data, milestone_id)


@delete("/milestones/{milestone_id:uuid}", summary="Remove a milestone")
async def drop_milestone(request: ApiRequest, milestone_id: FromPath[UUID]) -> None:
    async with request.transaction() as tx:
        await delete_milestone(tx, milestone_id)


HANDLERS = [
    tickets,
    write_ticket,
    read_ticket,
    edit_ticket,
    comment,
    link,
    unlink,
    check,
    make_entry,
    mirror,
    milestones,
    add_milestone,
    change_milestone,
    drop_milestone,
]
