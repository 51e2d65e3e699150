"""Milestones: the sprints or releases of a team that has them."""

from datetime import date
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct
from msgspec.structs import asdict
from sqlmodel import delete, func, select

from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, Conflict, NotFound, TooLarge
from deskbell.infra.forms import check_revision, revision_of
from deskbell.infra.text import one_line, shortened
from deskbell.tickets.tables import UNFINISHED, MilestoneRow
from deskbell.tickets.tickets import lock_tickets

MOST_MILESTONES = 500
LONGEST_MILESTONE = 80


class NewMilestone(Struct, frozen=True, forbid_unknown_fields=True):
    name: Annotated[str, Meta(max_length=LONGEST_MILESTONE)]
    starts_on: date | None = None
    ends_on: date | None = None


class Milestone(Struct, frozen=True):
    id: UUID
    name: str
    starts_on: date | None
    ends_on: date | None
    tickets: int
    unfinished: int


_LIST = """
    SELECT milestones.id, name, starts_on, ends_on, count(number), count(*) FILTER (WHERE status = ANY($1))
    FROM milestones LEFT JOIN tickets ON milestone = name
    GROUP BY milestones.tenant_id, milestones.id ORDER BY ends_on DESC NULLS FIRST, name
"""


async def list_milestones(tx: Transaction) -> list[Milestone]:
    """Those with no end, then the latest."""
    return [Milestone(*row) for row in await tx.sql.fetch(_LIST, UNFINISHED)]


async def _named(tx: Transaction, name: str) -> MilestoneRow | None:
    return await tx.first(select(MilestoneRow).where(func.lower(MilestoneRow.name) == func.lower(name)))


async def find_milestone(tx: Transaction, name: str) -> str:
    if found := await _named(tx, one_line(name)):
        return found.name
    raise BadInput(f"There is no milestone called “{shortened(name, 60)}”. Add it under Tickets, Milestones.")


def milestone_revision(milestone: Milestone | MilestoneRow) -> str:
    return revision_of([getattr(milestone, name) for name in NewMilestone.__struct_fields__])


async def save_milestone(
    tx: Transaction, new: NewMilestone, milestone_id: UUID | None = None, revision: str | None = None
) -> Milestone:
    """With an id it replaces that one, and its tickets follow a new name."""
    await lock_tickets(tx)
    row = await _get(tx, milestone_id) if milestone_id else MilestoneRow(tenant_id=tx.tenant_id, name="")
    check_revision(revision, milestone_revision(row))
    if not (name := one_line(new.name)):
        raise BadInput("A milestone needs a name.")
    if new.starts_on and new.ends_on and new.ends_on < new.starts_on:
        raise BadInput("A milestone cannot end before it starts.")
    if (namesake := await _named(tx, name)) and namesake.id != row.id:
        raise Conflict(f"There is already a milestone called “{namesake.name}”.")
    if not milestone_id and len(await tx.all(select(MilestoneRow.id))) >= MOST_MILESTONES:
        raise TooLarge(f"There can be at most {MOST_MILESTONES} milestones. Remove an old one first.")
    await tx.save(row.sqlmodel_update(asdict(new) | {"name": name}))
    tx.announce(tx.tenant_id)
    return next(each for each in await list_milestones(tx) if each.id == row.id)


async def remove_milestone(tx: Transaction, milestone_id: UUID) -> None:
    """Its tickets stay."""
    await lock_tickets(tx)
    await tx.execute(delete(MilestoneRow).filter_by(id=(await _get(tx, milestone_id)).id))
    tx.announce(tx.tenant_id)


async def _get(tx: Transaction, milestone_id: UUID) -> MilestoneRow:
    if row := await tx.first(select(MilestoneRow).filter_by(id=milestone_id)):
        return row
    raise NotFound("There is no such milestone.")
