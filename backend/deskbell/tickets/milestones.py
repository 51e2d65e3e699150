"""Milestones: a team's sprints or releases."""

from uuid import UUID

from msgspec.structs import asdict

from deskbell.database.transaction import Transaction
from deskbell.infra.edit_conflicts import check_revision, compute_revision
from deskbell.infra.errors import BadInput, Conflict, TooLarge
from deskbell.infra.text import one_line, truncate
from deskbell.tickets import queries
from deskbell.tickets.queries import delete_milestone as delete_milestone
from deskbell.tickets.schemas import Milestone, NewMilestone
from deskbell.tickets.tables import MilestoneRow

MAX_MILESTONES = 500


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
