"""The helpdesk's built-in tools."""

from datetime import timedelta

from deskbell.conversations.exchange import Exchange
from deskbell.helpdesk.agent import Agent, WebAnswer
from deskbell.helpdesk.case import Issue
from deskbell.helpdesk.products import scope_of
from deskbell.infra import clock
from deskbell.infra.errors import Unavailable
from deskbell.infra.limits import Limit, spend
from deskbell.infra.text import shortened
from deskbell.knowledge.causes import Cause, find_causes
from deskbell.mail.letter import Letter
from deskbell.mail.outbox import post
from deskbell.tickets.tables import Findings, Ticket, TicketPriority
from deskbell.tickets.tickets import open_ticket, public_issues
from deskbell.tools.registry import Call, tool

FILINGS = Limit(what="tickets", window=timedelta(days=1), per_client=20, per_business=1000)
MOST_ISSUES = 3
SAME_PROBLEM, CLOSE_CALL = 0.5, 0.04
"""Similarities: the least for an issue to be shown, and how far behind the best it may be."""


class RetryKb(Call, frozen=True, tag="retry_kb"):
    """Searches the business's knowledge for what may be causing a problem."""

    query: str


class WebSearch(Call, frozen=True, tag="web_search"):
    """Searches the web."""

    query: str


class SearchExistingIssues(Call, frozen=True, tag="search_existing_issues"):
    """Finds open, public tickets about the same problem."""

    query: str


class FileTicket(Call, frozen=True, tag="file_ticket"):
    """Files the draft that the visitor has reviewed."""

    title: str
    description: str
    priority: TicketPriority
    findings: Findings


@tool(RetryKb, list[Cause], permission="helpdesk", risk="low", audited=True)
async def retry_kb(agent: Agent, call: RetryKb) -> list[Cause]:
    scope = scope_of(agent.helpdesk, agent.page, agent.case.product if agent.case else None)
    today = agent.business.today(clock.now())
    return await find_causes(agent.runtime, agent.business, call.query, today, scope)


@tool(WebSearch, WebAnswer, permission="helpdesk", risk="low", audited=True)
async def web_search(agent: Agent, call: WebSearch) -> WebAnswer:
    if not agent.search_web:
        raise Unavailable("Web search is not set up here.")
    return await agent.search_web(call.query)


@tool(SearchExistingIssues, list[Issue], permission="helpdesk", risk="low", audited=True)
async def search_existing_issues(agent: Agent, call: SearchExistingIssues) -> list[Issue]:
    async with agent.runtime.database.transaction(agent.business.id) as tx:
        issues = [Issue(each.id, each.reference, each.title) for each in await public_issues(tx)]
    if not issues:
        return []
    try:
        wanted, *titles = await agent.runtime.embedder.embed([call.query, *(each.title for each in issues)])
    except Unavailable:
        return []  # A duplicate is better than a ticket that cannot be filed.
    ranked = sorted(
        zip((float(title @ wanted) for title in titles), issues, strict=True), key=lambda pair: -pair[0]
    )
    return [
        issue for fit, issue in ranked[:MOST_ISSUES] if fit >= max(SAME_PROBLEM, ranked[0][0] - CLOSE_CALL)
    ]


@tool(FileTicket, Issue, permission="filing", risk="medium", audited=True)
async def file_ticket(exchange: Exchange, call: FileTicket) -> Issue:
    tx, business, conversation = exchange.tx, exchange.business, exchange.conversation
    await spend(tx, FILINGS, exchange.client)
    ticket = Ticket(
        tenant_id=tx.tenant_id,
        origin="visitor",
        title=call.title,
        description=call.description,
        priority=call.priority,
        conversation_id=conversation.id,
        findings=call.findings,
    )
    await open_ticket(tx, ticket)
    letter = Letter(
        kind="ticket",
        sender_name=business.profile.name,
        to=business.profile.owner_email,
        reply_to=conversation.email,
        subject=f"{ticket.reference}: {ticket.title}",
        heading="A new ticket",
        opening=f"{conversation.name or 'A visitor'} has filed {ticket.reference}.",
        quotes=((ticket.title, shortened(ticket.description, 2000)),),
        button=(
            "Open the ticket",
            f"{exchange.settings.public_url}/dashboard/{business.slug}/tickets/{ticket.id}",
        ),
    )
    await post(tx, exchange.settings, letter)
    return Issue(ticket.id, ticket.reference, ticket.title)


HELPDESK_TOOLS = (retry_kb, web_search, search_existing_issues, file_ticket)
