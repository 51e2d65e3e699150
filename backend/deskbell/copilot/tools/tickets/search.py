"""Tools that show, list and search tickets. None needs an LLM."""

from datetime import date, datetime
from typing import Annotated, Literal
from uuid import UUID

from msgspec import Meta, Struct, convert, field

from deskbell.availability.spans import days_span, from_minute
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import ToolInput, ToolResult, read_tool
from deskbell.copilot.tools.tickets.common import (
    MAX_TICKETS_PER_CALL,
    TicketBriefList,
    TicketName,
    TicketView,
    load_ticket_view,
    resolve_me,
    resolve_ticket,
    to_ticket_brief,
    to_ticket_brief_list,
)
from deskbell.infra.errors import BadInput
from deskbell.infra.text import pluralize
from deskbell.tickets import queries, search
from deskbell.tickets.schemas import MAX_SEARCH_LENGTH, TicketFilters, TicketPriority, TicketStatus

StatusChoice = Literal[TicketStatus, "unfinished", "escalated", "overdue"]
SearchText = Annotated[str, Meta(max_length=MAX_SEARCH_LENGTH)]


def _day_boundary(caller: CopilotCaller, day: date | None, which: int) -> datetime | None:
    """Returns the moment at which the business's day begins (`which` is 0) or ends (1)."""
    if day and not 2000 <= day.year <= 2200:
        raise BadInput("Give a date between the years 2000 and 2200.")
    return from_minute(days_span(day, day, caller.business.zone)[which]) if day else None


def _list_result(tickets: TicketBriefList) -> ToolResult:
    if not tickets.ids:
        return ToolResult("No tickets match.", tickets)
    count = pluralize(len(tickets.ids), "ticket")
    more = f"More match than these {count}. Narrow it down to see the rest."
    return ToolResult(more if tickets.more else f"Found {count}.", tickets, "tickets")


class ViewTicketInput(ToolInput, frozen=True, tag="view_ticket"):
    """One ticket, such as T-12."""

    label = "Show a ticket"
    ticket: TicketName


@read_tool(ViewTicketInput, TicketView)
async def view_ticket(caller: CopilotCaller, call: ViewTicketInput) -> ToolResult:
    async with caller.transaction() as tx:
        view = await load_ticket_view(caller, tx, await resolve_ticket(tx, call.ticket))
    return ToolResult(f"{view.id} is {view.status.replace('_', ' ')}.", view, "ticket")


class ListTicketsInput(ToolInput, frozen=True, tag="list_tickets"):
    """Newest first. assignee may be me or nobody."""

    label = "List tickets"
    status: StatusChoice | None = None
    priority: TicketPriority | None = None
    assignee: SearchText | None = None
    labelled: SearchText | None = field(default=None, name="label")
    milestone: SearchText | None = None
    parent: SearchText | None = None
    since: date | None = None
    until: date | None = None


@read_tool(ListTicketsInput, TicketBriefList)
async def list_tickets(caller: CopilotCaller, call: ListTicketsInput) -> ToolResult:
    filters = TicketFilters(
        status=call.status,
        priority=call.priority,
        assignee=resolve_me(caller, call.assignee or ""),
        label=call.labelled or "",
        milestone=call.milestone or "",
        parent=call.parent or "",
        since=_day_boundary(caller, call.since, 0),
        before=_day_boundary(caller, call.until, 1),
    )
    async with caller.transaction() as tx:
        page = await queries.list_tickets(tx, filters, limit=MAX_TICKETS_PER_CALL)
    return _list_result(to_ticket_brief_list(caller, page.items, more=bool(page.next)))


class SearchTicketsInput(ToolInput, frozen=True, tag="search_tickets"):
    """By topic, such as "refund". Oldest first."""

    label = "Search tickets"
    query: Annotated[str, Meta(title="Words to look for", min_length=1, max_length=MAX_SEARCH_LENGTH)]
    since: date | None = None
    until: date | None = None
    unfinished: bool = False


@read_tool(SearchTicketsInput, TicketBriefList)
async def search_tickets(caller: CopilotCaller, call: SearchTicketsInput) -> ToolResult:
    filters = TicketFilters(
        search=search.strip_generic_words(call.query),
        status="unfinished" if call.unfinished else None,
        since=_day_boundary(caller, call.since, 0),
        before=_day_boundary(caller, call.until, 1),
    )
    embedding = await search.embed_query(caller.runtime, caller.business.id, filters.search)
    async with caller.transaction() as tx:
        found = await search.search_tickets(tx, filters, embedding)
    kept = sorted(found[: search.MAX_RESULTS], key=lambda ticket: (ticket.created_at, ticket.number))
    return _list_result(to_ticket_brief_list(caller, kept, more=len(found) > len(kept)))


async def find_similar(
    caller: CopilotCaller, text: str, exclude_id: UUID | None
) -> list[queries.TicketMatch]:
    runtime, business = caller.runtime, caller.business
    return await search.find_similar_tickets(runtime, business.id, caller.transaction, text, exclude_id)


class FindDuplicatesInput(ToolInput, frozen=True, tag="find_duplicates"):
    """Tickets that say the same."""

    label = "Find duplicates"
    ticket: TicketName


@read_tool(FindDuplicatesInput, TicketBriefList)
async def find_duplicates(caller: CopilotCaller, call: FindDuplicatesInput) -> ToolResult:
    async with caller.transaction() as tx:
        ticket = await resolve_ticket(tx, call.ticket)
    matches = await find_similar(caller, search.ticket_embedding_text(ticket), exclude_id=ticket.id)
    rows = [to_ticket_brief(caller, each.ticket, each.likeness) for each in matches]
    found = TicketBriefList([row.id for row in rows], rows)
    if not rows:
        return ToolResult(f"Nothing looks like a duplicate of {ticket.reference}.", found)
    count = pluralize(len(rows), "possible duplicate")
    return ToolResult(f"Found {count} of {ticket.reference}.", found, "tickets")


class MilestoneBrief(Struct, frozen=True):
    name: str
    starts_on: date | None
    ends_on: date | None
    tickets: int
    unfinished: int


class MilestoneBriefList(Struct, frozen=True):
    ids: list[str]
    items: list[MilestoneBrief]


class ListMilestonesInput(ToolInput, frozen=True, tag="list_milestones"):
    """Sprints."""

    label = "List milestones"


@read_tool(ListMilestonesInput, MilestoneBriefList)
async def list_milestones(caller: CopilotCaller, _: ListMilestonesInput) -> ToolResult:
    async with caller.transaction() as tx:
        rows = convert(await queries.list_milestones(tx), list[MilestoneBrief], from_attributes=True)
    found = MilestoneBriefList([row.name for row in rows], rows)
    if not rows:
        return ToolResult("There are no milestones. Add one from a ticket’s More options.", found)
    return ToolResult(f"Found {pluralize(len(rows), 'milestone')}.", found, "milestones")


TICKET_SEARCH_TOOLS = (view_ticket, list_tickets, search_tickets, find_duplicates, list_milestones)
