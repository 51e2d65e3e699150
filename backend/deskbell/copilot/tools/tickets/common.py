"""What the ticket tools share: their outputs, and loading a ticket for a card or for the LLM."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.copilot.caller import CopilotCaller
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.text import truncate
from deskbell.tickets.queries import find_ticket, list_children, list_comments, list_links
from deskbell.tickets.redaction import get_ticket_contact, redact
from deskbell.tickets.schemas import (
    ListedTicket,
    RelatedTicket,
    TicketFindings,
    TicketLink,
    TicketPriority,
    TicketStatus,
)
from deskbell.tickets.tables import Ticket

MAX_TICKETS_PER_CALL = 100
MAX_COMMENTS_SHOWN = 5
MAX_QUOTED_LENGTH = 4000
MAX_QUOTED_CHILDREN = 20

TicketName = Annotated[str, Meta(title="Ticket", min_length=1, max_length=36)]
TicketNames = Annotated[list[TicketName], Meta(title="Tickets", max_length=MAX_TICKETS_PER_CALL)]


class CardLink(Struct, frozen=True):
    id: UUID


class TicketBrief(Struct, frozen=True):
    id: str
    title: str
    status: TicketStatus
    priority: TicketPriority
    assignee: str | None
    parent: str | None
    created: date
    shown: CardLink
    likeness: float | None = None


class TicketBriefList(Struct, frozen=True):
    ids: list[str]
    items: list[TicketBrief]
    more: bool | None = None


class TicketCardLinks(CardLink, frozen=True):
    children: list[RelatedTicket]
    links: list[TicketLink]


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
    shown: TicketCardLinks


async def resolve_ticket(tx: Transaction, name: str) -> Ticket:
    if ticket := await find_ticket(tx, name):
        return ticket
    raise NotFound(f"There is no ticket {truncate(name, 40)}.")


def resolve_me(caller: CopilotCaller, name: str) -> str:
    return caller.person if name.strip().casefold() in ("me", "myself") else name


def to_ticket_brief(
    caller: CopilotCaller, ticket: Ticket | ListedTicket, likeness: float | None = None
) -> TicketBrief:
    return TicketBrief(
        id=ticket.reference,
        title=ticket.title,
        status=ticket.status,
        priority=ticket.priority,
        assignee=ticket.assignee,
        parent=ticket.parent,
        created=caller.business.today(ticket.created_at),
        shown=CardLink(ticket.id),
        likeness=likeness and round(likeness, 2),
    )


def to_ticket_brief_list(
    caller: CopilotCaller, tickets: Sequence[Ticket | ListedTicket], *, more: bool = False
) -> TicketBriefList:
    rows = [to_ticket_brief(caller, each) for each in tickets]
    return TicketBriefList([row.id for row in rows], rows, more or None)


async def load_ticket_view(caller: CopilotCaller, tx: Transaction, ticket: Ticket) -> TicketView:
    children, links = await list_children(tx, ticket), await list_links(tx, ticket)
    comments = (await list_comments(tx, ticket))[-MAX_COMMENTS_SHOWN:]
    same = ("title", "description", "status", "priority", "assignee", "parent", "milestone", "resolution")
    return TicketView(
        **{name: getattr(ticket, name) for name in (*same, "problem", "labels", "criteria")},
        id=ticket.reference,
        children=[each.reference for each in children],
        links=[f"{each.kind} {each.ticket.reference}" for each in links],
        comments=[f"{each.author}: {each.text}" for each in comments],
        created=caller.business.today(ticket.created_at),
        shown=TicketCardLinks(ticket.id, children, links),
    )


async def load_ticket_for_llm(caller: CopilotCaller, name: str) -> tuple[Ticket, dict[str, object]]:
    """Returns the ticket, and the texts of it that the LLM may read, with contact details removed."""
    async with caller.transaction() as tx:
        ticket = await resolve_ticket(tx, name)
        contact, view = await get_ticket_contact(tx, ticket), await load_ticket_view(caller, tx, ticket)
    findings = ticket.findings or TicketFindings()
    children = view.shown.children[:MAX_QUOTED_CHILDREN]
    texts = {
        "title": ticket.title,
        "description": ticket.description,
        "status": f"{ticket.status}, {ticket.priority}{', overdue' if ticket.overdue else ''}",
        "problem": findings.problem,
        "diagnosis": findings.diagnosis,
        "labels": ", ".join(ticket.labels),
        "criteria": "\n".join(ticket.criteria),
        "children": "\n".join(f"{each.title} ({each.status})" for each in children),
        "links": ", ".join(view.links),
        "latest_comments": "\n".join(truncate(each, MAX_QUOTED_LENGTH // 5) for each in view.comments),
        "resolution": ticket.resolution,
    }
    return ticket, {name: redact(text, contact)[:MAX_QUOTED_LENGTH] for name, text in texts.items() if text}
