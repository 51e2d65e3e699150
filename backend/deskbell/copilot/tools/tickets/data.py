"""Tickets as the tools take and give them."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.copilot.caller import Caller
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.text import shortened
from deskbell.tickets.comments import comments_on
from deskbell.tickets.listing import ListedTicket
from deskbell.tickets.relations import Link, Relative, children_of, links_of
from deskbell.tickets.tables import Ticket, TicketPriority, TicketStatus
from deskbell.tickets.tickets import get_ticket

MOST_AT_ONCE = 100
LATEST_COMMENTS = 5

TicketName = Annotated[str, Meta(title="Ticket", min_length=1, max_length=36)]
TicketNames = Annotated[list[TicketName], Meta(title="Tickets", max_length=MOST_AT_ONCE)]


class Page(Struct, frozen=True):
    id: UUID


class TicketRow(Struct, frozen=True):
    id: str
    title: str
    status: TicketStatus
    priority: TicketPriority
    assignee: str | None
    parent: str | None
    created: date
    shown: Page
    likeness: float | None = None


class Tickets(Struct, frozen=True):
    ids: list[str]
    items: list[TicketRow]
    more: bool | None = None


class Around(Page, frozen=True):
    children: list[Relative]
    links: list[Link]


class TicketView(Struct, frozen=True, kw_only=True):
    id: str
    title: str
    description: str
    problem: str
    status: TicketStatus
    priority: TicketPriority
    assignee: str | None
    parent: str | None
    children: list[str]
    labels: list[str]
    milestone: str | None
    criteria: list[str]
    links: list[str]
    resolution: str
    comments: list[str]
    created: date
    shown: Around


class Done(Struct, frozen=True):
    """What a write gives: a ticket's whole text is for its card."""

    id: str
    shown: TicketView


async def ticket_named(tx: Transaction, name: str, *, lock: bool = False) -> Ticket:
    try:
        return await get_ticket(tx, name, lock=lock)
    except NotFound:
        raise NotFound(f"There is no ticket {shortened(name, 40)}.") from None


def subject_of(ticket: Ticket) -> str:
    return f"{ticket.reference} {ticket.title}"


def person_meant(caller: Caller, said: str) -> str:
    return caller.person if said.strip().casefold() in ("me", "myself") else said


def row_of(caller: Caller, ticket: Ticket | ListedTicket, likeness: float | None = None) -> TicketRow:
    return TicketRow(
        *(ticket.reference, ticket.title, ticket.status, ticket.priority, ticket.assignee, ticket.parent),
        created=caller.business.today(ticket.created_at),
        shown=Page(ticket.id),
        likeness=likeness and round(likeness, 2),
    )


def tickets_of(caller: Caller, tickets: Sequence[Ticket | ListedTicket], *, more: bool = False) -> Tickets:
    rows = [row_of(caller, each) for each in tickets]
    return Tickets([row.id for row in rows], rows, more or None)


async def view_of(caller: Caller, tx: Transaction, ticket: Ticket) -> TicketView:
    children, links = await children_of(tx, ticket), await links_of(tx, ticket)
    comments = (await comments_on(tx, ticket))[-LATEST_COMMENTS:]
    same = ("title", "description", "status", "priority", "assignee", "parent", "milestone", "resolution")
    return TicketView(
        **{name: getattr(ticket, name) for name in (*same, "problem", "labels", "criteria")},
        id=ticket.reference,
        children=[each.reference for each in children],
        links=[f"{each.kind} {each.ticket.reference}" for each in links],
        comments=[f"{each.author}: {each.text}" for each in comments],
        created=caller.business.today(ticket.created_at),
        shown=Around(ticket.id, children, links),
    )


async def done_to(caller: Caller, ticket: Ticket) -> Done:
    return Done(ticket.reference, await view_of(caller, caller.tx, ticket))
