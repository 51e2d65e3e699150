"""SQL for tickets, reports, links, comments, milestones, vectors and GitHub mirrors.

Raw: the ancestor check, reports with their chats, milestone counts, bulk updates of assignees, and embedding.
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import permutations
from typing import Any, cast
from uuid import UUID

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Text
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import and_, col, delete, func, or_, select, update
from sqlmodel.sql.expression import SelectOfScalar

from deskbell.conversations.schemas import Conversation
from deskbell.conversations.tables import ConversationRow
from deskbell.database.locks import TenantLock, lock_key, lock_tenant
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.text_search import search_ids
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import NotFound, TooLarge
from deskbell.infra.text import one_line
from deskbell.tickets.assignees import resolve_assignee
from deskbell.tickets.schemas import (
    INVERSE_RELATIONS,
    MAX_EMBEDDED_LENGTH,
    MAX_SEARCH_LENGTH,
    NOBODY,
    UNFINISHED_STATUSES,
    Comment,
    ListedTicket,
    Milestone,
    QueryEmbedding,
    RelatedTicket,
    TicketFilters,
    TicketLink,
    TicketReport,
    TicketStatusFilter,
    parse_ticket_number,
)
from deskbell.tickets.tables import (
    CommentRow,
    MilestoneRow,
    MirrorRow,
    RepositoryRow,
    Ticket,
    TicketLinkRow,
    TicketReportRow,
    TicketVector,
)

MAX_PUBLIC_TICKETS = 200
MAX_INDEX_MATCHES = 2000
MAX_LISTED_REPORTS = 100
MAX_VISITOR_TICKETS = 5

TicketText = tuple[UUID, str, str]
"""A ticket's id, title and embedded body."""

_IS_UNFINISHED = col(Ticket.status).in_(UNFINISHED_STATUSES)
_IS_UNTOLD = col(TicketReportRow.told_finished) == _IS_UNFINISHED
_MIRROR_HAS_FAILED = and_(col(MirrorRow.state) != "waiting", col(MirrorRow.error).is_not(None))

_LIST_MILESTONES = """
    SELECT milestones.id, name, starts_on, ends_on, count(number), count(*) FILTER (WHERE status = ANY($1))
    FROM milestones LEFT JOIN tickets ON milestone = name
    GROUP BY milestones.tenant_id, milestones.id ORDER BY ends_on DESC NULLS FIRST, name
"""
_RENAME_ASSIGNEES = """
    UPDATE tickets SET assignee = new FROM unnest($1::text[], $2::text[]) AS names (old, new)
    WHERE assignee = old AND old <> new
"""
_MARK_NOTIFIED = """
    UPDATE tickets SET assignee_untold = false WHERE assignee = $1 AND assignee_untold
    RETURNING number, priority, status
"""
_HAS_ANCESTOR = """
    WITH RECURSIVE line AS (
        SELECT $1::integer AS number
        UNION SELECT parent_number FROM tickets JOIN line USING (number)
    ) SELECT $2 = ANY(array_agg(number)) FROM line
"""
_REPORTS_WITH_CHATS = "ticket_reports r JOIN conversations c ON c.id = r.conversation_id"
_COUNT_AFFECTED = f"""
    SELECT count(DISTINCT coalesce(
        lower(CASE c.id WHEN $2 THEN $3 ELSE c.email END), c.customer_id, c.id::text
    ))
    FROM {_REPORTS_WITH_CHATS} WHERE r.ticket_id = $1
"""
_LIST_REPORTS = f"""
    SELECT r.id, c.id, c.name, c.email, r.text, r.created_at, r.reopened_at, r.reopen_note
    FROM {_REPORTS_WITH_CHATS} WHERE r.ticket_id = $1
    ORDER BY coalesce(r.reopened_at, r.created_at) DESC, r.id DESC LIMIT {MAX_LISTED_REPORTS}
"""
_HAS_NEWER_REPORT = f"""
    SELECT EXISTS (
        SELECT FROM {_REPORTS_WITH_CHATS} WHERE r.ticket_id = $1 AND r.id > $2 AND lower(c.email) = lower($3)
    )
"""
_LIST_UNTOLD_EMAILS = f"""
    SELECT email FROM (
        SELECT DISTINCT ON (lower(c.email)) lower(c.email) AS email, r.told_finished
        FROM {_REPORTS_WITH_CHATS} WHERE r.ticket_id = $1 AND c.email IS NOT NULL
        ORDER BY lower(c.email), r.id DESC
    ) newest WHERE NOT told_finished ORDER BY email
"""
# As in `search.ticket_embedding_text`.
_EMBEDDED_BODY = f"""left(
    CASE origin WHEN 'hand_off' THEN coalesce(findings ->> 'problem', '') ELSE description END,
    {MAX_EMBEDDED_LENGTH}
)"""
# Two ranges, because no index serves `<>`.
_LIST_OUTDATED = f"""
    SELECT id, title, {_EMBEDDED_BODY} FROM tickets
    WHERE embedded_with < $1 OR embedded_with > $1 ORDER BY number DESC LIMIT $2
"""
# A ticket that was edited meanwhile, or is being, stays outdated.
_SAVE_VECTOR = f"""
    WITH marked AS (
        UPDATE tickets SET embedded_with = $4 WHERE id = (
            SELECT id FROM tickets WHERE id = $1 AND title = $2 AND {_EMBEDDED_BODY} = $3
            FOR NO KEY UPDATE SKIP LOCKED
        ) RETURNING tenant_id, id
    )
    INSERT INTO ticket_vectors SELECT tenant_id, id, $4, $5::real[]::halfvec FROM marked
    ON CONFLICT (tenant_id, ticket_id) DO UPDATE SET model = $4, vector = excluded.vector
"""


async def _count(tx: Transaction, query: SelectOfScalar[Any]) -> int:
    return await tx.first(select(func.count()).select_from(query.subquery())) or 0


async def list_tickets(
    tx: Transaction, filters: TicketFilters, *, cursor: str | None = None, limit: int = DEFAULT_PAGE_SIZE
) -> Page[ListedTicket]:
    return await paginate(tx, await _select_matching(tx, filters), ListedTicket, cursor, limit)


async def _select_matching(tx: Transaction, filters: TicketFilters) -> SelectOfScalar[Ticket]:
    query = _select_by_status(filters.status)
    for name in ("priority", "origin", "conversation_id"):
        if value := getattr(filters, name):
            query = query.filter_by(**{name: value})
    if who := _clean_filter_text(filters.assignee):
        query = query.filter_by(assignee=None if who == NOBODY else await _resolve_assignee_filter(tx, who))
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


async def _resolve_assignee_filter(tx: Transaction, name: str) -> str:
    """Finished tickets keep the name of someone who has left, so that name can still be looked for."""
    is_in_use = await tx.first(select(Ticket.id).filter_by(assignee=name))
    return name if is_in_use else await resolve_assignee(tx, name)


def _clean_filter_text(text: str) -> str:
    if len(text := one_line(text)) > MAX_SEARCH_LENGTH:
        raise TooLarge(f"A search can be at most {MAX_SEARCH_LENGTH} characters long.")
    return text


def _select_by_status(status: TicketStatusFilter | None) -> SelectOfScalar[Ticket]:
    query = select(Ticket)
    unfinished = query.where(_IS_UNFINISHED)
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
            return query.where(col(Ticket.id).in_(select(MirrorRow.ticket_id).where(_MIRROR_HAS_FAILED)))
    return query.filter_by(status=status)


async def has_tickets(tx: Transaction, status: TicketStatusFilter | None = None) -> bool:
    return await tx.first(_select_by_status(status)) is not None


async def has_assigned_tickets(tx: Transaction) -> bool:
    return await tx.first(select(Ticket.id).where(col(Ticket.assignee).is_not(None))) is not None


async def lock_tickets(tx: Transaction) -> None:
    """Locks what spans tickets: numbers, parents, links and milestones. Take it before any ticket's row."""
    await lock_tenant(tx, TenantLock.TICKETS)


async def next_ticket_number(tx: Transaction) -> int:
    return (await tx.first(select(func.max(Ticket.number))) or 0) + 1


async def find_ticket(tx: Transaction, id_or_reference: UUID | str, *, lock: bool = False) -> Ticket | None:
    try:
        query = select(Ticket).filter_by(id=UUID(str(id_or_reference)))
    except ValueError:
        query = select(Ticket).filter_by(number=parse_ticket_number(str(id_or_reference)))
    # What was read earlier in this transaction, before the lock, may be out of date.
    query = query.execution_options(populate_existing=True)
    return await tx.first(query.with_for_update(key_share=True) if lock else query)


async def get_ticket(tx: Transaction, id_or_reference: UUID | str, *, lock: bool = False) -> Ticket:
    if ticket := await find_ticket(tx, id_or_reference, lock=lock):
        return ticket
    raise NotFound("There is no such ticket.")


async def list_public_tickets(tx: Transaction) -> Sequence[Ticket]:
    """Returns the newest unfinished ones."""
    query = select(Ticket).filter_by(public=True).where(_IS_UNFINISHED)
    return await tx.all(query.order_by(col(Ticket.number).desc()).limit(MAX_PUBLIC_TICKETS))


async def rename_assignees(tx: Transaction, old_names: list[str], new_names: list[str]) -> None:
    await tx.sql.execute(_RENAME_ASSIGNEES, old_names, new_names)


async def lock_tickets_of_former_assignees(tx: Transaction, current: list[str]) -> Sequence[Ticket]:
    query = select(Ticket).where(_IS_UNFINISHED, col(Ticket.assignee).not_in(current))
    return await tx.all(query.with_for_update(key_share=True))


async def mark_assignee_notified(tx: Transaction, assignee: str) -> list[tuple[int, str]]:
    """Returns the number and priority of each unfinished ticket that they had not been notified of."""
    rows = await tx.sql.fetch(_MARK_NOTIFIED, assignee)
    return sorted((number, priority) for number, priority, status in rows if status in UNFINISHED_STATUSES)


async def has_ancestor(tx: Transaction, ticket: Ticket, ancestor: Ticket) -> bool:
    return bool(await tx.sql.fetchval(_HAS_ANCESTOR, ticket.number, ancestor.number))


async def count_other_children(tx: Transaction, parent: Ticket, child: Ticket) -> int:
    children = select(Ticket.id).filter_by(parent_number=parent.number)
    return await _count(tx, children.where(Ticket.number != child.number))


async def list_children(tx: Transaction, ticket: Ticket) -> list[RelatedTicket]:
    query = select(Ticket).filter_by(parent_number=ticket.number).order_by(col(Ticket.number))
    return msgspec.convert(await tx.all(query), list[RelatedTicket], from_attributes=True)


async def list_links(tx: Transaction, ticket: Ticket) -> list[TicketLink]:
    links = []
    for here, there in permutations((TicketLinkRow.ticket_id, TicketLinkRow.other_id)):
        query: Any = select(TicketLinkRow, Ticket).where(here == ticket.id, there == Ticket.id)
        for row, other in await tx.all(query.order_by(Ticket.number)):
            kind = row.kind if row.ticket_id == ticket.id else INVERSE_RELATIONS[row.kind]
            links.append(TicketLink(kind, msgspec.convert(other, RelatedTicket, from_attributes=True)))
    return links


async def count_links(tx: Transaction, ticket_id: UUID) -> int:
    at_either_end = or_(TicketLinkRow.ticket_id == ticket_id, TicketLinkRow.other_id == ticket_id)
    return await _count(tx, select(TicketLinkRow).where(at_either_end))


async def delete_link(tx: Transaction, pair: tuple[UUID, UUID]) -> None:
    between = and_(col(TicketLinkRow.ticket_id).in_(pair), col(TicketLinkRow.other_id).in_(pair))
    await tx.execute(delete(TicketLinkRow).where(between))


async def find_report(tx: Transaction, ticket_id: UUID, conversation_id: UUID) -> TicketReportRow | None:
    query = select(TicketReportRow).filter_by(ticket_id=ticket_id, conversation_id=conversation_id)
    return await tx.first(query)


async def get_report(tx: Transaction, report_id: UUID) -> TicketReportRow:
    if report := await tx.first(select(TicketReportRow).filter_by(id=report_id)):
        return report
    raise NotFound("There is no such ticket.")


async def find_reporter_email(tx: Transaction, report_id: UUID) -> str | None:
    query = f"SELECT c.email FROM {_REPORTS_WITH_CHATS} WHERE r.id = $1"
    email: str | None = await tx.sql.fetchval(query, report_id)
    return email


async def list_reports(tx: Transaction, ticket: Ticket) -> list[TicketReport]:
    """Lists the latest, counting a reopening as new."""
    return [TicketReport(*row) for row in await tx.sql.fetch(_LIST_REPORTS, ticket.id)]


async def has_newer_report(tx: Transaction, report: TicketReportRow, email: str) -> bool:
    """Whether the ticket was reported again, in another chat with this address."""
    return bool(await tx.sql.fetchval(_HAS_NEWER_REPORT, report.ticket_id, report.id, email))


async def list_untold_emails(tx: Transaction, ticket_id: UUID) -> list[str]:
    """The addresses that have yet to hear that the ticket is finished."""
    return [email for (email,) in await tx.sql.fetch(_LIST_UNTOLD_EMAILS, ticket_id)]


async def count_affected(tx: Transaction, ticket_id: UUID, unsaved: Conversation | None = None) -> int:
    """Counts those who have reported a ticket. Chats with one address or one signed identity count once."""
    newest_email = (unsaved.id, unsaved.email) if unsaved else (None, None)
    return int(await tx.sql.fetchval(_COUNT_AFFECTED, ticket_id, *newest_email))


async def list_reported_ticket_ids(tx: Transaction, conversation_ids: Sequence[UUID]) -> list[UUID]:
    query = select(TicketReportRow.ticket_id).where(
        col(TicketReportRow.conversation_id).in_(conversation_ids)
    )
    return sorted(set(await tx.all(query)))


async def list_untold_conversation_ids(tx: Transaction, ticket_id: UUID, limit: int) -> Sequence[UUID]:
    """The chats that have yet to hear that the ticket is finished, or is open again."""
    query = select(TicketReportRow.conversation_id).filter_by(ticket_id=ticket_id)
    return await tx.all(query.where(Ticket.id == ticket_id, _IS_UNTOLD).limit(limit))


async def list_untold_reports(
    tx: Transaction, conversation_id: UUID
) -> Sequence[tuple[TicketReportRow, Ticket]]:
    """Locks the tickets. The job of a change made meanwhile would not yet see what this chat was told."""
    query: Any = select(TicketReportRow, Ticket).where(TicketReportRow.ticket_id == Ticket.id, _IS_UNTOLD)
    query = query.where(TicketReportRow.conversation_id == conversation_id)
    return await tx.all(query.order_by(Ticket.number).with_for_update(read=True, of=Ticket))


async def list_visitor_tickets(
    tx: Transaction, conversation: Conversation, reference: str | None = None
) -> Sequence[Ticket]:
    """The latest tickets that a visitor has reported, or the one of them that is named.

    Their other chats count only with a signed identity, because anyone can type an address.
    """
    is_theirs = col(TicketReportRow.conversation_id) == conversation.id
    if conversation.customer_id:
        chats = select(ConversationRow.id).filter_by(customer_id=conversation.customer_id)
        is_theirs = col(TicketReportRow.conversation_id).in_(chats)
    query = select(Ticket).where(col(Ticket.id).in_(select(TicketReportRow.ticket_id).where(is_theirs)))
    if reference:
        query = query.filter_by(number=parse_ticket_number(reference))
    return await tx.all(query.order_by(col(Ticket.number).desc()).limit(MAX_VISITOR_TICKETS))


def _subject_key(subject: Ticket | Conversation) -> dict[str, Any]:
    return {"ticket_id" if isinstance(subject, Ticket) else "conversation_id": subject.id}


def _to_comment(row: CommentRow) -> Comment:
    return Comment(row.id, row.author, row.text, row.created_at)


async def lock_comments(tx: Transaction, subject: Ticket | Conversation) -> None:
    await lock_key(tx, subject.id.hex)


async def find_comment(tx: Transaction, comment_id: UUID) -> Comment | None:
    row = await tx.first(select(CommentRow).filter_by(id=comment_id))
    return _to_comment(row) if row else None


async def list_comments(tx: Transaction, subject: Ticket | Conversation) -> list[Comment]:
    query = select(CommentRow).filter_by(**_subject_key(subject)).order_by(col(CommentRow.created_at))
    return [_to_comment(row) for row in await tx.all(query)]


async def count_comments(tx: Transaction, subject: Ticket | Conversation) -> int:
    return await _count(tx, select(CommentRow).filter_by(**_subject_key(subject)))


async def insert_comment(
    tx: Transaction, subject: Ticket | Conversation, comment_id: UUID, author: str, text: str
) -> Comment:
    row = CommentRow(tenant_id=tx.tenant_id, id=comment_id, author=author, text=text, **_subject_key(subject))
    await tx.save(row)
    tx.notify(tx.tenant_id)
    return _to_comment(row)


async def list_milestones(tx: Transaction) -> list[Milestone]:
    """Lists those with no end first, then the latest."""
    return [Milestone(*row) for row in await tx.sql.fetch(_LIST_MILESTONES, UNFINISHED_STATUSES)]


async def find_milestone_by_name(tx: Transaction, name: str) -> MilestoneRow | None:
    return await tx.first(select(MilestoneRow).where(func.lower(MilestoneRow.name) == func.lower(name)))


async def get_milestone(tx: Transaction, milestone_id: UUID) -> MilestoneRow:
    if row := await tx.first(select(MilestoneRow).filter_by(id=milestone_id)):
        return row
    raise NotFound("There is no such milestone.")


async def count_milestones(tx: Transaction) -> int:
    return await _count(tx, select(MilestoneRow))


async def delete_milestone(tx: Transaction, milestone_id: UUID) -> None:
    """Deletes the milestone, but not its tickets."""
    await lock_tickets(tx)
    await tx.execute(delete(MilestoneRow).filter_by(id=(await get_milestone(tx, milestone_id)).id))
    tx.notify(tx.tenant_id)


async def list_unembedded(tx: Transaction, model: str, limit: int) -> list[TicketText]:
    return [tuple(row) for row in await tx.sql.fetch(_LIST_OUTDATED, model, limit)]


async def save_vectors(
    tx: Transaction, model: str, texts: list[TicketText], vectors: list[list[float]]
) -> None:
    rows = [(*text, model, vector) for text, vector in zip(texts, vectors, strict=True)]
    await tx.sql.executemany(_SAVE_VECTOR, rows)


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
    matches = [TicketMatch(each, -distances[each.id]) for each in tickets]
    return sorted(matches, key=lambda each: -each.likeness)


async def list_tickets_by_words(tx: Transaction, filters: TicketFilters, limit: int) -> Sequence[Ticket]:
    ids = await search_ids(tx, "tickets", filters.search, MAX_INDEX_MATCHES)
    if len(ids) == MAX_INDEX_MATCHES:  # The words are so common that a scan soon has enough.
        query = await _select_matching(tx, filters)
    else:
        query = (await _select_matching(tx, replace(filters, search=""))).where(col(Ticket.id).in_(ids))
    return await tx.all(query.order_by(col(Ticket.number).desc()).limit(limit))


async def find_repository(tx: Transaction) -> RepositoryRow | None:
    return await tx.first(select(RepositoryRow))


async def save_repository(tx: Transaction, name: str, *, public: bool) -> None:
    values = {"name": name, "public": public, "paused_until": None}
    upsert = insert(RepositoryRow).values(tenant_id=tx.tenant_id, **values)
    await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id"], set_=values))


async def pause_repository(tx: Transaction, until: datetime) -> None:
    await tx.execute(update(RepositoryRow).values(paused_until=until))


async def delete_repository(tx: Transaction) -> None:
    await tx.execute(delete(RepositoryRow))


async def find_mirror(tx: Transaction, ticket_id: UUID) -> MirrorRow | None:
    return await tx.first(select(MirrorRow).filter_by(ticket_id=ticket_id))


async def update_mirror(tx: Transaction, ticket_id: UUID, **values: object) -> None:
    await tx.execute(update(MirrorRow).filter_by(ticket_id=ticket_id).values(values))
    tx.notify(tx.tenant_id)


async def delete_mirror(tx: Transaction, ticket_id: UUID, number: int) -> bool:
    return bool(await tx.execute(delete(MirrorRow).filter_by(ticket_id=ticket_id, number=number)))


async def is_mirrored(tx: Transaction, ticket_id: UUID) -> bool:
    return await tx.first(select(MirrorRow).filter_by(ticket_id=ticket_id, state="mirrored")) is not None


async def lock_waiting_mirror(tx: Transaction, ticket_id: UUID) -> MirrorRow | None:
    return await tx.first(select(MirrorRow).filter_by(ticket_id=ticket_id, state="waiting").with_for_update())


async def lock_unsent_tickets(tx: Transaction, repository: str, *, waiting_too: bool) -> Sequence[Ticket]:
    """Locks the tickets whose mirror to this repository has failed, and optionally those still waiting."""
    unsent = or_(_MIRROR_HAS_FAILED, MirrorRow.state == "waiting") if waiting_too else _MIRROR_HAS_FAILED
    ids = select(MirrorRow.ticket_id).filter_by(repository=repository).where(unsent)
    query = select(Ticket).where(col(Ticket.id).in_(ids)).order_by(col(Ticket.number))
    return await tx.all(query.with_for_update(key_share=True))
