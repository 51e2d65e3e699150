"""Looking at tickets. None of these needs a language model."""

from datetime import date, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct, convert, field

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, reads
from deskbell.copilot.results import Result
from deskbell.copilot.tools.tickets.data import (
    MOST_AT_ONCE,
    TicketName,
    Tickets,
    TicketView,
    person_meant,
    row_of,
    ticket_named,
    tickets_of,
    view_of,
)
from deskbell.infra.errors import BadInput
from deskbell.infra.text import counted
from deskbell.scheduling.spans import moment_of, whole_days
from deskbell.tickets import listing, milestones, searching
from deskbell.tickets.listing import LONGEST_SEARCH, TicketFilters
from deskbell.tickets.tables import TicketPriority, TicketStatus
from deskbell.tickets.vectors import gist_of

Standing = Literal[TicketStatus, "unfinished", "escalated", "overdue"]
Words = Annotated[str, Meta(max_length=LONGEST_SEARCH)]


def _midnight(caller: Caller, day: date | None, which: int) -> datetime | None:
    """The one that begins the business's day, for 0, or ends it, for 1."""
    if day and not 2000 <= day.year <= 2200:
        raise BadInput("Give a date between the years 2000 and 2200.")
    return moment_of(whole_days(day, day, caller.business.zone)[which]) if day else None


def _found(tickets: Tickets) -> Result:
    if not tickets.ids:
        return Result("No tickets match.", tickets)
    count = counted(len(tickets.ids), "ticket")
    text = (
        f"More match than these {count}. Narrow it down to see the rest."
        if tickets.more
        else f"Found {count}."
    )
    return Result(text, tickets, "tickets")


class ViewTicket(Command, frozen=True, tag="view_ticket"):
    """One ticket, such as T-12."""

    label = "Show a ticket"
    ticket: TicketName


@reads(ViewTicket, TicketView)
async def view_ticket(caller: Caller, call: ViewTicket) -> Result:
    async with caller.transaction() as tx:
        view = await view_of(caller, tx, await ticket_named(tx, call.ticket))
    return Result(f"{view.id} is {view.status.replace('_', ' ')}.", view, "ticket")


class ListTickets(Command, frozen=True, tag="list_tickets"):
    """Newest first. assignee may be me or nobody."""

    label = "List tickets"
    status: Standing | None = None
    priority: TicketPriority | None = None
    assignee: Words | None = None
    labelled: Words | None = field(default=None, name="label")
    milestone: Words | None = None
    parent: Words | None = None
    since: date | None = None
    until: date | None = None


@reads(ListTickets, Tickets)
async def list_tickets(caller: Caller, call: ListTickets) -> Result:
    filters = TicketFilters(
        status=call.status,
        priority=call.priority,
        assignee=person_meant(caller, call.assignee or ""),
        label=call.labelled or "",
        milestone=call.milestone or "",
        parent=call.parent or "",
        since=_midnight(caller, call.since, 0),
        before=_midnight(caller, call.until, 1),
    )
    async with caller.transaction() as tx:
        page = await listing.list_tickets(tx, filters, limit=MOST_AT_ONCE)
    return _found(tickets_of(caller, page.items, more=bool(page.next)))


class SearchTickets(Command, frozen=True, tag="search_tickets"):
    """By topic, such as "refund". Oldest first."""

    label = "Search tickets"
    query: Annotated[str, Meta(title="Words to look for", min_length=1, max_length=LONGEST_SEARCH)]
    since: date | None = None
    until: date | None = None
    unfinished: bool = False


@reads(SearchTickets, Tickets)
async def search_tickets(caller: Caller, call: SearchTickets) -> Result:
    filters = TicketFilters(
        search=searching.topic_of(call.query),
        status="unfinished" if call.unfinished else None,
        since=_midnight(caller, call.since, 0),
        before=_midnight(caller, call.until, 1),
    )
    meaning = await searching.meaning_of(caller.runtime, caller.business.id, filters.search)
    async with caller.transaction() as tx:
        found = await searching.search_tickets(tx, filters, meaning)
    kept = sorted(found[: searching.MOST_FOUND], key=lambda ticket: (ticket.created_at, ticket.number))
    return _found(tickets_of(caller, kept, more=len(found) > len(kept)))


class FindDuplicates(Command, frozen=True, tag="find_duplicates"):
    """Tickets that say the same."""

    label = "Find duplicates"
    ticket: TicketName


@reads(FindDuplicates, Tickets)
async def find_duplicates(caller: Caller, call: FindDuplicates) -> Result:
    async with caller.transaction() as tx:
        ticket = await ticket_named(tx, call.ticket)
    matches = await searching.tickets_like(
        caller.runtime, caller.business.id, caller.transaction, gist_of(ticket), but=ticket.id
    )
    rows = [row_of(caller, each.ticket, each.likeness) for each in matches]
    found = Tickets([row.id for row in rows], rows)
    if not rows:
        return Result(f"Nothing looks like a duplicate of {ticket.reference}.", found)
    return Result(
        f"Found {counted(len(rows), 'possible duplicate')} of {ticket.reference}.", found, "tickets"
    )


class MilestoneRow(Struct, frozen=True):
    name: str
    starts_on: date | None
    ends_on: date | None
    tickets: int
    unfinished: int


class Milestones(Struct, frozen=True):
    ids: list[str]
    items: list[MilestoneRow]


class ListMilestones(Command, frozen=True, tag="list_milestones"):
    """Sprints."""

    label = "List milestones"


@reads(ListMilestones, Milestones)
async def list_milestones(caller: Caller, _: ListMilestones) -> Result:
    async with caller.transaction() as tx:
        rows = convert(await milestones.list_milestones(tx), list[MilestoneRow], from_attributes=True)
    found = Milestones([row.name for row in rows], rows)
    if not rows:
        return Result("There are no milestones. Add one from a ticket’s More options.", found)
    return Result(f"Found {counted(len(rows), 'milestone')}.", found, "milestones")


TOOLS = (view_ticket, list_tickets, search_tickets, find_duplicates, list_milestones)
