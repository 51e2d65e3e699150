"""Questions that the knowledge could not answer, grouped so that the owner answers each once."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

import numpy as np
from msgspec import Struct

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.ids import new_id
from deskbell.infra.runtime import Runtime
from deskbell.infra.text import shortened
from deskbell.knowledge.entry import Entry, parse_content
from deskbell.knowledge.grouping import group_by_meaning
from deskbell.knowledge.storage import changing_knowledge, save_entries
from deskbell.knowledge.vectors import UNITS_AT_ONCE, embed_content, in_batches, unpack_vectors
from deskbell.tenants.business import Business

MOST_KEPT = 1000
MAX_QUESTION = 500

# A row that another turn is already dropping is skipped, so that turns never wait for each other here.
_RECORD = f"""
    WITH dropped AS (
        DELETE FROM unanswered_questions WHERE id IN (
            SELECT id FROM unanswered_questions
            WHERE id <= (SELECT id FROM unanswered_questions ORDER BY id DESC OFFSET {MOST_KEPT - 1} LIMIT 1)
            FOR UPDATE SKIP LOCKED
        )
    )
    INSERT INTO unanswered_questions (tenant_id, id, created_at, conversation_id, text)
    VALUES ($1, $2, $3, $4, $5)
"""


class QuestionGroup(Struct, frozen=True, kw_only=True):
    question: str  # The most typical wording.
    phrasings: list[str]  # Every wording, that one first.
    asked: int  # In how many conversations.
    last_asked_at: datetime
    last_conversation_id: UUID
    question_ids: list[UUID]  # What `answer_group` and `dismiss_group` take.


async def record_unanswered(tx: Transaction, conversation_id: UUID, question: str) -> None:
    """One statement, once the conversation's row exists. In a full list, the oldest question makes way."""
    if text := shortened(question, MAX_QUESTION):
        await tx.sql.execute(_RECORD, tx.tenant_id, new_id(), clock.now(), conversation_id, text)


async def has_unanswered(tx: Transaction) -> bool:
    return bool(await tx.sql.fetchval("SELECT EXISTS (SELECT FROM unanswered_questions)"))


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


async def answer_group(
    runtime: Runtime, business: Business, question_ids: Sequence[UUID], title: str, body: str, author: str
) -> Entry:
    """Publishes an entry with the questions as its other ways of asking, which visitors never see."""
    async with runtime.database.transaction(business.id) as tx:
        rows = await tx.sql.fetch(
            "SELECT DISTINCT text FROM unanswered_questions WHERE id = ANY($1)", question_ids
        )
    content = parse_content(
        {"title": title, "body": body, "questions": [row["text"] for row in rows[:MOST_KEPT]]}
    )
    if not content.body:
        raise BadInput("body: write the answer.")
    entry, embedded = Entry(content=content), await embed_content(runtime.knowledge_embedder, content)
    async with changing_knowledge(runtime.database, business.id) as tx:
        await dismiss_group(tx, question_ids)
        await save_entries(tx, [entry], {entry.id: embedded}, author, "Answered visitors' questions")
    return entry


async def dismiss_group(tx: Transaction, question_ids: Sequence[UUID]) -> None:
    if not await tx.sql.fetch(
        "DELETE FROM unanswered_questions WHERE id = ANY($1) RETURNING id", question_ids
    ):
        raise NotFound("Those questions have already been answered or dismissed.")


async def _embed_new_questions(runtime: Runtime, business: Business) -> None:
    embedder = runtime.embedder
    async with runtime.database.transaction(business.id) as tx:
        query = "SELECT id, text FROM unanswered_questions WHERE model IS DISTINCT FROM $1 ORDER BY id"
        rows = await tx.sql.fetch(query, embedder.model)
    for batch in in_batches(rows, UNITS_AT_ONCE):
        vectors = await embedder.embed([row["text"] for row in batch])
        async with runtime.database.transaction(business.id) as tx:
            await tx.sql.executemany(
                "UPDATE unanswered_questions SET model = $2, vector = $3::real[]::halfvec WHERE id = $1",
                [
                    (row["id"], embedder.model, each.tolist())
                    for row, each in zip(batch, vectors, strict=True)
                ],
            )
