"""Groups unanswered questions by meaning, so that the owner answers each once."""

import asyncio
from collections.abc import Sequence
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from deskbell.infra.errors import BadInput
from deskbell.knowledge.queries import dismiss_questions, knowledge_transaction, save_entries, unpack_vectors
from deskbell.knowledge.schemas import MAX_UNANSWERED_QUESTIONS, Entry, QuestionGroup, parse_content
from deskbell.knowledge.vectors import UNIT_BATCH_SIZE, embed_content, in_batches
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business

# Erring high: two groups cost the owner a second answer, but a wrong member would be given the wrong one.
MIN_GROUP_SIMILARITY = 0.7


async def list_unanswered(runtime: Runtime, business: Business) -> list[QuestionGroup]:
    """Most asked first, then latest first."""
    await _embed_new_questions(runtime, business)
    query = """
        SELECT id, created_at, conversation_id, text, halfvec_send(vector) AS sent
        FROM unanswered_questions WHERE model = $1 ORDER BY id
    """
    async with runtime.database.transaction(business.id) as tx:
        rows = await tx.sql.fetch(query, runtime.embedder.model)
    if not rows:
        return []
    vectors = unpack_vectors(b"".join(row["sent"] for row in rows), len(rows)).astype(np.float32)
    groups = []
    for members in await asyncio.to_thread(group_by_meaning, vectors):
        questions, last = [rows[member] for member in members], rows[max(members)]
        groups.append(
            QuestionGroup(
                question=questions[0]["text"],
                phrasings=list(dict.fromkeys(each["text"] for each in questions)),
                asked=len({each["conversation_id"] for each in questions}),
                last_asked_at=last["created_at"],
                last_conversation_id=last["conversation_id"],
                question_ids=[each["id"] for each in questions],
            )
        )
    return sorted(groups, key=lambda group: (group.asked, group.last_asked_at), reverse=True)


async def answer_questions(
    runtime: Runtime, business: Business, question_ids: Sequence[UUID], title: str, body: str, author: str
) -> Entry:
    """Publishes an entry with the questions as its other ways of asking, which visitors never see."""
    async with runtime.database.transaction(business.id) as tx:
        rows = await tx.sql.fetch(
            "SELECT DISTINCT text FROM unanswered_questions WHERE id = ANY($1)", question_ids
        )
    content = parse_content(
        {"title": title, "body": body, "questions": [row["text"] for row in rows[:MAX_UNANSWERED_QUESTIONS]]}
    )
    if not content.body:
        raise BadInput("body: write the answer.")
    entry, embedded = Entry(content=content), await embed_content(runtime.knowledge_embedder, content)
    async with knowledge_transaction(runtime.database, business.id) as tx:
        await dismiss_questions(tx, question_ids)
        await save_entries(tx, [entry], {entry.id: embedded}, author, "Answered visitors' questions")
    return entry


async def _embed_new_questions(runtime: Runtime, business: Business) -> None:
    embedder = runtime.embedder
    async with runtime.database.transaction(business.id) as tx:
        query = "SELECT id, text FROM unanswered_questions WHERE model IS DISTINCT FROM $1 ORDER BY id"
        rows = await tx.sql.fetch(query, embedder.model)
    for batch in in_batches(rows, UNIT_BATCH_SIZE):
        vectors = await embedder.embed([row["text"] for row in batch])
        async with runtime.database.transaction(business.id) as tx:
            await tx.sql.executemany(
                "UPDATE unanswered_questions SET model = $2, vector = $3::real[]::halfvec WHERE id = $1",
                [
                    (row["id"], embedder.model, each.tolist())
                    for row, each in zip(batch, vectors, strict=True)
                ],
            )


def group_by_meaning(vectors: NDArray[np.float32]) -> list[list[int]]:
    """Row numbers, each group's most typical first. All are close to that one, so groups cannot chain."""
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
