"""SQL for tickets, milestones and GitHub mirrors."""

from collections.abc import Sequence
from typing import Any, cast
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Text
from sqlmodel import and_, col, func, or_, select, update
from sqlmodel.sql.expression import SelectOfScalar

from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.text_search import search_ids
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound, TooLarge
from deskbell.infra.text import one_line
from deskbell.tickets.assignees import resolve_assignee_filter
from deskbell.tickets.schemas import (
    MAX_SEARCH_LENGTH,
    NOBODY,
    UNFINISHED_STATUSES,
    ListedTicket,
    Milestone,
    QueryEmbedding,
    TicketFilters,
    TicketStatusFilter,
    parse_ticket_number,
)
from deskbell.tickets.tables import (
    MIRROR_HAS_FAILED,
    MilestoneRow,
    MirrorRow,
    RepositoryRow,
    Ticket,
    TicketVector,
)

MAX_PUBLIC_TICKETS = 200

_LIST_MILESTONES = """
    SELECT milestones.id, name, starts_on, ends_on, count(number), count(*) FILTER (WHERE status = ANY($1))
    FROM milestones LEFT JOIN tickets ON milestone = name
    GROUP BY milestones.tenant_id, milestones.id ORDER BY ends_on DESC NULLS FIRST, name
"""

MAX_INDEX_MATCHES = 2000


async def list_tickets(
    tx: Transaction, filters: TicketFilters, *, cursor: str | None = None, limit: int = DEFAULT_PAGE_SIZE
) -> Page[ListedTicket]:
    return await paginate(tx, await _select_matching(tx, filters), ListedTicket, cursor, limit)


async def _select_matching(tx: Transaction, filters: TicketFilters) -> SelectOfScalar[Ticket]:
    exact = {name: getattr(filters, name) for name in ("priority", "origin", "conversation_id")}
    query = _select_by_status(filters.status).filter_by(
        **{name: value for name, value in exact.items() if value}
    )
    if who := _clean_filter_text(filters.assignee):
        query = query.filter_by(assignee=None if who == NOBODY else await resolve_assignee_filter(tx, who))
    if label := _clean_filter_text(filters.label):
        query = query.where(func.array_position(Ticket.labels, label.lower()).is_not(None))
    if milestone := _clean_filter_text(filters.milestone):
        query = query.where(func.lower(Ticket.milestone) == func.lower(milestone))
    if parent := _clean_filter_text(filters.parent):
        query = query.filter_by(parent_number=parse_ticket_number(parent) or 0)
    if filters.since:
        query = query.where(Ticket.created_at >= filters.since)
    if filters.before:
        query = query.where(Ticket.created_at < filters.before)
    if search := _clean_filter_text(filters.search):
        problem = func.jsonb_extract_path_text(Ticket.findings, "problem")
        text = func.concat_ws(" ", Ticket.title, Ticket.description, problem, Ticket.resolution, type_=Text)
        has_words = and_(*(text.icontains(word, autoescape=True) for word in search.split()))
        query = query.where(or_(col(Ticket.number) == parse_ticket_number(search), has_words))
    return query


def _clean_filter_text(text: str) -> str:
    if len(text := one_line(text)) > MAX_SEARCH_LENGTH:
        raise TooLarge(f"A search can be at most {MAX_SEARCH_LENGTH} characters long.")
    return text


def _select_by_status(status: TicketStatusFilter | None) -> SelectOfScalar[Ticket]:
    query = select(Ticket)
    unfinished = query.where(col(Ticket.status).in_(UNFINISHED_STATUSES))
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
            return query.where(col(Ticket.id).in_(select(MirrorRow.ticket_id).where(MIRROR_HAS_FAILED)))
    return query.filter_by(status=status)


async def has_tickets(tx: Transaction, status: TicketStatusFilter | None = None) -> bool:
    return await tx.first(_select_by_status(status)) is not None


async def has_assigned_tickets(tx: Transaction) -> bool:
    return await tx.first(select(Ticket.id).where(col(Ticket.assignee).is_not(None))) is not None


async def lock_tickets(tx: Transaction) -> None:
    """For whatever spans tickets: numbers, parents, links and milestones. Take it before any ticket's row."""
    await tx.sql.execute("SELECT pg_advisory_xact_lock(5, hashtext($1))", tx.tenant_id.hex)


async def get_ticket(tx: Transaction, id_or_reference: UUID | str, *, lock: bool = False) -> Ticket:
    try:
        query = select(Ticket).filter_by(id=UUID(str(id_or_reference)))
    except ValueError:
        query = select(Ticket).filter_by(number=parse_ticket_number(str(id_or_reference)))
    # What was read earlier in this transaction, before the lock, may be out of date.
    query = query.execution_options(populate_existing=True)
    if ticket := await tx.first(query.with_for_update(key_share=True) if lock else query):
        return ticket
    raise NotFound("There is no such ticket.")


async def list_public_tickets(tx: Transaction) -> Sequence[Ticket]:
    """The newest that are not finished."""
    query = select(Ticket).filter_by(public=True).where(col(Ticket.status).in_(UNFINISHED_STATUSES))
    return await tx.all(query.order_by(col(Ticket.number).desc()).limit(MAX_PUBLIC_TICKETS))


async def list_milestones(tx: Transaction) -> list[Milestone]:
    """Those with no end, then the latest."""
    return [Milestone(*row) for row in await tx.sql.fetch(_LIST_MILESTONES, UNFINISHED_STATUSES)]


async def find_milestone_by_name(tx: Transaction, name: str) -> MilestoneRow | None:
    return await tx.first(select(MilestoneRow).where(func.lower(MilestoneRow.name) == func.lower(name)))


async def get_milestone(tx: Transaction, milestone_id: UUID) -> MilestoneRow:
    if row := await tx.first(select(MilestoneRow).filter_by(id=milestone_id)):
        return row
    raise NotFound("There is no such milestone.")


class TicketMatch(Struct, frozen=True):
    ticket: Ticket
    likeness: float


async def list_nearest_tickets(
    tx: Transaction, embedding: QueryEmbedding, filters: TicketFilters, count: int
) -> list[TicketMatch]:
    """An exact scan, because an approximate index loses rows once it is filtered by tenant."""
    distance = cast(Any, TicketVector.vector).max_inner_product(embedding.vector).label("distance")
    query: Any = select(TicketVector.ticket_id, distance).filter_by(model=embedding.model)
    if filters != TicketFilters():
        allowed = (await _select_matching(tx, filters)).with_only_columns(col(Ticket.id))
        query = query.where(col(TicketVector.ticket_id).in_(allowed))
    rows: Sequence[tuple[UUID, float]] = await tx.all(query.order_by(distance).limit(count))
    distances = dict(rows)
    tickets = await tx.all(select(Ticket).where(col(Ticket.id).in_(distances)))
    return sorted(
        (TicketMatch(each, -distances[each.id]) for each in tickets), key=lambda each: -each.likeness
    )


async def select_by_words(tx: Transaction, filters: TicketFilters) -> SelectOfScalar[Ticket]:
    ids = await search_ids(tx, "tickets", filters.search, MAX_INDEX_MATCHES)
    if len(ids) == MAX_INDEX_MATCHES:  # The words are so common that a scan soon has enough.
        return await _select_matching(tx, filters)
    return (await _select_matching(tx, replace(filters, search=""))).where(col(Ticket.id).in_(ids))


async def find_repository(tx: Transaction) -> RepositoryRow | None:
    return await tx.first(select(RepositoryRow))


async def find_mirror(tx: Transaction, ticket_id: UUID) -> MirrorRow | None:
    return await tx.first(select(MirrorRow).filter_by(ticket_id=ticket_id))


async def update_mirror(tx: Transaction, ticket_id: UUID, **values: object) -> None:
    await tx.execute(update(MirrorRow).filter_by(ticket_id=ticket_id).values(values))
    tx.notify(tx.tenant_id)
