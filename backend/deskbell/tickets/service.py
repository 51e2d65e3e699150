"""Creates and updates tickets, their parents and links, and milestones."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, Literal
from uuid import UUID

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict

from deskbell.accounts.queries import list_members
from deskbell.accounts.team import ASSIGNEES_CHANGED
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.edit_conflicts import check_revision, compute_revision
from deskbell.infra.errors import BadInput, Conflict, TooLarge
from deskbell.infra.text import one_line, strip_unprintable, truncate
from deskbell.tickets import queries
from deskbell.tickets.assignees import resolve_assignee
from deskbell.tickets.github.mirror import (
    is_mirrored_automatically,
    mirrored_parts,
    queue_issue_updates,
    queue_mirror,
)
from deskbell.tickets.queries import find_repository, get_ticket, lock_tickets, next_ticket_number
from deskbell.tickets.reporters import add_report, notify_reporters
from deskbell.tickets.schemas import (
    INVERSE_RELATIONS,
    MAX_LABELS,
    ListedTicket,
    Milestone,
    NewMilestone,
    NewTicket,
    TicketChanges,
    TicketRelation,
)
from deskbell.tickets.search import invalidate_embedding, queue_embedding
from deskbell.tickets.tables import MilestoneRow, Ticket, TicketLinkRow
from deskbell.webhooks.deliveries import emit_webhook_event

ASSIGNMENT_EMAIL_DELAY = timedelta(minutes=1)

_EDITABLE_FIELDS = [name for name in TicketChanges.__struct_fields__ if name != "revision"]

MAX_MILESTONES = 500

MAX_CHILDREN = 500
MAX_LINKS = 100


async def open_ticket(tx: Transaction, ticket: Ticket) -> Ticket:
    """Numbers and saves a new ticket, and queues its embedding, webhook and GitHub mirror."""
    await lock_tickets(tx)
    ticket.number = await next_ticket_number(tx)
    await tx.save(ticket)
    if ticket.conversation_id:
        await add_report(
            tx, ticket, ticket.conversation_id, ticket.title if ticket.origin == "visitor" else ""
        )
        await tx.save(ticket)
    await queue_embedding(tx)
    await emit_ticket_event(tx, "ticket.created", ticket)
    if (repository := await find_repository(tx)) and is_mirrored_automatically(ticket, repository):
        await queue_mirror(tx, ticket)
    tx.notify(tx.tenant_id)
    return ticket


async def emit_ticket_event(
    tx: Transaction, event: Literal["ticket.created", "ticket.updated"], ticket: Ticket
) -> None:
    payload = msgspec.convert(ticket, ListedTicket, from_attributes=True)
    await emit_webhook_event(tx, event, ticket.id, payload)


def ticket_revision(ticket: Ticket) -> str:
    return compute_revision([getattr(ticket, name) for name in _EDITABLE_FIELDS])


async def create_ticket(tx: Transaction, new: NewTicket, by: str | None = None) -> Ticket:
    await lock_tickets(tx)
    ticket = Ticket(tenant_id=tx.tenant_id, origin="staff", title="")
    ticket.sqlmodel_update(await _validate_fields(tx, ticket, asdict(new)))
    await _notify_assignee(tx, ticket, by)
    return await open_ticket(tx, ticket)


async def update_ticket(
    tx: Transaction, id_or_reference: UUID | str, changes: TicketChanges, by: str | None = None
) -> Ticket:
    if changes.parent or changes.milestone:
        await lock_tickets(tx)
    ticket = await get_ticket(tx, id_or_reference, lock=True)
    check_revision(changes.revision, ticket_revision(ticket))
    if changes.public is True and ticket.origin == "hand_off":
        raise BadInput("A hand-off quotes a visitor, so it can never be public. Write a new ticket instead.")
    fields = {name: value for name in _EDITABLE_FIELDS if (value := getattr(changes, name)) is not UNSET}
    text, assignee, was_finished = (ticket.title, ticket.description), ticket.assignee, ticket.finished
    mirrored = mirrored_parts(ticket)
    ticket.sqlmodel_update(await _validate_fields(tx, ticket, fields))
    if assignee != ticket.assignee:
        await _notify_assignee(tx, ticket, by)
    if text != (ticket.title, ticket.description):
        await invalidate_embedding(tx, ticket)
    if not ticket.finished:
        ticket.checked_by = None
    if was_finished != ticket.finished:
        await notify_reporters(tx, ticket)
    await save_ticket(tx, ticket)
    await queue_issue_updates(tx, ticket, mirrored)
    return ticket


async def _notify_assignee(tx: Transaction, ticket: Ticket, by: str | None) -> None:
    """Queues the email with a delay, so that many tickets make one email, and a corrected slip makes none."""
    ticket.assignee_untold = any(by != each.email == ticket.assignee for each in await list_members(tx))
    if ticket.assignee_untold:
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id, ASSIGNMENT_EMAIL_DELAY)


async def save_ticket(tx: Transaction, ticket: Ticket) -> None:
    ticket.updated_at = clock.now()
    await tx.save(ticket)
    await emit_ticket_event(tx, "ticket.updated", ticket)
    tx.notify(tx.tenant_id)


async def _validate_fields(tx: Transaction, ticket: Ticket, fields: dict[str, Any]) -> dict[str, object]:
    """Returns the columns to set. It leaves the ticket untouched, so an error leaves no half of a change."""
    columns: dict[str, object] = {}
    for name, value in fields.items():
        match name:
            case "title" if not one_line(value):
                raise BadInput("A ticket needs a title.")
            case "title":
                columns[name] = one_line(value)
            case "description" | "resolution":
                columns[name] = strip_unprintable(value)
            case "labels":
                columns[name] = normalize_labels(value)
            case "criteria":
                columns[name] = _distinct_lines(value)
            case "parent" | "assignee" | "milestone" if not (text := one_line(value or "")):
                columns["parent_number" if name == "parent" else name] = None
            case "parent" | "assignee" | "milestone" if text == getattr(ticket, name):
                pass  # Someone who has left stays on their finished tickets.
            case "parent":
                columns["parent_number"] = await resolve_parent(tx, ticket, text)
            case "assignee":
                columns[name] = await resolve_assignee(tx, text)
            case "milestone":
                columns[name] = await resolve_milestone(tx, text)
            case _:
                columns[name] = value
    return columns


def normalize_labels(labels: Sequence[str]) -> list[str]:
    """Lowercases labels, splits them at commas as the form does, and drops duplicates."""
    normalized = _distinct_lines(",".join(labels).lower().split(","))
    if len(normalized) > MAX_LABELS:
        raise BadInput(f"A ticket can have at most {MAX_LABELS} labels.")
    return normalized


def _distinct_lines(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(one_line, texts))))


async def resolve_milestone(tx: Transaction, name: str) -> str:
    if found := await queries.find_milestone_by_name(tx, one_line(name)):
        return found.name
    raise BadInput(f"There is no milestone called “{truncate(name, 60)}”. Add it under Tickets, Milestones.")


def milestone_revision(milestone: Milestone | MilestoneRow) -> str:
    return compute_revision([getattr(milestone, name) for name in NewMilestone.__struct_fields__])


async def save_milestone(
    tx: Transaction, new: NewMilestone, milestone_id: UUID | None = None, revision: str | None = None
) -> Milestone:
    """Creates a milestone or, given an id, replaces that one. Its tickets follow a new name."""
    await queries.lock_tickets(tx)
    row = MilestoneRow(tenant_id=tx.tenant_id, name="")
    if milestone_id:
        row = await queries.get_milestone(tx, milestone_id)
    check_revision(revision, milestone_revision(row))
    if not (name := one_line(new.name)):
        raise BadInput("A milestone needs a name.")
    if new.starts_on and new.ends_on and new.ends_on < new.starts_on:
        raise BadInput("A milestone cannot end before it starts.")
    if (namesake := await queries.find_milestone_by_name(tx, name)) and namesake.id != row.id:
        raise Conflict(f"There is already a milestone called “{namesake.name}”.")
    if not milestone_id and await queries.count_milestones(tx) >= MAX_MILESTONES:
        raise TooLarge(f"There can be at most {MAX_MILESTONES} milestones. Remove an old one first.")
    await tx.save(row.sqlmodel_update(asdict(new) | {"name": name}))
    tx.notify(tx.tenant_id)
    return next(each for each in await queries.list_milestones(tx) if each.id == row.id)


async def _get_referenced_ticket(tx: Transaction, reference: str) -> Ticket:
    """Gets a ticket that is named in a form, where a missing one is bad input rather than a missing page."""
    if ticket := await queries.find_ticket(tx, reference):
        return ticket
    raise BadInput(f"There is no ticket {truncate(reference, 40)}. Give a reference such as T-12.")


async def resolve_parent(tx: Transaction, child: Ticket, reference: str) -> int:
    """The caller holds `lock_tickets`, or two changes could each make half of a cycle."""
    parent = await _get_referenced_ticket(tx, reference)
    if parent.number == child.number:
        raise BadInput(f"{child.reference} cannot be part of itself.")
    if await queries.has_ancestor(tx, parent, child):
        raise BadInput(f"{child.reference} cannot be part of {parent.reference}, which is part of it.")
    if await queries.count_other_children(tx, parent, child) >= MAX_CHILDREN:
        raise TooLarge(f"A ticket can have at most {MAX_CHILDREN} tickets under it.")
    return parent.number


async def link_tickets(
    tx: Transaction, ticket: Ticket, reference: str, relation: TicketRelation | None
) -> None:
    """Replaces the one link that two tickets may have. A `relation` of None removes it."""
    await queries.lock_tickets(tx)
    if (other := await _get_referenced_ticket(tx, reference)).id == ticket.id:
        raise BadInput("A ticket cannot be linked to itself.")
    pair = (ticket.id, other.id)
    await queries.delete_link(tx, pair)
    tx.notify(tx.tenant_id)
    if not relation:
        return
    for each in pair:
        if await queries.count_links(tx, each) >= MAX_LINKS:
            raise TooLarge(f"A ticket can have at most {MAX_LINKS} links.")
    kind = next(kind for kind, inverse in INVERSE_RELATIONS.items() if relation in (kind, inverse))
    first, second = pair if kind == relation else reversed(pair)
    await tx.save(TicketLinkRow(tenant_id=tx.tenant_id, ticket_id=first, other_id=second, kind=kind))
