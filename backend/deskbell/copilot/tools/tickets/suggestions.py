"""Tools in which the LLM summarizes, prioritizes, splits or analyses tickets. They only propose writes."""

import asyncio
from collections.abc import Collection
from typing import Annotated, Literal
from uuid import UUID

import numpy as np
from msgspec import Meta, Struct

from deskbell.conversations.schemas import MAX_TICKET_TITLE_LENGTH
from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import (
    LLMForm,
    ToolInput,
    ToolResult,
    clean_line,
    clean_lines,
    fill_form,
    read_tool,
)
from deskbell.copilot.tools.knowledge import load_staff_index
from deskbell.copilot.tools.tickets.common import CardLink, TicketName, load_ticket_for_llm, resolve_ticket
from deskbell.copilot.tools.tickets.edits import MAX_STORY_LENGTH, CreateStoriesInput, UpdateTicketInput
from deskbell.copilot.tools.tickets.search import find_similar
from deskbell.infra.errors import BadInput
from deskbell.infra.text import truncate
from deskbell.knowledge.index_cache import CachedEntry
from deskbell.knowledge.schemas import Entry, EntryKind
from deskbell.llm.schemas import LLMUnavailable
from deskbell.tickets.github.repository import CodeMatches, search_code
from deskbell.tickets.schemas import MAX_CRITERION_LENGTH, TicketPriority
from deskbell.tickets.search import embedding_text, ticket_embedding_text

MAX_DRAFTED_ITEMS = 8
MAX_SUMMARY_LENGTH = 800
MAX_REASON_LENGTH = 300
MAX_WIKI_PAGES = 6
MAX_WIKI_PAGE_LENGTH = 1500
MIN_PAGE_SIMILARITY = 0.25
WIKI_KINDS: tuple[EntryKind, ...] = ("component", "dependency", "decision", "feature", "known_issue")

RequestKind = Literal["bug", "feature", "improvement", "question", "task"]
RequestSize = Literal["small", "medium", "large"]


class _TicketAdviceInput(ToolInput, frozen=True):
    needs_llm = True
    ticket: TicketName


class TicketAdvice(Struct, frozen=True):
    id: str
    text: str


class SummarizeTicketInput(_TicketAdviceInput, frozen=True, tag="summarize_ticket"):
    """In a few sentences."""

    label = "Summarize a ticket"


class _Summary(LLMForm, frozen=True):
    summary: str


@read_tool(SummarizeTicketInput, TicketAdvice)
async def summarize_ticket(caller: CopilotCaller, call: SummarizeTicketInput) -> ToolResult:
    ticket, quoted = await load_ticket_for_llm(caller, call.ticket)
    task = "Summarize this ticket in up to four sentences: what is wanted, what was done, and what is left."
    summary = clean_line((await fill_form(caller, task, _Summary, ticket=quoted)).summary, MAX_SUMMARY_LENGTH)
    return ToolResult(f"{ticket.reference} in short:", TicketAdvice(ticket.reference, summary), "advice")


class SuggestPriorityInput(_TicketAdviceInput, frozen=True, tag="suggest_priority"):
    """Chooses one with a reason, and sets it."""

    label = "Suggest a priority"


class _Priority(LLMForm, frozen=True):
    reason: str
    priority: TicketPriority


@read_tool(SuggestPriorityInput, TicketAdvice)
async def suggest_priority(caller: CopilotCaller, call: SuggestPriorityInput) -> ToolResult:
    ticket, quoted = await load_ticket_for_llm(caller, call.ticket)
    task = (
        "Choose this ticket's priority, with one sentence of reason. P1: danger, lost data, or nobody can "
        "work. P2: someone is blocked or out of pocket. P3: it can be worked around. P4: cosmetic, or a wish."
    )
    chosen = await fill_form(caller, task, _Priority, ticket=quoted)
    advice = TicketAdvice(ticket.reference, clean_line(chosen.reason, MAX_REASON_LENGTH))
    if chosen.priority == ticket.priority:
        return ToolResult(f"{ticket.priority} looks right for {ticket.reference}.", advice, "advice")
    proposal = UpdateTicketInput(ticket.reference, priority=chosen.priority)
    text = f"I suggest {chosen.priority} for {ticket.reference}."
    return ToolResult(text, advice, "advice", proposal=proposal)


class DraftedItems(Struct, frozen=True):
    id: str
    items: list[str]


class WriteCriteriaInput(_TicketAdviceInput, frozen=True, tag="write_criteria"):
    """Writes and saves what done looks like, from the ticket and its children."""

    label = "Write acceptance criteria"


class _Criteria(LLMForm, frozen=True):
    criteria: list[str]


@read_tool(WriteCriteriaInput, DraftedItems)
async def write_criteria(caller: CopilotCaller, call: WriteCriteriaInput) -> ToolResult:
    ticket, quoted = await load_ticket_for_llm(caller, call.ticket)
    task = (
        "Write two to six acceptance criteria for this ticket, each one short sentence that can be checked. "
        "Keep those it has that still hold."
    )
    written = await fill_form(caller, task, _Criteria, ticket=quoted)
    if not (criteria := clean_lines(written.criteria, MAX_DRAFTED_ITEMS, MAX_CRITERION_LENGTH)):
        raise LLMUnavailable("it wrote no criteria")
    return ToolResult(
        f"Drafted what done looks like for {ticket.reference}.",
        DraftedItems(ticket.reference, criteria),
        proposal=UpdateTicketInput(ticket.reference, criteria=criteria),
    )


class Story(LLMForm, frozen=True):
    title: str
    description: str

    @property
    def line(self) -> str:
        """The story as `create_stories` takes it. Empty if it has no title."""
        title = truncate(self.title.replace(":", " –"), MAX_TICKET_TITLE_LENGTH)
        return title and truncate(f"{title}: {self.description}", MAX_STORY_LENGTH).removesuffix(":")


class SplitTicketInput(_TicketAdviceInput, frozen=True, tag="split_ticket"):
    """Drafts and creates stories under it."""

    label = "Split a ticket into stories"


class _Stories(LLMForm, frozen=True):
    stories: list[Story]


@read_tool(SplitTicketInput, DraftedItems)
async def split_ticket(caller: CopilotCaller, call: SplitTicketInput) -> ToolResult:
    ticket, quoted = await load_ticket_for_llm(caller, call.ticket)
    task = (
        "Split this ticket into two to six stories that can each be finished alone, with a sentence of "
        "description. Leave out what its children already cover."
    )
    written = await fill_form(caller, task, _Stories, ticket=quoted)
    stories = clean_lines((story.line for story in written.stories), MAX_DRAFTED_ITEMS, MAX_STORY_LENGTH)
    drafted = DraftedItems(ticket.reference, stories)
    if not stories:
        return ToolResult(f"I found nothing to split off {ticket.reference}.", drafted)
    proposal = CreateStoriesInput(stories, ticket.reference)
    return ToolResult(f"Drafted stories for {ticket.reference}.", drafted, proposal=proposal)


class WikiPage(Struct, frozen=True):
    title: str
    shown: CardLink


async def _find_wiki_pages(
    caller: CopilotCaller, topic: str, kinds: Collection[EntryKind] | None
) -> list[Entry]:
    """Finds the pages closest in meaning to the topic or, with no topic, the latest changed."""
    entries = (await load_staff_index(caller)).entries.values()
    pages = [each for each in entries if not kinds or each.entry.content.kind in kinds]
    if not topic:
        pages.sort(key=lambda each: each.entry.updated_at, reverse=True)
        return [each.entry for each in pages[:MAX_WIKI_PAGES]]
    (vector,) = await caller.runtime.knowledge_embedder.embed([topic])

    def closeness(page: CachedEntry) -> float:
        return float((page.embedded.vectors.astype(np.float32) @ vector).max())

    scored = await asyncio.to_thread(sorted, ((closeness(each), each.entry.id, each.entry) for each in pages))
    return [entry for score, _, entry in reversed(scored) if score >= MIN_PAGE_SIMILARITY][:MAX_WIKI_PAGES]


def _number_pages(pages: list[Entry]) -> list[dict[str, object]]:
    return [
        {"page": number, "title": content.title, "text": truncate(content.text, MAX_WIKI_PAGE_LENGTH)}
        for number, content in enumerate(page.content for page in pages)
    ]


def _cite_page(page: Entry) -> WikiPage:
    return WikiPage(page.content.title, CardLink(page.id))


class AnalyseDesignInput(ToolInput, frozen=True, tag="analyse_design"):
    """Classifies a ticket or request, with the components and code it touches."""

    label = "Analyse a design"
    needs_llm = True
    ticket: TicketName | None = None
    request: Annotated[str, Meta(max_length=2000)] | None = None


class _Analysis(LLMForm, frozen=True):
    kind: RequestKind
    size: RequestSize
    approach: str
    risks: list[str]
    pages: list[int]
    code_terms: list[str]


class DesignAnalysis(Struct, frozen=True):
    kind: RequestKind
    size: RequestSize
    approach: str
    risks: list[str]
    components: list[WikiPage]
    files: list[str]
    shown: CodeMatches | None


@read_tool(AnalyseDesignInput, DesignAnalysis)
async def analyse_design(caller: CopilotCaller, call: AnalyseDesignInput) -> ToolResult:
    if not call.ticket and not call.request:
        raise BadInput("Name a ticket to analyse, or describe the request.")
    topic, quoted = call.request or "", None
    if call.ticket:
        ticket, quoted = await load_ticket_for_llm(caller, call.ticket)
        topic = f"{topic} {ticket_embedding_text(ticket)}"
    pages = await _find_wiki_pages(caller, topic, WIKI_KINDS)
    task = (
        "Classify this request, outline an approach in up to three sentences, and name up to four risks. "
        "pages: the numbers of the wiki pages that it touches. code_terms: up to three single words that the "
        "code it touches would contain, never a person's name."
    )
    wiki = _number_pages(pages)
    found = await fill_form(caller, task, _Analysis, request=call.request, ticket=quoted, wiki=wiki)
    approach, risks = clean_line(found.approach, 600), clean_lines(found.risks, 4, 200)
    components = [_cite_page(page) for number, page in enumerate(pages) if number in found.pages]
    code = await search_code(caller.runtime, caller.business.id, found.code_terms)
    files = [each.path for each in code.files] if code else []
    design = DesignAnalysis(found.kind, found.size, approach, risks, components, files, code)
    return ToolResult(f"This looks like a {found.size} {found.kind}.", design, "design")


class SuggestStoriesInput(ToolInput, frozen=True, tag="suggest_stories"):
    """Drafts and creates stories that the wiki calls for."""

    label = "Suggest stories from the wiki"
    needs_llm = True
    topic: Annotated[str, Meta(max_length=500)] | None = None
    parent: TicketName | None = None


class _WikiStory(Story, frozen=True):
    page: int


class _WikiStories(LLMForm, frozen=True):
    stories: list[_WikiStory]


class StorySuggestion(Struct, frozen=True):
    story: str
    source: WikiPage
    covered_by: str | None
    shown: UUID | None
    """The id of the ticket that covers it."""


class StorySuggestions(Struct, frozen=True):
    items: list[StorySuggestion]


async def _build_suggestion(
    caller: CopilotCaller, story: str, page: Entry, parent: UUID | None
) -> StorySuggestion:
    title, _, description = story.partition(": ")
    if matches := await find_similar(caller, embedding_text(title, description), exclude_id=parent):
        return StorySuggestion(story, _cite_page(page), matches[0].ticket.reference, matches[0].ticket.id)
    return StorySuggestion(story, _cite_page(page), None, None)


@read_tool(SuggestStoriesInput, StorySuggestions)
async def suggest_stories(caller: CopilotCaller, call: SuggestStoriesInput) -> ToolResult:
    async with caller.transaction() as tx:
        parent = await resolve_ticket(tx, call.parent) if call.parent else None
    topic = call.topic or (parent.title if parent else "")
    if not (pages := await _find_wiki_pages(caller, topic, None if topic else WIKI_KINDS)):
        return ToolResult("The wiki has no published page to suggest stories from.", StorySuggestions([]))
    task = (
        "Suggest up to five stories for work that these wiki pages show to be missing, planned or broken, "
        "each with a sentence of description and the number of its page. Suggest none if they show none."
    )
    found = await fill_form(caller, task, _WikiStories, topic=topic, wiki=_number_pages(pages))
    sourced = {
        each.line: pages[each.page] for each in found.stories if each.line and 0 <= each.page < len(pages)
    }
    items = [
        await _build_suggestion(caller, story, page, parent.id if parent else None)
        for story, page in [*sourced.items()][:MAX_DRAFTED_ITEMS]
    ]
    suggestions = StorySuggestions(items)
    if not (new := [each.story for each in items if not each.covered_by]):
        return ToolResult("The wiki suggests nothing new.", suggestions, "recommendations" if items else None)
    proposal = CreateStoriesInput(new, parent.reference if parent else None)
    return ToolResult("The wiki suggests these.", suggestions, "recommendations", proposal=proposal)


SUGGESTION_TOOLS = (
    summarize_ticket,
    suggest_priority,
    write_criteria,
    split_ticket,
    analyse_design,
    suggest_stories,
)
