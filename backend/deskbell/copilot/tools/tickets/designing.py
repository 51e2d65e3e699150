"""Tools that read the wiki: where a request fits, and what work the wiki calls for."""

import asyncio
from collections.abc import Collection
from typing import Annotated, Literal
from uuid import UUID

import numpy as np
from msgspec import Meta, Struct

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, reads
from deskbell.copilot.results import Result
from deskbell.copilot.tools.knowledge import staff_shelf
from deskbell.copilot.tools.tickets.advising import MOST_DRAFTED, Story
from deskbell.copilot.tools.tickets.consulting import Form, cleaned, cleaned_lines, consult, quoted_ticket
from deskbell.copilot.tools.tickets.creating import CreateStories
from deskbell.copilot.tools.tickets.data import Page, TicketName, ticket_named
from deskbell.infra.errors import BadInput
from deskbell.infra.text import shortened
from deskbell.knowledge.entry import Entry, Kind
from deskbell.knowledge.shelf import Shelved
from deskbell.tickets.github.code import Code, code_mentioning
from deskbell.tickets.searching import tickets_like
from deskbell.tickets.vectors import gist, gist_of

MOST_PAGES, LONGEST_PAGE = 6, 1500
RELATED = 0.25
WIKI_KINDS: tuple[Kind, ...] = ("component", "dependency", "decision", "feature", "known_issue")

RequestKind = Literal["bug", "feature", "improvement", "question", "task"]
Size = Literal["small", "medium", "large"]


class WikiPage(Struct, frozen=True):
    title: str
    shown: Page


async def _pages(caller: Caller, about: str, kinds: Collection[Kind] | None) -> list[Entry]:
    """The closest in meaning or, about nothing, the latest changed."""
    shelved = (await staff_shelf(caller)).entries.values()
    pages = [each for each in shelved if not kinds or each.entry.content.kind in kinds]
    if not about:
        return sorted((each.entry for each in pages), key=lambda each: each.updated_at, reverse=True)[
            :MOST_PAGES
        ]
    (vector,) = await caller.runtime.knowledge_embedder.embed([about])

    def closeness(page: Shelved) -> float:
        return float((page.embedded.vectors.astype(np.float32) @ vector).max())

    scored = await asyncio.to_thread(sorted, ((closeness(each), each.entry.id, each.entry) for each in pages))
    return [entry for score, _, entry in reversed(scored) if score >= RELATED][:MOST_PAGES]


def _numbered(pages: list[Entry]) -> list[dict[str, object]]:
    return [
        {"page": number, "title": page.content.title, "text": shortened(page.content.text, LONGEST_PAGE)}
        for number, page in enumerate(pages)
    ]


def _cited(page: Entry) -> WikiPage:
    return WikiPage(page.content.title, Page(page.id))


class AnalyseDesign(Command, frozen=True, tag="analyse_design"):
    """Classifies a ticket or request, with the components and code it touches."""

    label = "Analyse a design"
    needs_model = True
    ticket: TicketName | None = None
    request: Annotated[str, Meta(max_length=2000)] | None = None


class _Analysis(Form, frozen=True):
    kind: RequestKind
    size: Size
    approach: str
    risks: list[str]
    pages: list[int]
    code_terms: list[str]


class Design(Struct, frozen=True):
    kind: RequestKind
    size: Size
    approach: str
    risks: list[str]
    components: list[WikiPage]
    files: list[str]
    shown: Code | None


@reads(AnalyseDesign, Design)
async def analyse_design(caller: Caller, call: AnalyseDesign) -> Result:
    if not call.ticket and not call.request:
        raise BadInput("Name a ticket to analyse, or describe the request.")
    about, quoted = call.request or "", None
    if call.ticket:
        ticket, quoted = await quoted_ticket(caller, call.ticket)
        about = f"{about} {gist_of(ticket)}"
    pages = await _pages(caller, about, WIKI_KINDS)
    task = (
        "Classify this request, outline an approach in up to three sentences, and name up to four risks. "
        "pages: the numbers of the wiki pages that it touches. code_terms: up to three single words that the "
        "code it touches would contain, never a person's name."
    )
    found = await consult(caller, task, _Analysis, request=call.request, ticket=quoted, wiki=_numbered(pages))
    approach, risks = cleaned(found.approach, 600), cleaned_lines(found.risks, 4, 200)
    components = [_cited(page) for number, page in enumerate(pages) if number in found.pages]
    code = await code_mentioning(caller.runtime, caller.business.id, found.code_terms)
    files = [each.path for each in code.files] if code else []
    design = Design(found.kind, found.size, approach, risks, components, files, code)
    return Result(f"This looks like a {found.size} {found.kind}.", design, "design")


class SuggestStories(Command, frozen=True, tag="suggest_stories"):
    """Drafts and creates stories that the wiki calls for."""

    label = "Suggest stories from the wiki"
    needs_model = True
    topic: Annotated[str, Meta(max_length=500)] | None = None
    parent: TicketName | None = None


class _WikiStory(Story, frozen=True):
    page: int


class _WikiStories(Form, frozen=True):
    stories: list[_WikiStory]


class Recommendation(Struct, frozen=True):
    story: str
    source: WikiPage
    covered_by: str | None
    shown: UUID | None
    """The id of the ticket that covers it."""


class Recommendations(Struct, frozen=True):
    items: list[Recommendation]


async def _recommended(caller: Caller, story: str, page: Entry, parent: UUID | None) -> Recommendation:
    text = gist(*story.partition(": ")[::2])
    matches = await tickets_like(caller.runtime, caller.business.id, caller.transaction, text, but=parent)
    same = matches[0].ticket if matches else None
    return Recommendation(story, _cited(page), *((same.reference, same.id) if same else (None, None)))


@reads(SuggestStories, Recommendations)
async def suggest_stories(caller: Caller, call: SuggestStories) -> Result:
    async with caller.transaction() as tx:
        parent = await ticket_named(tx, call.parent) if call.parent else None
    topic = call.topic or (parent.title if parent else "")
    if not (pages := await _pages(caller, topic, None if topic else WIKI_KINDS)):
        return Result("The wiki has no published page to suggest stories from.", Recommendations([]))
    task = (
        "Suggest up to five stories for work that these wiki pages show to be missing, planned or broken, "
        "each with a sentence of description and the number of its page. Suggest none if they show none."
    )
    found = await consult(caller, task, _WikiStories, topic=topic, wiki=_numbered(pages))
    sourced = {
        each.line: pages[each.page] for each in found.stories if each.line and 0 <= each.page < len(pages)
    }
    items = [
        await _recommended(caller, story, page, parent.id if parent else None)
        for story, page in [*sourced.items()][:MOST_DRAFTED]
    ]
    if not (new := [each.story for each in items if not each.covered_by]):
        return Result(
            "The wiki suggests nothing new.", Recommendations(items), "recommendations" if items else None
        )
    proposal = CreateStories(new, parent.reference if parent else None)
    return Result("The wiki suggests these.", Recommendations(items), "recommendations", proposal=proposal)


TOOLS = (analyse_design, suggest_stories)
