"""Tickets as staff write and change them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated, Any
from uuid import UUID

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from deskbell.conversations.messages import LONGEST_DESCRIPTION, LONGEST_TITLE
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.forms import check_revision, revision_of
from deskbell.infra.text import one_line, printable
from deskbell.tenants.team import ASSIGNEES_CHANGED, list_members
from deskbell.tickets.assignees import find_assignee
from deskbell.tickets.github.updating import mirrored_parts, queue_updates
from deskbell.tickets.milestones import LONGEST_MILESTONE, find_milestone
from deskbell.tickets.relations import parent_for
from deskbell.tickets.tables import Ticket, TicketPriority, TicketStatus
from deskbell.tickets.tickets import emit_ticket, get_ticket, lock_tickets, open_ticket
from deskbell.tickets.vectors import embed_again

TOLD_AFTER = timedelta(minutes=1)
LONGEST_RESOLUTION = 10_000
MOST_LABELS, LONGEST_LABEL = 20, 40
MOST_CRITERIA, LONGEST_CRITERION = 30, 500

Title = Annotated[str, Meta(min_length=1, max_length=LONGEST_TITLE)]
Description = Annotated[str, Meta(max_length=LONGEST_DESCRIPTION)]
Reference = Annotated[str, Meta(max_length=36)]
Assignee = Annotated[str, Meta(max_length=254)]
MilestoneName = Annotated[str, Meta(max_length=LONGEST_MILESTONE)]
Labels = Annotated[tuple[Annotated[str, Meta(max_length=LONGEST_LABEL)], ...], Meta(max_length=MOST_LABELS)]
Criteria = Annotated[
    tuple[Annotated[str, Meta(max_length=LONGEST_CRITERION)], ...], Meta(max_length=MOST_CRITERIA)
]


class NewTicket(Struct, frozen=True, forbid_unknown_fields=True):
    title: Title
    description: Description = ""
    priority: TicketPriority = "P3"
    public: bool = False
    parent: Reference | None = None
    assignee: Assignee | None = None
    milestone: MilestoneName | None = None
    labels: Labels = ()
    criteria: Criteria = ()


class TicketChanges(Struct, frozen=True, forbid_unknown_fields=True):
    """What is left out stays as it is. Null or nothing clears a parent, an assignee or a milestone."""

    title: Title | UnsetType = UNSET
    description: Description | UnsetType = UNSET
    status: TicketStatus | UnsetType = UNSET
    priority: TicketPriority | UnsetType = UNSET
    public: bool | UnsetType = UNSET
    resolution: Annotated[str, Meta(max_length=LONGEST_RESOLUTION)] | UnsetType = UNSET
    parent: Reference | UnsetType | None = UNSET
    assignee: Assignee | UnsetType | None = UNSET
    milestone: MilestoneName | UnsetType | None = UNSET
    labels: Labels | UnsetType = UNSET
    criteria: Criteria | UnsetType = UNSET
    revision: str | None = None
    """Of the ticket as it was read. With it, the change is refused if there has been another since."""


_EDITABLE = [name for name in TicketChanges.__struct_fields__ if name != "revision"]


def ticket_revision(ticket: Ticket) -> str:
    return revision_of([getattr(ticket, name) for name in _EDITABLE])


async def create_ticket(tx: Transaction, new: NewTicket, by: str | None = None) -> Ticket:
    await lock_tickets(tx)
    ticket = Ticket(tenant_id=tx.tenant_id, origin="staff", title="")
    ticket.sqlmodel_update(await _columns(tx, ticket, asdict(new)))
    await _tell_assignee(tx, ticket, by)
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
    given = {name: value for name in _EDITABLE if (value := getattr(changes, name)) is not UNSET}
    text, assignee = (ticket.title, ticket.description), ticket.assignee
    mirrored = mirrored_parts(ticket)
    ticket.sqlmodel_update(await _columns(tx, ticket, given))
    if assignee != ticket.assignee:
        await _tell_assignee(tx, ticket, by)
    if text != (ticket.title, ticket.description):
        await embed_again(tx, ticket)
    if not ticket.finished:
        ticket.checked_by = None
    await save_ticket(tx, ticket)
    await queue_updates(tx, ticket, mirrored)
    return ticket


async def _tell_assignee(tx: Transaction, ticket: Ticket, by: str | None) -> None:
    """After a pause, so that many tickets make one email, and a slip that is put right makes none."""
    ticket.assignee_untold = any(by != each.email == ticket.assignee for each in await list_members(tx))
    if ticket.assignee_untold:
        await ASSIGNEES_CHANGED.enqueue(tx, tx.tenant_id, TOLD_AFTER)


async def save_ticket(tx: Transaction, ticket: Ticket) -> None:
    ticket.updated_at = clock.now()
    await tx.save(ticket)
    await emit_ticket(tx, "ticket.updated", ticket)
    tx.announce(tx.tenant_id)


async def _columns(tx: Transaction, ticket: Ticket, given: dict[str, Any]) -> dict[str, object]:
    """Checks everything before the ticket is touched, so that a refusal leaves no half of a change."""
    columns: dict[str, object] = {}
    for name, value in given.items():
        match name:
            case "title" if not one_line(value):
                raise BadInput("A ticket needs a title.")
            case "title":
                columns[name] = one_line(value)
            case "description" | "resolution":
                columns[name] = printable(value)
            case "labels":
                columns[name] = tidy_labels(value)
            case "criteria":
                columns[name] = _distinct_lines(value)
            case "parent" | "assignee" | "milestone" if not (said := one_line(value or "")):
                columns["parent_number" if name == "parent" else name] = None
            case "parent" | "assignee" | "milestone" if said == getattr(ticket, name):
                pass  # Someone who has left stays on their finished tickets.
            case "parent":
                columns["parent_number"] = await parent_for(tx, ticket, said)
            case "assignee":
                columns[name] = await find_assignee(tx, said)
            case "milestone":
                columns[name] = await find_milestone(tx, said)
            case _:
                columns[name] = value
    return columns


def tidy_labels(labels: Sequence[str]) -> list[str]:
    """A comma parts labels, as it does in the form."""
    tidied = _distinct_lines(",".join(labels).lower().split(","))
    if len(tidied) > MOST_LABELS:
        raise BadInput(f"A ticket can have at most {MOST_LABELS} labels.")
    return tidied


def _distinct_lines(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(one_line, texts))))
