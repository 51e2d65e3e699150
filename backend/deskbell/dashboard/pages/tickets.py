"""Tickets: the list, writing one, and working on one."""

from typing import Literal, TypeVar
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import Struct

from deskbell.chat.finishing import change_ticket
from deskbell.conversations.conversation import get_conversation
from deskbell.dashboard.guards import ring
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages import milestones
from deskbell.helpdesk.fixes import check_fix, count_fixes
from deskbell.helpdesk.learning import draft_entry
from deskbell.helpdesk.ticket_details import details_of
from deskbell.infra.forms import read_fields
from deskbell.tickets.assignees import assignees
from deskbell.tickets.comments import add_comment
from deskbell.tickets.editing import NewTicket, TicketChanges, create_ticket
from deskbell.tickets.github.issue import issue_for
from deskbell.tickets.github.mirroring import find_repository, queue_mirror
from deskbell.tickets.listing import Standing, TicketFilters, has_assigned_tickets, has_tickets, list_tickets
from deskbell.tickets.milestones import list_milestones
from deskbell.tickets.relations import Relation, link_tickets
from deskbell.tickets.tables import Origin, TicketPriority
from deskbell.tickets.tickets import get_ticket

T = TypeVar("T", NewTicket, TicketChanges)


class _Linking(Struct):
    relation: Relation | None


async def _written(request: OfficeRequest, kind: type[T]) -> T:
    given: dict[str, object] = {**await request.fields(*kind.__struct_fields__)}
    for name, separator in (("labels", ","), ("criteria", "\n")):
        if name in given:
            given[name] = [each for each in str(given[name]).split(separator) if each.strip()]
    return read_fields(given, kind)


@get("/")
async def tickets(
    request: OfficeRequest,
    search: FromQuery[str] = "",
    status: FromQuery[Standing | Literal[""]] = "",
    priority: FromQuery[TicketPriority | Literal[""]] = "",
    origin: FromQuery[Origin | Literal[""]] = "",
    assignee: FromQuery[str] = "",
    label: FromQuery[str] = "",
    milestone: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    filters = TicketFilters(
        status=status or None,
        priority=priority or None,
        origin=origin or None,
        search=search,
        assignee=assignee,
        label=label,
        milestone=milestone,
    )
    async with request.transaction() as tx:
        shown = {
            "page": await list_tickets(tx, filters, cursor=cursor),
            "fixes": await count_fixes(tx),
            "unsent": await has_tickets(tx, "mirror_failed"),
            "repository": await find_repository(tx),
            "people": await assignees(tx),
            "assigns": await has_assigned_tickets(tx),
            "milestones": await list_milestones(tx),
        }
    return await request.page(
        "tickets/list.html", filters=filters, is_filtered=filters != TicketFilters(), cursor=cursor, **shown
    )


@post("/", summary="Write a ticket")
async def create(request: OfficeRequest) -> Response[str]:
    new = await _written(request, NewTicket)
    async with request.transaction() as tx:
        ticket = await create_ticket(tx, new, request.author)
    return request.done(f"{ticket.reference} added.", request.link("tickets", ticket.id))


@get("/{ticket_id:uuid}")
async def details(request: OfficeRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        ticket = await get_ticket(tx, ticket_id)
        shown = {
            "ticket": await details_of(tx, ticket),
            "chat": await get_conversation(tx, ticket.conversation_id) if ticket.conversation_id else None,
            "repository": (repository := await find_repository(tx)),
            "parent": await get_ticket(tx, ticket.parent) if ticket.parent else None,
            "people": await assignees(tx),
            "milestones": await list_milestones(tx),
            "issue": await issue_for(tx, ticket) if repository else None,
        }
    return await request.page("tickets/details.html", **shown)


@post("/{ticket_id:uuid}", summary="Change a ticket")
async def change(request: OfficeRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    changes = await _written(request, TicketChanges)
    await change_ticket(request.runtime, request.business, ticket_id, changes, request.author)
    return request.done("Saved.", request.link("tickets", ticket_id))


@post("/{ticket_id:uuid}/comments", summary="Comment on a ticket")
async def comment(request: OfficeRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    text, client_id = await request.field("text"), await request.field("client_id")
    async with request.transaction() as tx:
        await add_comment(tx, await get_ticket(tx, ticket_id), request.author, text, client_id)
    return request.stay(request.link("tickets", ticket_id))


@post("/{ticket_id:uuid}/links", summary="Link or unlink two tickets")
async def link(request: OfficeRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    other, kind = await request.field("ticket"), await request.field("relation")
    relation = read_fields({"relation": kind or None}, _Linking).relation
    async with request.transaction() as tx:
        await link_tickets(tx, await get_ticket(tx, ticket_id), other, relation)
    return request.stay(request.link("tickets", ticket_id))


@post("/{ticket_id:uuid}/check", summary="Record that a fix was checked")
async def check(request: OfficeRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await check_fix(tx, ticket_id, request.author)
    return request.stay(request.link("tickets", ticket_id))


@post("/{ticket_id:uuid}/entry", summary="Draft an entry from a ticket", opt=ring("admin"))
async def make_entry(request: OfficeRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    entry_id = await draft_entry(request.runtime, request.business, ticket_id, request.author)
    return request.done(
        "Drafted, for your team only. Check it, then publish it.", request.link("knowledge", entry_id)
    )


@post("/{ticket_id:uuid}/mirror", summary="Send a ticket to GitHub")
async def mirror(request: OfficeRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await queue_mirror(tx, await get_ticket(tx, ticket_id, lock=True))
    return request.stay(request.link("tickets", ticket_id))


router = Router(
    "/tickets",
    route_handlers=[
        tickets,
        create,
        details,
        change,
        comment,
        link,
        check,
        make_entry,
        mirror,
        milestones.router,
    ],
)
