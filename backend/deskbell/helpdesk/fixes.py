"""How fixes are known to have worked."""

from collections.abc import Sequence
from typing import Any, cast
from uuid import UUID

from msgspec import Struct
from sqlmodel import col, func, select

from deskbell.helpdesk.cases import verify_by_staff
from deskbell.helpdesk.tables import CaseRow
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.tickets.editing import save_ticket
from deskbell.tickets.tickets import get_ticket


class Fixes(Struct, frozen=True):
    """Cases, by how their fix is known. These are never added up, and silence is none of them."""

    verified: int = 0
    said_so: int = 0
    staff: int = 0


async def count_fixes(tx: Transaction, **of: UUID) -> Fixes:
    """Of one `ticket_id` or `conversation_id`, or else of the whole business."""
    counts = select(col(CaseRow.evidence), func.count()).filter_by(**of).group_by(col(CaseRow.evidence))
    rows: Sequence[tuple[str | None, int]] = await tx.all(cast(Any, counts))
    return Fixes(**{evidence: count for evidence, count in rows if evidence})


async def check_fix(tx: Transaction, id_or_reference: UUID | str, person: str) -> None:
    ticket = await get_ticket(tx, id_or_reference, lock=True)
    if not ticket.finished:
        raise Conflict("Resolve the ticket first.")
    ticket.checked_by = ticket.checked_by or person
    await save_ticket(tx, ticket)
    await verify_by_staff(tx, ticket.id)
