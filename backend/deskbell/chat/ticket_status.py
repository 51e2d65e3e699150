"""Tells a visitor how their tickets stand. A ticket's text is for staff, unless the ticket is public."""

from sqlmodel import col, or_, select

from deskbell.flows.calls import CheckTickets
from deskbell.flows.desk import Desk
from deskbell.helpdesk.tables import CaseRow
from deskbell.tickets.listing import number_in
from deskbell.tickets.tables import Ticket
from deskbell.tools.registry import tool

MAX_TICKETS = 5


@tool(CheckTickets, risk="low")
async def check_tickets(desk: Desk, call: CheckTickets) -> None:
    linked = select(CaseRow.ticket_id).filter_by(conversation_id=desk.conversation.id)
    is_own = or_(col(Ticket.conversation_id) == desk.conversation.id, col(Ticket.id).in_(linked))
    query = select(Ticket).order_by(col(Ticket.number).desc()).limit(MAX_TICKETS)
    if call.reference:
        query = query.filter_by(number=number_in(call.reference)).where(or_(is_own, col(Ticket.public)))
    else:
        query = query.where(is_own)
    tickets = await desk.tx.all(query)
    for ticket in tickets:
        name = f"{ticket.reference} ({ticket.title})" if ticket.public else ticket.reference
        desk.remark(f"ticket_{ticket.status}", ticket=name)
    if not tickets:
        # One reply for another's ticket and for none at all, so that numbers cannot be probed.
        desk.remark("ticket_not_here" if call.reference else "tickets_none")
        desk.offer_person = True
