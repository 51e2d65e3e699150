"""The one registry: booking, escalation, the helpdesk, and a business's own tools."""

from cachetools import LRUCache, cached

from deskbell.chat.ticket_status import check_tickets
from deskbell.escalation.escalating import escalate_to_human
from deskbell.flows.engine import BOOKING_TOOLS
from deskbell.helpdesk.http_tools import own_tools
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.tools import HELPDESK_TOOLS
from deskbell.infra.codec import to_json
from deskbell.tenants.business import MOST_CACHED
from deskbell.tools.registry import Registry

BUILT_IN = Registry(*BOOKING_TOOLS, escalate_to_human, check_tickets, *HELPDESK_TOOLS)


# Making a tool's types is slow, so they are kept for as long as the tools are declared the same.
@cached(LRUCache(MOST_CACHED), key=lambda helpdesk: to_json(helpdesk.tools))
def registry_for(helpdesk: Helpdesk) -> Registry:
    return Registry(*BUILT_IN, *own_tools(helpdesk)) if helpdesk.tools else BUILT_IN
