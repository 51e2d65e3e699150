"""Tickets and their milestones."""

from typing import Annotated, Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery
from msgspec import UNSET, Struct, UnsetType

from deskbell.chat.events.staff import change_ticket
from deskbell.conversations.queries import get_conversation
from deskbell.dashboard.auth import require_role
from deskbell.dashboard.forms import Form, MessageForm, narrow_form, split_commas
from deskbell.dashboard.pages.inbox import conversation_context
from deskbell.dashboard.request import DashboardRequest
from deskbell.helpdesk.queries import count_fixes
from deskbell.helpdesk.tickets import confirm_fix, draft_entry_from_ticket, load_ticket_details
from deskbell.infra.errors import attach_field
from deskbell.tickets.assignees import list_assignees
from deskbell.tickets.comments import add_comment
from deskbell.tickets.github.client import build_issue
from deskbell.tickets.github.mirror import queue_mirror
from deskbell.tickets.queries import (
    delete_milestone,
    find_repository,
    get_ticket,
    has_assigned_tickets,
    has_tickets,
    list_milestones,
    list_tickets,
)
from deskbell.tickets.schemas import (
    Labels,
    NewMilestone,
    NewTicket,
    TicketChanges,
    TicketFilters,
    TicketOrigin,
    TicketPriority,
    TicketRelation,
    TicketStatusFilter,
)
from deskbell.tickets.service import create_ticket, link_tickets, milestone_revision, save_milestone


class NewTicketForm(NewTicket, frozen=True):
    labels: Annotated[Labels, split_commas] = ()


class TicketChangesForm(TicketChanges, frozen=True):
    labels: Annotated[Labels, split_commas] | UnsetType = UNSET


class TicketLinkForm(Struct):
    ticket: str = ""
    relation: TicketRelation | None = None
    """None removes the link."""


class MilestoneForm(NewMilestone, frozen=True):
    revision: str | None = None


async def _save_milestone(
    request: DashboardRequest, milestone_id: UUID | None, form: MilestoneForm
) -> Response[str]:
    async with request.transaction() as tx:
        await save_milestone(tx, narrow_form(form, NewMilestone), milestone_id, form.revision)
    return request.done("Saved.", request.link("tickets", "milestones"))


@get("/milestones")
async def milestones_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        found = await list_milestones(tx)
    return await request.render(
        "tickets/milestones.html", milestones=found, milestone_revision=milestone_revision
    )


@post("/milestones", summary="Add a milestone")
async def add_milestone(request: DashboardRequest, form: Form[MilestoneForm]) -> Response[str]:
    return await _save_milestone(request, None, form)


@post("/milestones/{milestone_id:uuid}", summary="Change a milestone")
async def change_milestone(
    request: DashboardRequest, milestone_id: FromPath[UUID], form: Form[MilestoneForm]
) -> Response[str]:
    return await _save_milestone(request, milestone_id, form)


@post("/milestones/{milestone_id:uuid}/remove", summary="Remove a milestone")
async def remove_milestone(request: DashboardRequest, milestone_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await delete_milestone(tx, milestone_id)
    return request.done("Removed. Its tickets are kept.", request.link("tickets", "milestones"))


@get("/")
async def tickets_page(
    request: DashboardRequest,
    search: FromQuery[str] = "",
    status: FromQuery[TicketStatusFilter | Literal[""]] = "",
    priority: FromQuery[TicketPriority | Literal[""]] = "",
    origin: FromQuery[TicketOrigin | Literal[""]] = "",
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
            "people": await list_assignees(tx),
            "assigns": await has_assigned_tickets(tx),
            "milestones": await list_milestones(tx),
        }
    return await request.render(
        "tickets/list.html", filters=filters, is_filtered=filters != TicketFilters(), cursor=cursor, **shown
    )


@post("/", summary="Write a ticket")
async def create(request: DashboardRequest, form: Form[NewTicketForm]) -> Response[str]:
    async with request.transaction() as tx:
        ticket = await create_ticket(tx, narrow_form(form, NewTicket), request.author)
    return request.done(f"{ticket.reference} added.", request.link("tickets", ticket.id))


@get("/{ticket_id:uuid}")
async def ticket_page(request: DashboardRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        ticket = await get_ticket(tx, ticket_id)
        shown: dict[str, object] = {
            "ticket": await load_ticket_details(tx, ticket),
            "chat": None,
            "repository": (repository := await find_repository(tx)),
            "parent": await get_ticket(tx, ticket.parent) if ticket.parent else None,
            "people": await list_assignees(tx),
            "milestones": await list_milestones(tx),
            "issue": await build_issue(tx, ticket) if repository else None,
        }
        if ticket.conversation_id:
            shown |= await conversation_context(
                request, tx, await get_conversation(tx, ticket.conversation_id)
            )
    return await request.render("tickets/details.html", **shown)


@post("/{ticket_id:uuid}", summary="Change a ticket")
async def change(
    request: DashboardRequest, ticket_id: FromPath[UUID], form: Form[TicketChangesForm]
) -> Response[str]:
    changes = narrow_form(form, TicketChanges)
    await change_ticket(request.runtime, request.business, ticket_id, changes, request.author)
    return request.done("Saved.", request.link("tickets", ticket_id))


@post("/{ticket_id:uuid}/comments", summary="Comment on a ticket")
async def comment(
    request: DashboardRequest, ticket_id: FromPath[UUID], form: Form[MessageForm]
) -> Response[str]:
    async with request.transaction() as tx:
        await add_comment(tx, await get_ticket(tx, ticket_id), request.author, form.text, form.client_id)
    return request.refresh(request.link("tickets", ticket_id))


@post("/{ticket_id:uuid}/links", summary="Link or unlink two tickets")
async def link(
    request: DashboardRequest, ticket_id: FromPath[UUID], form: Form[TicketLinkForm]
) -> Response[str]:
    async with request.transaction() as tx:
        with attach_field("ticket"):
            await link_tickets(tx, await get_ticket(tx, ticket_id), form.ticket, form.relation)
    return request.refresh(request.link("tickets", ticket_id))


@post("/{ticket_id:uuid}/check", summary="Record that a fix was checked")
async def check(request: DashboardRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await confirm_fix(tx, ticket_id, request.author)
    return request.refresh(request.link("tickets", ticket_id))


@post("/{ticket_id:uuid}/entry", summary="Draft an entry from a ticket", opt=require_role("admin"))
async def make_entry(request: DashboardRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    entry_id = await draft_entry_from_ticket(request.runtime, request.business, ticket_id, request.author)
    return request.done(
        "Drafted, for your team only. Check it, then publish it.", request.link("knowledge", entry_id)
    )


@post("/{ticket_id:uuid}/mirror", summary="Send a ticket to GitHub")
async def mirror(request: DashboardRequest, ticket_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await queue_mirror(tx, await get_ticket(tx, ticket_id, lock=True))
    return request.refresh(request.link("tickets", ticket_id))


router = Router(
    "/tickets",
    route_handlers=[
        tickets_page,
        create,
        ticket_page,
        change,
        comment,
        link,
        check,
        make_entry,
        mirror,
        milestones_page,
        add_milestone,
        change_milestone,
        remove_milestone,
    ],
)
