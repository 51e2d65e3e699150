"""One ticket, with all that is kept beside it."""

from uuid import UUID

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from deskbell.helpdesk.fixes import Fixes, count_fixes
from deskbell.infra.database import Transaction
from deskbell.tickets.comments import Comment, comments_on
from deskbell.tickets.editing import ticket_revision
from deskbell.tickets.github.mirroring import find_mirror
from deskbell.tickets.listing import ListedTicket
from deskbell.tickets.relations import Link, Relative, children_of, links_of
from deskbell.tickets.tables import MirrorState, Ticket


class Mirror(Struct, frozen=True):
    state: MirrorState
    repository: str
    number: int | None
    url: str | None
    error: str | None


class TicketDetails(ListedTicket, frozen=True):
    revision: str
    finished: bool
    checked_by: str | None
    entry_id: UUID | None
    fixes: Fixes
    mirror: Mirror | None
    comments: list[Comment]
    children: list[Relative]
    links: list[Link]


async def details_of(tx: Transaction, ticket: Ticket) -> TicketDetails:
    mirror = await find_mirror(tx, ticket.id)
    return TicketDetails(
        **asdict(msgspec.convert(ticket, ListedTicket, from_attributes=True)),
        revision=ticket_revision(ticket),
        finished=ticket.finished,
        checked_by=ticket.checked_by,
        entry_id=ticket.entry_id,
        fixes=await count_fixes(tx, ticket_id=ticket.id),
        mirror=msgspec.convert(mirror, Mirror, from_attributes=True) if mirror else None,
        comments=await comments_on(tx, ticket),
        children=await children_of(tx, ticket),
        links=await links_of(tx, ticket),
    )
