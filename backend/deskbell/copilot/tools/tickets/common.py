"""What the ticket tools share: their outputs, and creating or updating a ticket while describing each
change.
"""

from collections.abc import Sequence
from datetime import date
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct
from msgspec.structs import replace

from deskbell.chat.events.staff import change_ticket_in_transaction
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import ChangeLine
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.text import truncate
from deskbell.tickets.queries import find_repository, get_ticket, list_children, list_comments, list_links
from deskbell.tickets.redaction import get_ticket_contact, redact
from deskbell.tickets.schemas import (
    NOBODY,
    ListedTicket,
    NewTicket,
    RelatedTicket,
    TicketChanges,
    TicketFindings,
    TicketLink,
    TicketPriority,
    TicketStatus,
)
from deskbell.tickets.service import create_ticket, ticket_revision
from deskbell.tickets.tables import Ticket

MAX_TICKETS_PER_CALL = 100
MAX_COMMENTS_SHOWN = 5

TicketName = Annotated[str, Meta(title="Ticket", min_length=1, max_length=36)]
TicketNames = Annotated[list[TicketName], Meta(title="Tickets", max_length=MAX_TICKETS_PER_CALL)]

_FIELD_LABELS = {
    "title": "Title",
    "description": "Description",
    "status": "Status",
    "priority": "Priority",
    "assignee": "Assigned to",
    "parent": "Part of",
    "milestone": "Milestone",
    "labels": "Labels",
    "criteria": "Done when",
    "resolution": "Resolution",
}

MAX_QUOTED_LENGTH = 4000
MAX_QUOTED_CHILDREN = 20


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


class SavedTicket(Struct, frozen=True):
    """What a write gives: a ticket's whole text is for its card."""

    id: str
    shown: TicketView


async def resolve_ticket(tx: Transaction, name: str, *, lock: bool = False) -> Ticket:
    try:
        return await get_ticket(tx, name, lock=lock)
    except NotFound:
        raise NotFound(f"There is no ticket {truncate(name, 40)}.") from None


def describe_ticket(ticket: Ticket) -> str:
    return f"{ticket.reference} {ticket.title}"


def resolve_me(caller: CopilotCaller, said: str) -> str:
    return caller.person if said.strip().casefold() in ("me", "myself") else said


def to_ticket_brief(
    caller: CopilotCaller, ticket: Ticket | ListedTicket, likeness: float | None = None
) -> TicketBrief:
    return TicketBrief(
        *(ticket.reference, ticket.title, ticket.status, ticket.priority, ticket.assignee, ticket.parent),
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


async def load_saved_ticket(caller: CopilotCaller, ticket: Ticket) -> SavedTicket:
    return SavedTicket(ticket.reference, await load_ticket_view(caller, caller.tx, ticket))


def _format_fields(ticket: Ticket) -> dict[str, str]:
    return {name: getattr(ticket, name) or "" for name in _FIELD_LABELS} | {
        "status": ticket.status.replace("_", " "),
        "labels": ", ".join(ticket.labels),
        "criteria": "\n".join(ticket.criteria),
    }


def _resolve_assignee(caller: CopilotCaller, said: str) -> str:
    return "" if said.strip().casefold() == NOBODY else resolve_me(caller, said)


async def create_and_describe(caller: CopilotCaller, new: NewTicket) -> tuple[Ticket, list[ChangeLine]]:
    new = replace(new, assignee=_resolve_assignee(caller, new.assignee or ""))
    ticket = await create_ticket(caller.tx, new, caller.person)
    subject = describe_ticket(ticket)
    changes = [ChangeLine(subject, "Created")] + [
        ChangeLine(subject, _FIELD_LABELS[name], after=value)
        for name, value in _format_fields(ticket).items()
        if value and name not in ("title", "status")
    ]
    if ticket.assignee_untold:
        changes.append(ChangeLine(subject, f"Email to {ticket.assignee}"))
    if repository := await find_repository(caller.tx):
        changes.append(ChangeLine(subject, "Sent to GitHub", after=repository.name))
        if repository.public:
            changes.append(ChangeLine(subject, "Anyone can read it there", warns=True))
    return ticket, changes


async def update_and_describe(
    caller: CopilotCaller, name: str, wanted: TicketChanges
) -> tuple[Ticket, list[ChangeLine]]:
    if isinstance(wanted.assignee, str):
        wanted = replace(wanted, assignee=_resolve_assignee(caller, wanted.assignee))
    ticket = await resolve_ticket(caller.tx, name)
    subject, before = describe_ticket(ticket), _format_fields(ticket)
    # With its revision, so that what is reported as the old value is the one that was replaced.
    wanted = replace(wanted, revision=ticket_revision(ticket))
    ticket, ends_chat = await change_ticket_in_transaction(
        caller.runtime, caller.business, caller.tx, ticket.id, wanted, caller.person
    )
    changes = [
        ChangeLine(subject, _FIELD_LABELS[field], before[field] or None, value or "none")
        for field, value in _format_fields(ticket).items()
        if value != before[field]
    ]
    if ticket.assignee_untold and ticket.assignee != before["assignee"]:
        changes.append(ChangeLine(subject, f"Email to {ticket.assignee}"))
    if ticket.public and ticket.title != before["title"]:
        changes.append(ChangeLine(subject, "Visitors can see the new title"))
    if ends_chat:
        changes.append(ChangeLine(subject, "Its chat is resolved, and goes back to the assistant"))
    return ticket, changes


async def load_ticket_for_llm(caller: CopilotCaller, name: str) -> tuple[Ticket, dict[str, object]]:
    """With what a model needs to read of it, which has no contact details."""
    async with caller.transaction() as tx:
        ticket = await resolve_ticket(tx, name)
        contact, view = await get_ticket_contact(tx, ticket), await load_ticket_view(caller, tx, ticket)
    findings = ticket.findings or TicketFindings()
    texts = {
        "title": ticket.title,
        "description": ticket.description,
        "status": f"{ticket.status}, {ticket.priority}{', overdue' if ticket.overdue else ''}",
        "problem": findings.problem,
        "diagnosis": findings.diagnosis,
        "labels": ", ".join(ticket.labels),
        "criteria": "\n".join(ticket.criteria),
        "children": "\n".join(
            f"{each.title} ({each.status})" for each in view.shown.children[:MAX_QUOTED_CHILDREN]
        ),
        "links": ", ".join(view.links),
        "latest_comments": "\n".join(truncate(each, MAX_QUOTED_LENGTH // 5) for each in view.comments),
        "resolution": ticket.resolution,
    }
    return ticket, {name: redact(text, contact)[:MAX_QUOTED_LENGTH] for name, text in texts.items() if text}
