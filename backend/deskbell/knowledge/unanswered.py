"""Groups unanswered questions by meaning, so that the owner answers each once."""

import asyncio
from collections.abc import Sequence
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from deskbell.infra.errors import BadInput
from deskbell.knowledge import queries
from deskbell.knowledge.schemas import AskedPhrasing, Entry, QuestionGroup, parse_content
from deskbell.knowledge.vectors import UNIT_BATCH_SIZE, embed_content, in_batches
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business

# Erring high: two groups cost the owner a second answer, but a wrong member would be given the wrong one.
MIN_GROUP_SIMILARITY = 0.7


async def list_unanswered(runtime: Runtime, business: Business) -> list[QuestionGroup]:
    """Lists the groups of unanswered questions, most asked first, then latest first."""
    await _embed_new_questions(runtime, business)
    async with runtime.database.transaction(business.id) as tx:
        rows, vectors = await queries.load_embedded_questions(tx, runtime.embedder.model)
    groups = []
    splits = _assign_splits([(row["text"], row["split_id"]) for row in rows])
    for members in await asyncio.to_thread(group_questions, vectors, splits):
        questions = [rows[member] for member in members]
        last = rows[max(members)]
        ids_by_text: dict[str, list[UUID]] = {}
        for each in questions:
            ids_by_text.setdefault(each["text"], []).append(each["id"])
        groups.append(
            QuestionGroup(
                question=questions[0]["text"],
                phrasings=list(ids_by_text),
                asked=len({each["conversation_id"] for each in questions}),
                last_asked_at=last["created_at"],
                last_conversation_id=last["conversation_id"],
                question_ids=[each["id"] for each in questions],
                members=[AskedPhrasing(text, ids) for text, ids in ids_by_text.items()],
            )
        )
    return sorted(groups, key=lambda group: (group.asked, group.last_asked_at), reverse=True)


async def answer_questions(
    runtime: Runtime, business: Business, question_ids: Sequence[UUID], title: str, body: str, author: str
) -> Entry:
    """Publishes an entry with the questions as its other ways of asking, which visitors never see."""
    async with runtime.database.transaction(business.id) as tx:
        questions = await queries.list_question_texts(tx, question_ids)
    content = parse_content({"title": title, "body": body, "questions": questions})
    if not content.body:
        raise BadInput("body: write the answer.")
    entry = Entry(content=content)
    embedded = await embed_content(runtime.knowledge_embedder, content)
    async with queries.knowledge_transaction(runtime.database, business.id) as tx:
        await queries.dismiss_questions(tx, question_ids)
        await queries.save_entries(tx, [entry], {entry.id: embedded}, author, "Answered visitors' questions")
    return entry


async def _embed_new_questions(runtime: Runtime, business: Business) -> None:
    embedder = runtime.embedder
    async with runtime.database.transaction(business.id) as tx:
        questions = await queries.list_unembedded_questions(tx, embedder.model)
    for batch in in_batches(questions, UNIT_BATCH_SIZE):
        vectors = await embedder.embed([text for _, text in batch])
        async with runtime.database.transaction(business.id) as tx:
            await queries.save_question_vectors(tx, embedder.model, [id_ for id_, _ in batch], vectors)


def _assign_splits(questions: Sequence[tuple[str, UUID | None]]) -> list[UUID | None]:
    """Gives each question its own split, or else that of a question in the same words."""
    by_wording = {text.casefold(): split_id for text, split_id in questions if split_id}
    return [split_id or by_wording.get(text.casefold()) for text, split_id in questions]


def group_questions(vectors: NDArray[np.float32], splits: Sequence[UUID | None]) -> list[list[int]]:
    """Groups row numbers: those of each split together, and the rest by meaning."""
    by_split: dict[UUID | None, list[int]] = {}
    for row, split_id in enumerate(splits):
        by_split.setdefault(split_id, []).append(row)
    rest = by_split.pop(None, [])
    return [
        *by_split.values(),
        *([rest[each] for each in group] for group in group_by_meaning(vectors[rest])),
    ]


def group_by_meaning(vectors: NDArray[np.float32]) -> list[list[int]]:
    """Groups row numbers, the most typical first. All are close to that one, so groups cannot chain."""
    closeness = vectors @ vectors.T
    near = closeness >= MIN_GROUP_SIMILARITY
    free = np.ones(len(vectors), dtype=bool)
    groups = []
    for centre in np.argsort(-(closeness * near).sum(axis=1), kind="stable").tolist():
        if free[centre]:
            free[centre] = False
            members = np.flatnonzero(near[centre] & free)
            free[members] = False
            groups.append([centre, *members.tolist()])
    return groups
