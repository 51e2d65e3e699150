"""Tickets as owners see them."""

import re
from datetime import datetime
from typing import Literal
from uuid import UUID

from msgspec import Struct
from sqlalchemy import Text
from sqlmodel import and_, col, func, or_, select
from sqlmodel.sql.expression import SelectOfScalar

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import TooLarge
from deskbell.infra.pages import DEFAULT_SIZE, Page, newest_first
from deskbell.infra.text import one_line
from deskbell.tickets.assignees import assignee_to_look_for
from deskbell.tickets.tables import (
    HAS_FAILED,
    UNFINISHED,
    Findings,
    MirrorRow,
    Origin,
    Ticket,
    TicketPriority,
    TicketStatus,
)

LONGEST_SEARCH = 200
NOBODY = "nobody"

Standing = TicketStatus | Literal["unfinished", "escalated", "overdue", "mirror_failed"]


class ListedTicket(Struct, frozen=True):
    id: UUID
    reference: str
    origin: Origin
    title: str
    description: str
    status: TicketStatus
    priority: TicketPriority
    public: bool
    resolution: str
    conversation_id: UUID | None
    findings: Findings | None
    reply_due_at: datetime | None
    replied_at: datetime | None
    awaits_reply: bool
    overdue: bool
    created_at: datetime
    updated_at: datetime
    parent: str | None
    assignee: str | None
    milestone: str | None
    labels: list[str]
    criteria: list[str]


class TicketFilters(Struct, frozen=True, kw_only=True):
    status: Standing | None = None
    priority: TicketPriority | None = None
    origin: Origin | None = None
    conversation_id: UUID | None = None
    assignee: str = ""
    """Anything that names one person, or "nobody"."""
    label: str = ""
    milestone: str = ""
    parent: str = ""
    since: datetime | None = None
    before: datetime | None = None
    search: str = ""
    """A reference, or words that must all be in the title, description, problem or resolution."""


def number_in(reference: str) -> int | None:
    """12 for "T-12", "t12" or "12"."""
    found = re.fullmatch(r"(?:T-?)?([0-9]{1,9})", reference.strip(), re.IGNORECASE)
    return int(found[1]) if found else None


async def list_tickets(
    tx: Transaction, filters: TicketFilters, *, cursor: str | None = None, limit: int = DEFAULT_SIZE
) -> Page[ListedTicket]:
    return await newest_first(tx, await matching(tx, filters), ListedTicket, cursor, limit)


async def matching(tx: Transaction, filters: TicketFilters) -> SelectOfScalar[Ticket]:
    exact = {name: getattr(filters, name) for name in ("priority", "origin", "conversation_id")}
    query = _standing(filters.status).filter_by(**{name: value for name, value in exact.items() if value})
    if who := _typed(filters.assignee):
        query = query.filter_by(assignee=None if who == NOBODY else await assignee_to_look_for(tx, who))
    if label := _typed(filters.label):
        query = query.where(func.array_position(Ticket.labels, label.lower()).is_not(None))
    if milestone := _typed(filters.milestone):
        query = query.where(func.lower(Ticket.milestone) == func.lower(milestone))
    if parent := _typed(filters.parent):
        query = query.filter_by(parent_number=number_in(parent) or 0)
    if filters.since:
        query = query.where(Ticket.created_at >= filters.since)
    if filters.before:
        query = query.where(Ticket.created_at < filters.before)
    if search := _typed(filters.search):
        problem = func.jsonb_extract_path_text(Ticket.findings, "problem")
        text = func.concat_ws(" ", Ticket.title, Ticket.description, problem, Ticket.resolution, type_=Text)
        has_words = and_(*(text.icontains(word, autoescape=True) for word in search.split()))
        query = query.where(or_(col(Ticket.number) == number_in(search), has_words))
    return query


def _typed(text: str) -> str:
    if len(text := one_line(text)) > LONGEST_SEARCH:
        raise TooLarge(f"A search can be at most {LONGEST_SEARCH} characters long.")
    return text


def _standing(status: Standing | None) -> SelectOfScalar[Ticket]:
    query = select(Ticket)
    unfinished = query.where(col(Ticket.status).in_(UNFINISHED))
    match status:
        case None:
            return query
        case "unfinished":
            return unfinished
        case "escalated":
            return unfinished.filter_by(origin="hand_off")
        case "overdue":
            return unfinished.filter_by(replied_at=None).where(col(Ticket.reply_due_at) < clock.now())
        case "mirror_failed":
            return query.where(col(Ticket.id).in_(select(MirrorRow.ticket_id).where(HAS_FAILED)))
    return query.filter_by(status=status)


async def has_tickets(tx: Transaction, status: Standing | None = None) -> bool:
    return await tx.first(_standing(status)) is not None


async def has_assigned_tickets(tx: Transaction) -> bool:
    return await tx.first(select(Ticket.id).where(col(Ticket.assignee).is_not(None))) is not None
