"""Searching the business's knowledge, and drafting an entry for it."""

from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from deskbell.copilot.caller import Caller
from deskbell.copilot.commands import Command, editable, reads, writes
from deskbell.copilot.results import Change, Result
from deskbell.copilot.tools.tickets.consulting import Form, cleaned, consult, quoted_ticket
from deskbell.copilot.tools.tickets.data import TicketName
from deskbell.infra.errors import BadInput
from deskbell.infra.model import ModelUnavailable
from deskbell.infra.text import printable
from deskbell.knowledge.entry import ANY_SCOPE, MAX_TITLE, Entry, parse_content
from deskbell.knowledge.reembedding import reembed_if_needed
from deskbell.knowledge.retrieval import search_shelf
from deskbell.knowledge.shelf import Shelf, shelf_for
from deskbell.knowledge.storage import changing_knowledge_in, save_entries
from deskbell.knowledge.vectors import embed_content

LONGEST_QUERY = 2000
LONGEST_BODY = 4000
"""It is embedded inside the transaction that saves it."""

_VERDICTS = {
    "answer": "This answers it.",
    "suggest": "These may help, but none is a sure answer.",
}


async def staff_shelf(caller: Caller) -> Shelf:
    """With internal entries, which every role can read in the dashboard."""
    return await shelf_for(caller.runtime, caller.business, caller.today, ANY_SCOPE, internal_too=True)


class Source(Struct, frozen=True):
    id: UUID
    url: str | None
    internal: bool


class Passage(Struct, frozen=True):
    title: str
    text: str
    confidence: float
    shown: Source


class Knowledge(Struct, frozen=True):
    confidence: float
    items: list[Passage]


class SearchKnowledge(Command, frozen=True, tag="search_knowledge"):
    """The wiki and FAQ."""

    label = "Search knowledge"
    query: Annotated[str, Meta(title="Question", min_length=1, max_length=LONGEST_QUERY)]


@reads(SearchKnowledge, Knowledge)
async def search_knowledge(caller: Caller, call: SearchKnowledge) -> Result:
    found = await search_shelf(caller.runtime, shelf := await staff_shelf(caller), call.query)
    if found.outcome not in _VERDICTS:
        return Result("Your knowledge has nothing on that.", Knowledge(round(found.confidence, 2), []))
    passages = [
        Passage(
            hit.title,
            hit.passage,
            round(hit.confidence, 2),
            Source(hit.id, hit.url, shelf.entries[hit.id].entry.content.audience == "internal"),
        )
        for place, hit in enumerate(found.hits)
        if place == 0 or hit.confidence >= 0.05
    ]
    return Result(_VERDICTS[found.outcome], Knowledge(round(found.confidence, 2), passages), "knowledge")


class SaveEntry(Command, frozen=True, tag="save_entry"):
    """As an unpublished draft."""

    label = "Save a knowledge entry"
    title: Annotated[str, editable("Title", MAX_TITLE, shortest=1)]
    body: Annotated[str, editable("Text", LONGEST_BODY, lines=8, shortest=1)]
    internal: bool = False


class SavedEntry(Struct, frozen=True):
    id: UUID
    title: str


@writes(SaveEntry, SavedEntry, role="admin")
async def save_entry(caller: Caller, call: SaveEntry) -> Result:
    audience = "internal" if call.internal else "visitor"
    content = parse_content({"title": call.title, "body": call.body, "status": "draft", "audience": audience})
    # A transaction must not wait for a remote model. If the knowledge uses one, a job embeds it again.
    entry, embedded = Entry(content=content), await embed_content(caller.runtime.embedder, content)
    async with changing_knowledge_in(caller.tx):
        await save_entries(
            caller.tx, [entry], {entry.id: embedded}, caller.person, "Drafted with the copilot"
        )
        await reembed_if_needed(caller.tx, caller.runtime.settings.embedding_model)
    what = f"Saved as a draft for {'your team' if call.internal else 'visitors'}, not yet published"
    return Result(
        "Saved the entry as a draft. Check it, then publish it.",
        SavedEntry(entry.id, content.title),
        "saved_entry",
        (Change(content.title, what), Change(content.title, "Text", after=content.body)),
        made=(str(entry.id),),
    )


class DraftEntry(Command, frozen=True, tag="draft_entry"):
    """Drafts and saves a knowledge entry, from notes or a ticket."""

    label = "Draft a knowledge entry"
    needs_model = True
    notes: Annotated[str, Meta(max_length=LONGEST_BODY)] | None = None
    ticket: TicketName | None = None


class EntryText(Form, frozen=True):
    title: str
    body: str


@reads(DraftEntry, EntryText, role="admin")
async def draft_entry(caller: Caller, call: DraftEntry) -> Result:
    if not call.notes and not call.ticket:
        raise BadInput("Say what the entry should say, or name a ticket to draft it from.")
    quoted = (await quoted_ticket(caller, call.ticket))[1] if call.ticket else None
    task = "Write a short knowledge entry from this. Its title is the question it answers. Name no customer."
    written = await consult(caller, task, EntryText, notes=call.notes, ticket=quoted)
    if not (body := printable(written.body)[:LONGEST_BODY]):
        raise ModelUnavailable("it left the form empty")
    text = EntryText(cleaned(written.title, MAX_TITLE), body)
    # A ticket's findings and comments are for staff only.
    return Result("Drafted an entry.", text, proposal=SaveEntry(text.title, body, internal=bool(call.ticket)))


TOOLS = (search_knowledge, draft_entry, save_entry)
