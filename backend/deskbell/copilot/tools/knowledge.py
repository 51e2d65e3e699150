"""Tools that search the knowledge, and draft an entry for it."""

from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.tools.base import (
    ChangeLine,
    LLMForm,
    ToolInput,
    ToolResult,
    clean_line,
    editable,
    fill_form,
    read_tool,
    write_tool,
)
from deskbell.copilot.tools.tickets.common import TicketName, load_ticket_for_llm
from deskbell.infra.errors import BadInput
from deskbell.infra.text import strip_unprintable
from deskbell.knowledge.index_cache import KnowledgeIndex, get_index
from deskbell.knowledge.jobs import reembed_if_needed
from deskbell.knowledge.queries import knowledge_lock, save_entries
from deskbell.knowledge.schemas import ANY_SCOPE, MAX_TITLE_LENGTH, Entry, parse_content
from deskbell.knowledge.search import search_index
from deskbell.knowledge.vectors import embed_content
from deskbell.llm.schemas import LLMUnavailable

MAX_QUERY_LENGTH = 2000
MAX_BODY_LENGTH = 4000
"""Short, because the body is embedded inside the transaction that saves it."""

_OUTCOME_TEXTS = {"answer": "This answers it.", "suggest": "These may help, but none is a sure answer."}


async def load_staff_index(caller: CopilotCaller) -> KnowledgeIndex:
    """Loads the index with internal entries, which every role can read in the dashboard."""
    return await get_index(caller.runtime, caller.business, caller.today, ANY_SCOPE, include_internal=True)


class PassageSource(Struct, frozen=True):
    id: UUID
    url: str | None
    internal: bool


class FoundPassage(Struct, frozen=True):
    title: str
    text: str
    confidence: float
    shown: PassageSource


class FoundPassages(Struct, frozen=True):
    confidence: float
    items: list[FoundPassage]


class SearchKnowledgeInput(ToolInput, frozen=True, tag="search_knowledge"):
    """The wiki and FAQ."""

    label = "Search knowledge"
    query: Annotated[str, Meta(title="Question", min_length=1, max_length=MAX_QUERY_LENGTH)]


@read_tool(SearchKnowledgeInput, FoundPassages)
async def search_knowledge(caller: CopilotCaller, call: SearchKnowledgeInput) -> ToolResult:
    index = await load_staff_index(caller)
    found = await search_index(caller.runtime, index, call.query)
    confidence = round(found.confidence, 2)
    if found.outcome not in _OUTCOME_TEXTS:
        return ToolResult("Your knowledge has nothing on that.", FoundPassages(confidence, []))
    passages = [
        FoundPassage(
            hit.title,
            hit.passage,
            round(hit.confidence, 2),
            PassageSource(hit.id, hit.url, index.entries[hit.id].entry.content.audience == "internal"),
        )
        for rank, hit in enumerate(found.hits)
        if rank == 0 or hit.confidence >= 0.05
    ]
    return ToolResult(_OUTCOME_TEXTS[found.outcome], FoundPassages(confidence, passages), "knowledge")


class SaveEntryInput(ToolInput, frozen=True, tag="save_entry"):
    """As an unpublished draft."""

    label = "Save a knowledge entry"
    title: Annotated[str, editable("Title", MAX_TITLE_LENGTH, min_length=1)]
    body: Annotated[str, editable("Text", MAX_BODY_LENGTH, lines=8, min_length=1)]
    internal: bool = False


class SavedEntry(Struct, frozen=True):
    id: UUID
    title: str


@write_tool(SaveEntryInput, SavedEntry, role="admin")
async def save_entry(caller: CopilotCaller, call: SaveEntryInput) -> ToolResult:
    audience = "internal" if call.internal else "visitor"
    content = parse_content({"title": call.title, "body": call.body, "status": "draft", "audience": audience})
    # A transaction must not wait for a remote embedder. If the knowledge uses one, a job embeds it again.
    entry, embedded = Entry(content=content), await embed_content(caller.runtime.embedder, content)
    note = "Drafted with the copilot"
    async with knowledge_lock(caller.tx):
        await save_entries(caller.tx, [entry], {entry.id: embedded}, caller.person, note)
        await reembed_if_needed(caller.tx, caller.runtime.settings.embedding_model)
    what = f"Saved as a draft for {'your team' if call.internal else 'visitors'}, not yet published"
    return ToolResult(
        "Saved the entry as a draft. Check it, then publish it.",
        SavedEntry(entry.id, content.title),
        "saved_entry",
        (ChangeLine(content.title, what), ChangeLine(content.title, "Text", after=content.body)),
        made=(str(entry.id),),
    )


class DraftEntryInput(ToolInput, frozen=True, tag="draft_entry"):
    """Drafts and saves a knowledge entry, from notes or a ticket."""

    label = "Draft a knowledge entry"
    needs_llm = True
    notes: Annotated[str, Meta(max_length=MAX_BODY_LENGTH)] | None = None
    ticket: TicketName | None = None


class EntryText(LLMForm, frozen=True):
    title: str
    body: str


@read_tool(DraftEntryInput, EntryText, role="admin")
async def draft_entry(caller: CopilotCaller, call: DraftEntryInput) -> ToolResult:
    if not call.notes and not call.ticket:
        raise BadInput("Say what the entry should say, or name a ticket to draft it from.")
    quoted = (await load_ticket_for_llm(caller, call.ticket))[1] if call.ticket else None
    task = "Write a short knowledge entry from this. Its title is the question it answers. Name no customer."
    written = await fill_form(caller, task, EntryText, notes=call.notes, ticket=quoted)
    if not (body := strip_unprintable(written.body)[:MAX_BODY_LENGTH]):
        raise LLMUnavailable("it left the form empty")
    text = EntryText(clean_line(written.title, MAX_TITLE_LENGTH), body)
    # A ticket's findings and comments are for staff only.
    proposal = SaveEntryInput(text.title, body, internal=bool(call.ticket))
    return ToolResult("Drafted an entry.", text, proposal=proposal)


KNOWLEDGE_TOOLS = (search_knowledge, draft_entry, save_entry)
