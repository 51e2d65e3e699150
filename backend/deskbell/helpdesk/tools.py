"""The helpdesk's built-in tools."""

from datetime import timedelta

from deskbell.conversations.context import ConversationContext
from deskbell.helpdesk.casework import HelpdeskAgent
from deskbell.helpdesk.emails import new_ticket_email
from deskbell.helpdesk.notifications import send_receipt
from deskbell.helpdesk.products import knowledge_scope
from deskbell.helpdesk.schemas import PublicTicket, WebAnswer
from deskbell.infra import clock
from deskbell.infra.errors import Unavailable
from deskbell.knowledge.causes import Cause, find_causes
from deskbell.mail.service import queue_emails
from deskbell.rate_limits import RateLimit, hit_limit
from deskbell.tickets.queries import list_public_tickets
from deskbell.tickets.schemas import TicketFindings, TicketPriority
from deskbell.tickets.service import open_ticket
from deskbell.tickets.tables import Ticket
from deskbell.tools.registry import ToolCall, tool

TICKET_RATE_LIMIT = RateLimit(what="tickets", window=timedelta(days=1), per_client=20, per_business=1000)
MAX_SIMILAR_TICKETS = 3
MIN_SIMILARITY = 0.5
MAX_SIMILARITY_GAP = 0.04
"""How far behind the best match a ticket may be, and still be shown."""


class RetryKb(ToolCall, frozen=True, tag="retry_kb"):
    """Searches the business's knowledge for what may be causing a problem."""

    query: str


class WebSearch(ToolCall, frozen=True, tag="web_search"):
    """Searches the web."""

    query: str


class SearchExistingIssues(ToolCall, frozen=True, tag="search_existing_issues"):
    """Finds open, public tickets about the same problem."""

    query: str


class FileTicket(ToolCall, frozen=True, tag="file_ticket"):
    """Files the draft that the visitor has reviewed."""

    title: str
    description: str
    priority: TicketPriority
    findings: TicketFindings


@tool(RetryKb, list[Cause], permission="helpdesk", risk="low", audited=True)
async def retry_kb(agent: HelpdeskAgent, call: RetryKb) -> list[Cause]:
    scope = knowledge_scope(agent.helpdesk, agent.page, agent.case.product if agent.case else None)
    today = agent.business.today(clock.now())
    return await find_causes(agent.runtime, agent.business, call.query, today, scope)


@tool(WebSearch, WebAnswer, permission="helpdesk", risk="low", audited=True)
async def web_search(agent: HelpdeskAgent, call: WebSearch) -> WebAnswer:
    if not agent.search_web:
        raise Unavailable("Web search is not set up here.")
    return await agent.search_web(call.query)


@tool(SearchExistingIssues, list[PublicTicket], permission="helpdesk", risk="low", audited=True)
async def search_existing_issues(agent: HelpdeskAgent, call: SearchExistingIssues) -> list[PublicTicket]:
    async with agent.runtime.database.transaction(agent.business.id) as tx:
        tickets = await list_public_tickets(tx)
    if not tickets:
        return []
    try:
        wanted, *titles = await agent.runtime.embedder.embed([call.query, *(each.title for each in tickets)])
    except Unavailable:
        return []  # A duplicate is better than a ticket that cannot be filed.
    scores = [float(title @ wanted) for title in titles]
    floor = max(MIN_SIMILARITY, max(scores) - MAX_SIMILARITY_GAP)
    best = sorted(zip(scores, tickets, strict=True), key=lambda pair: -pair[0])[:MAX_SIMILAR_TICKETS]
    return [PublicTicket(each.id, each.reference, each.title) for score, each in best if score >= floor]


@tool(FileTicket, PublicTicket, permission="filing", risk="medium", audited=True)
async def file_ticket(context: ConversationContext, call: FileTicket) -> PublicTicket:
    tx = context.tx
    await hit_limit(tx, TICKET_RATE_LIMIT, context.client)
    ticket = Ticket(
        tenant_id=tx.tenant_id,
        origin="visitor",
        title=call.title,
        description=call.description,
        priority=call.priority,
        conversation_id=context.conversation.id,
        findings=call.findings,
    )
    await open_ticket(tx, ticket)
    await queue_emails(tx, context.settings, new_ticket_email(context, ticket))
    await send_receipt(context, ticket)
    return PublicTicket(ticket.id, ticket.reference, ticket.title)


HELPDESK_TOOLS = (retry_kb, web_search, search_existing_issues, file_ticket)
