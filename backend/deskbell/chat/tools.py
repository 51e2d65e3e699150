"""The chat's tool registry, and the tool that reports a visitor's tickets."""

from cachetools import LRUCache, cached

from deskbell.chat.queries import list_visitor_tickets
from deskbell.escalation.service import escalate_to_human
from deskbell.flows.calls import CheckTickets
from deskbell.flows.context import TurnContext
from deskbell.flows.engine import BOOKING_TOOLS
from deskbell.helpdesk.http_tools import build_http_tools
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.tools import HELPDESK_TOOLS
from deskbell.infra.codec import to_json
from deskbell.tenants.service import MAX_CACHED_BUSINESSES
from deskbell.tools.registry import ToolRegistry, tool


@tool(CheckTickets, risk="low")
async def check_tickets(context: TurnContext, call: CheckTickets) -> None:
    tickets = await list_visitor_tickets(context.tx, context.conversation.id, call.reference)
    for ticket in tickets:
        name = f"{ticket.reference} ({ticket.title})" if ticket.public else ticket.reference
        context.remark(f"ticket_{ticket.status}", ticket=name)
    if not tickets:
        # One reply for another's ticket and for none at all, so that numbers cannot be probed.
        context.remark("ticket_not_here" if call.reference else "tickets_none")
        context.offer_person = True


BUILT_IN_TOOLS = ToolRegistry(*BOOKING_TOOLS, escalate_to_human, check_tickets, *HELPDESK_TOOLS)


# Making a tool's types is slow, so they are kept for as long as the tools are declared the same.
@cached(LRUCache(MAX_CACHED_BUSINESSES), key=lambda helpdesk: to_json(helpdesk.tools))
def get_tool_registry(helpdesk: Helpdesk) -> ToolRegistry:
    return ToolRegistry(*BUILT_IN_TOOLS, *build_http_tools(helpdesk)) if helpdesk.tools else BUILT_IN_TOOLS
