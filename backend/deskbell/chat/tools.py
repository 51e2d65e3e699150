"""The chat's tool registry."""

from cachetools import LRUCache, cached

from deskbell.chat.tickets import TICKET_TOOLS
from deskbell.escalation.service import escalate_to_human
from deskbell.flows.engine import BOOKING_TOOLS
from deskbell.helpdesk.http_tools import build_http_tools
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.tools import HELPDESK_TOOLS
from deskbell.infra.codec import to_json
from deskbell.tenants.service import MAX_CACHED_BUSINESSES
from deskbell.tools.registry import ToolRegistry

BUILT_IN_TOOLS = ToolRegistry(*BOOKING_TOOLS, escalate_to_human, *TICKET_TOOLS, *HELPDESK_TOOLS)


# Making a tool's types is slow, so they are kept for as long as the tools are declared the same.
@cached(LRUCache(MAX_CACHED_BUSINESSES), key=lambda helpdesk: to_json(helpdesk.tools))
def get_tool_registry(helpdesk: Helpdesk) -> ToolRegistry:
    return ToolRegistry(*BUILT_IN_TOOLS, *build_http_tools(helpdesk)) if helpdesk.tools else BUILT_IN_TOOLS
