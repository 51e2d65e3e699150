"""The tools with which a visitor asks how their tickets stand, and reopens one."""

from deskbell.conversations.schemas import Chip
from deskbell.flows.calls import CheckTickets, ReopenTicket
from deskbell.flows.context import TurnContext
from deskbell.helpdesk.tickets import reopen_as_visitor
from deskbell.tickets.queries import find_ticket, list_visitor_tickets
from deskbell.tickets.tables import Ticket
from deskbell.tools.registry import tool

REOPEN_CHIP_PREFIX = "reopen:"


def ticket_name(ticket: Ticket) -> str:
    """Staff may have reworded a private ticket's title, so even its own visitor is not shown it."""
    return f"{ticket.reference} ({ticket.title})" if ticket.public else ticket.reference


def offer_to_reopen(context: TurnContext, tickets: list[Ticket]) -> None:
    if finished := [each.reference for each in tickets if each.finished]:
        context.remark("ticket_can_reopen")
        context.chips += tuple(
            Chip(REOPEN_CHIP_PREFIX + each, context.words("chip_reopen", ticket=each)) for each in finished
        )


def _refuse(context: TurnContext, line: str = "ticket_not_here") -> None:
    """Gives one reply for another's ticket and for none at all, so that numbers cannot be probed."""
    context.remark(line)
    context.offer_person = True


@tool(CheckTickets, risk="low")
async def check_tickets(context: TurnContext, call: CheckTickets) -> None:
    own = [*await list_visitor_tickets(context.tx, context.conversation, call.reference)]
    named = await find_ticket(context.tx, call.reference) if call.reference and not own else None
    shown = [named] if named and named.public else own
    for ticket in shown:
        context.remark(f"ticket_{ticket.status}", ticket=ticket_name(ticket))
    offer_to_reopen(context, own)
    if not shown:
        _refuse(context, "ticket_not_here" if call.reference else "tickets_none")


@tool(ReopenTicket, risk="minor")
async def reopen_ticket(context: TurnContext, call: ReopenTicket) -> None:
    match await list_visitor_tickets(context.tx, context.conversation, call.reference):
        case [ticket] if ticket.finished:
            await reopen_as_visitor(context, ticket.id)
        case [ticket]:
            context.remark(f"ticket_{ticket.status}", ticket=ticket_name(ticket))
        case _:
            _refuse(context)


TICKET_TOOLS = (check_tickets, reopen_ticket)
