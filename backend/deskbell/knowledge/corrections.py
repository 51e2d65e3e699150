"""Corrects an answer that a chat gave, so that its question gets the right one from then on."""

from datetime import date
from uuid import UUID

from msgspec.structs import asdict, replace

from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import BadInput, Conflict, TooLarge, attach_field
from deskbell.infra.text import one_line
from deskbell.knowledge import queries
from deskbell.knowledge.schemas import (
    MAX_PHRASINGS,
    AnswerCorrection,
    CorrectedAnswer,
    Entry,
    EntryContent,
    EntryFilters,
    GivenAnswer,
    KnowledgeScope,
    is_visible,
    normalize_text,
    parse_content,
)
from deskbell.knowledge.search import search_knowledge
from deskbell.knowledge.service import get_entry_at_version
from deskbell.knowledge.vectors import embed_content
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

MAX_CANDIDATE_ENTRIES = 8


async def load_used_entries(tx: Transaction, answer: GivenAnswer) -> list[Entry]:
    """Loads the entries that an answer came from, except those that have since been deleted."""
    return await queries.load_entries(tx, [UUID(each.id) for each in answer.sources if each.kind == "entry"])


async def list_candidate_entries(
    runtime: Runtime, business: Business, answer: GivenAnswer, search: str = ""
) -> list[Entry]:
    """Lists other entries that may be the right one: those closest to `search`, or else to the question."""
    today = business.today(clock.now())
    closest = await search_knowledge(runtime, business, search or answer.question, today)
    filters = EntryFilters(status="published", audience="visitor", search=search)
    async with runtime.database.transaction(business.id) as tx:
        matching = (await queries.list_entries(tx, today, filters, limit=MAX_CANDIDATE_ENTRIES)).items
        ids = [each.id for each in closest.hits] + [each.id for each in matching]
        entries = sorted(await queries.load_entries(tx, ids), key=lambda entry: ids.index(entry.id))
    used = {source.id for source in answer.sources}
    others = [each for each in entries if str(each.id) not in used and is_visible(each.content, today)]
    return others[:MAX_CANDIDATE_ENTRIES]


async def correct_answer(
    runtime: Runtime,
    business: Business,
    conversation_id: UUID,
    number: int,
    correction: AnswerCorrection,
    author: str,
) -> CorrectedAnswer:
    """Makes the question a phrasing of the right entry and of no rival, and marks the answer as reviewed."""
    today = business.today(clock.now())
    async with runtime.database.transaction(business.id) as tx:
        answer = await queries.get_given_answer(tx, conversation_id, number)
        chosen = await _find_chosen_entry(tx, correction, today)
        question = one_line(normalize_text(correction.question or answer.question))
        rivals = [
            each for each in await queries.list_entries_with_phrasing(tx, question) if _is_rival(each, chosen)
        ]
        earlier = await queries.load_vectors(tx, [each.id for each in (chosen, *rivals) if each])
    if not question:
        with attach_field("question"):
            raise BadInput("Write the question that was asked.")

    content = _build_content(chosen, correction, question)
    if not is_visible(content, today):
        raise Conflict("Visitors cannot see that entry. Publish it for visitors first, or choose another.")
    right = Entry(content=content) if not chosen else chosen.edited(content)
    changed = [each.edited(_remove_phrasing(each.content, question)) for each in rivals]
    if chosen and content == chosen.content:
        right = chosen
    else:
        changed.append(right)
    embedder = runtime.knowledge_embedder
    vectors = {
        each.id: await embed_content(embedder, each.content, earlier.get((each.id, each.version - 1)))
        for each in changed
    }

    async with queries.knowledge_transaction(runtime.database, business.id) as tx:
        for entry in filter(None, (chosen, *rivals)):
            await get_entry_at_version(tx, entry.id, entry.version)
        await queries.mark_answer_reviewed(tx, conversation_id, number)
        await queries.dismiss_wording(tx, question)
        await queries.save_entries(tx, changed, vectors, author, "Corrected an answer")
    found = await search_knowledge(
        runtime, await get_business(runtime.database, business.id), question, today
    )
    return CorrectedAnswer(right, is_answered=found.outcome == "answer" and found.hits[0].id == right.id)


async def _find_chosen_entry(tx: Transaction, correction: AnswerCorrection, today: date) -> Entry | None:
    """Returns None for a new entry. One that is written a second time is the same entry."""
    if correction.entry_id:
        return await get_entry_at_version(tx, correction.entry_id, correction.version)
    # The visitor's words may be personal, so they never become a title unasked.
    if not (title := normalize_text(correction.title or "")):
        with attach_field("title"):
            raise BadInput("Give the new entry a title.")
    namesakes = [
        each
        for each in await queries.list_entries_with_title(tx, title)
        if is_visible(each.content, today) and each.tier == "curated"
    ]
    for entry in namesakes:
        if getattr(entry.content, entry.content.answer_field) == normalize_text(correction.body or ""):
            return entry
    if namesakes:
        raise Conflict("An entry already has that title. Edit that entry, or give this one another title.")
    return None


def _is_rival(entry: Entry, chosen: Entry | None) -> bool:
    """Whether it could answer in place of the chosen one. An internal entry or another product's cannot."""
    if entry.content.audience != "visitor":
        return False
    if not chosen:
        return True
    scope = KnowledgeScope(chosen.content.product, chosen.content.feature, chosen.content.category)
    return entry.id != chosen.id and scope.covers(entry.content)


def _build_content(chosen: Entry | None, correction: AnswerCorrection, question: str) -> EntryContent:
    content = chosen.content if chosen else EntryContent(title=question)
    fields = asdict(content)
    if correction.title is not None:
        fields["title"] = correction.title
    if correction.body is not None or not chosen:
        if not normalize_text(correction.body or ""):
            with attach_field("body"):
                raise BadInput("Write the answer, or choose the entry that has it.")
        fields[content.answer_field] = correction.body
    if question.lower() not in map(str.lower, (fields["title"], *content.questions)):
        if len(content.questions) >= MAX_PHRASINGS:
            raise TooLarge(
                f"An entry has at most {MAX_PHRASINGS:,} ways of asking. Remove one from it first."
            )
        fields["questions"] = (*content.questions, question)
    return parse_content(fields)


def _remove_phrasing(content: EntryContent, question: str) -> EntryContent:
    return replace(
        content, questions=tuple(each for each in content.questions if each.lower() != question.lower())
    )
