"""SQL for entries, versions, vectors, imports, unanswered questions and the answers that chats gave.

Raw: what a chat turn, a search or a bulk import runs, and upserts and halfvec columns.
"""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from datetime import date
from typing import Any
from uuid import UUID

import asyncpg
import msgspec
import numpy as np
from sqlalchemy import ARRAY, Uuid, any_, delete, func, literal, update
from sqlmodel import col, select
from sqlmodel.sql.expression import Select

from deskbell.conversations.schemas import TurnTrace
from deskbell.database.locks import TenantLock, lock_tenant
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page, paginate
from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.embeddings.schemas import Vectors
from deskbell.infra import clock
from deskbell.infra.codec import from_json, to_json
from deskbell.infra.errors import NotFound, TooLarge
from deskbell.infra.ids import new_id
from deskbell.infra.text import truncate
from deskbell.knowledge.ranking.passages import SearchUnit
from deskbell.knowledge.schemas import (
    MAX_BODY_LENGTH,
    MAX_ENTRIES,
    MAX_QUESTION_LENGTH,
    MAX_RATED_DOWN_LISTED,
    MAX_REASON_LENGTH,
    MAX_SEARCH_LENGTH,
    MAX_TOTAL_CHARACTERS,
    MAX_UNANSWERED_QUESTIONS,
    MAX_UNITS,
    Entry,
    EntryCounts,
    EntryFilters,
    EntryVersion,
    GivenAnswer,
    KnowledgeImport,
    ListedEntry,
)
from deskbell.knowledge.tables import DeletedKey, EntryRow, ImportRow, UnansweredRow, VersionRow
from deskbell.knowledge.vectors import (
    ENTRY_BATCH_SIZE,
    UNIT_BATCH_SIZE,
    EntryVectors,
    HalfVectors,
    in_batches,
)
from deskbell.tenants.tables import Tenant

MAX_VERSIONS_KEPT = 100
REEMBED_BATCH_SIZE = 100
NO_SUCH_ENTRY = "There is no such entry."
NO_SUCH_ANSWER = "There is no such answer."
NO_SUCH_QUESTIONS = "Those questions have already been answered or dismissed."

_SELECT_ENTRIES = """
    SELECT row_to_json(entry)::text FROM (
        SELECT id, version, content, tier, import_id, key, provenance, updated_at
        FROM entries WHERE id = ANY($1)
    ) AS entry
"""
_UPSERT_ENTRY = """
    INSERT INTO entries (
        tenant_id, id, import_id, key, created_at, updated_at, version, content, tier, provenance,
        title, kind, status, audience, stale_on, size, words
    )
    VALUES ($1, $2, $3, $4, $5, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, to_tsvector('english', $16))
    ON CONFLICT (tenant_id, id) DO UPDATE SET
        (key, updated_at, version, content, tier, provenance,
            title, kind, status, audience, stale_on, size, words)
        = ($4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, excluded.words)
"""
_INSERT_VERSION = f"""
    WITH forgotten AS (DELETE FROM entry_versions WHERE entry_id = $2 AND number <= $3 - {MAX_VERSIONS_KEPT})
    INSERT INTO entry_versions (tenant_id, entry_id, number, content, author, reason, created_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7)
"""
_SELECT_UNITS = """
    SELECT id, version, model, listed::text, sent FROM entries, LATERAL (
        SELECT
            json_agg(json_build_object('kind', kind, 'text', text, 'passage', passage) ORDER BY position),
            string_agg(halfvec_send(vector), '' ORDER BY position)
        FROM entry_units WHERE entry_id = entries.id
    ) AS units (listed, sent)
    WHERE id = ANY($1)
"""
_INSERT_UNIT = """
    INSERT INTO entry_units (tenant_id, entry_id, position, kind, text, passage, vector)
    VALUES ($1, $2, $3, $4, $5, $6, $7::real[]::halfvec)
"""
_UPSERT_IMPORT = """
    INSERT INTO imports (
        tenant_id, id, name, url, as_drafts, refresh_days, author, created_at, updated_at, state, done, total
    )
    VALUES ($1, $2, $3, $4, $5, nullif($6, 0), $7, $8, $8, 'waiting', 0, 0)
    ON CONFLICT (tenant_id, name) DO UPDATE SET
        (url, as_drafts, refresh_days, author, updated_at, state, done, total, error, upload, due_at, run)
        = ($4, $5, nullif(coalesce($6, imports.refresh_days), 0), $7, $8,
            'waiting', 0, 0, NULL, NULL, NULL, NULL)
    RETURNING id
"""
_SELECT_FORMER_TITLES = """
    SELECT entry_id, array_agg(former) FROM (
        SELECT DISTINCT entry_id, content->>'title' FROM entry_versions WHERE entry_id = ANY($1)
    ) AS titles (entry_id, former)
    WHERE NOT EXISTS (SELECT FROM entries WHERE status = 'published' AND lower(title) = lower(former))
    GROUP BY entry_id
"""
# The history is read only if some name is no published entry's title, and only for entries that have one.
_SELECT_IDS_BY_NAME = """
    WITH names AS (SELECT lower(unnest($1::text[]))),
        former AS (TABLE names EXCEPT SELECT lower(title) FROM entries WHERE status = 'published')
    SELECT id FROM entries
    WHERE lower(title) IN (TABLE names) OR lower(key) IN (TABLE names) OR id::text IN (TABLE names)
    UNION
    SELECT id FROM entries JOIN entry_versions AS old ON entry_id = id AND number < version
    WHERE EXISTS (TABLE former) AND lower(old.content->>'title') IN (TABLE former)
    ORDER BY id
"""
# A row that another turn is already dropping is skipped, so that turns never wait for each other here.
_INSERT_UNANSWERED = f"""
    WITH dropped AS (
        DELETE FROM unanswered_questions WHERE id IN (
            SELECT id FROM unanswered_questions
            WHERE id <= (
                SELECT id FROM unanswered_questions
                ORDER BY id DESC OFFSET {MAX_UNANSWERED_QUESTIONS - 1} LIMIT 1
            )
            FOR UPDATE SKIP LOCKED
        )
    )
    INSERT INTO unanswered_questions (tenant_id, id, created_at, conversation_id, text)
    VALUES ($1, $2, $3, $4, $5)
"""
# The question is the last message typed before the answer: a tap on a suggested entry only repeats its title.
_SELECT_GIVEN_ANSWERS = f"""
    SELECT json_build_object(
        'conversation_id', conversation_id, 'number', number, 'text', text, 'answered_at', created_at,
        'sources', coalesce(attachments->'sources', '[]'), 'comment', feedback_comment,
        'question', coalesce((
            SELECT left(text, {MAX_QUESTION_LENGTH}) FROM messages
            WHERE conversation_id = answer.conversation_id AND number < answer.number AND role = 'visitor'
            ORDER BY coalesce(trace->>'read_by', 'chip') = 'chip', number DESC LIMIT 1
        ), '')
    )::text
    FROM messages AS answer
"""
_IS_GIVEN_ANSWER = "conversation_id = $1 AND number = $2::numeric AND feedback IS NOT NULL"


@asynccontextmanager
async def knowledge_transaction(database: Database, tenant_id: UUID) -> AsyncIterator[Transaction]:
    """Opens a transaction that holds `knowledge_lock`. Every change to entries needs one."""
    async with database.transaction(tenant_id) as tx, knowledge_lock(tx):
        yield tx


@asynccontextmanager
async def knowledge_lock(tx: Transaction) -> AsyncIterator[None]:
    """Serializes a business's changes to entries, and invalidates its cached search indexes."""
    await lock_tenant(tx, TenantLock.KNOWLEDGE)
    yield
    # Last, so that a long import does not hold the business's own row.
    await tx.sql.execute(
        "UPDATE tenants SET knowledge_version = knowledge_version + 1 WHERE id = $1", tx.tenant_id
    )


async def load_entries(tx: Transaction, ids: Sequence[UUID]) -> list[Entry]:
    return [
        from_json(row[0], Entry)
        for batch in in_batches(ids, ENTRY_BATCH_SIZE)
        for row in await tx.sql.fetch(_SELECT_ENTRIES, batch)
    ]


async def save_entries(
    tx: Transaction, entries: Sequence[Entry], vectors: Mapping[UUID, EntryVectors], author: str, reason: str
) -> None:
    """Saves each entry as a new version. One with no `vectors` keeps its own, so its text must not change."""
    author = truncate(author, MAX_REASON_LENGTH)
    reason = truncate(reason, MAX_REASON_LENGTH)
    for batch in in_batches(entries, ENTRY_BATCH_SIZE):
        await tx.sql.executemany(_UPSERT_ENTRY, [(tx.tenant_id, *_entry_columns(entry)) for entry in batch])
        versions = [
            (tx.tenant_id, each.id, each.version, to_json(each.content), author, reason, each.updated_at)
            for each in batch
        ]
        await tx.sql.executemany(_INSERT_VERSION, versions)
        await save_vectors(tx, {entry.id: vectors[entry.id] for entry in batch if entry.id in vectors})
    await check_capacity(tx)


def _entry_columns(entry: Entry) -> tuple[object, ...]:
    content = entry.content
    words = "\n".join([content.title, content.error_code, content.source, content.text, *content.questions])
    return (
        entry.id,
        entry.import_id,
        entry.key,
        entry.updated_at,
        entry.version,
        to_json(content),
        entry.tier,
        entry.provenance and to_json(entry.provenance),
        content.title,
        content.kind,
        content.status,
        content.audience,
        entry.stale_on,
        content.size,
        words[:MAX_BODY_LENGTH],  # A tsvector holds at most a megabyte.
    )


async def delete_entry(tx: Transaction, entry: Entry) -> None:
    if entry.import_id and entry.key:
        await tx.save(DeletedKey(tenant_id=tx.tenant_id, import_id=entry.import_id, key=entry.key))
    await tx.execute(delete(EntryRow).filter_by(id=entry.id))


async def check_capacity(tx: Transaction, more_entries: int = 0, more_characters: int = 0) -> None:
    query = "SELECT count(*), coalesce(sum(size), 0), coalesce(sum(unit_count), 0) FROM entries"
    ((entries, characters, units),) = await tx.sql.fetch(query)
    check_limits(entries + more_entries, characters + more_characters, units)


def check_limits(entries: int = 0, characters: int = 0, units: int = 0) -> None:
    for amount, limit, what in (
        (entries, MAX_ENTRIES, "entries"),
        (characters, MAX_TOTAL_CHARACTERS, "characters"),
        (units, MAX_UNITS, "titles, phrasings, passages and sentences"),
    ):
        if amount > limit:
            raise TooLarge(f"A knowledge base holds at most {limit:,} {what}. Delete some entries first.")


async def get_entry(tx: Transaction, entry_id: UUID) -> Entry:
    """Gets an entry for staff, hidden or not. For visitors, use `service.get_visible_entry`."""
    for entry in await load_entries(tx, [entry_id]):
        return entry
    raise NotFound(NO_SUCH_ENTRY)


async def list_entries(
    tx: Transaction,
    today: date,
    filters: EntryFilters,
    *,
    cursor: str | None = None,
    limit: int = DEFAULT_PAGE_SIZE,
) -> Page[ListedEntry]:
    """Lists entries, last changed first."""
    is_stale = col(EntryRow.stale_on) <= today
    columns = [getattr(EntryRow, name) for name in ListedEntry.__struct_fields__ if name != "stale"]
    query: Any = Select(*columns, func.coalesce(is_stale, False).label("stale"))
    for name in ("status", "kind", "audience", "import_id"):
        if wanted := getattr(filters, name):
            query = query.where(getattr(EntryRow, name) == wanted)
    if filters.stale:
        query = query.where(is_stale)
    if search := truncate(filters.search, MAX_SEARCH_LENGTH):
        has_words = col(EntryRow.words).bool_op("@@")(func.websearch_to_tsquery("english", search))
        query = query.where(has_words | col(EntryRow.title).icontains(search, autoescape=True))
    return await paginate(tx, query, ListedEntry, cursor, limit, by="updated_at")


async def count_entries(tx: Transaction, today: date) -> EntryCounts:
    status = col(EntryRow.status)
    query: Any = select(
        func.count().filter(status == "published"),
        func.count().filter(status == "draft"),
        func.count().filter(status == "unpublished"),
        func.count().filter(col(EntryRow.stale_on) <= today),
    )
    (counts,) = await tx.all(query)
    return EntryCounts(*counts)


async def load_published_versions(tx: Transaction, model: str, include_internal: bool) -> dict[UUID, int]:
    """Maps the id of each published entry that `model` embedded to its version."""
    query = """
        SELECT id, version FROM entries
        WHERE status = 'published' AND model = $1 AND (audience = 'visitor' OR $2)
    """
    return {row["id"]: row["version"] for row in await tx.sql.fetch(query, model, include_internal)}


async def list_versions(tx: Transaction, entry_id: UUID) -> list[EntryVersion]:
    """Lists an entry's versions, newest first."""
    query = select(VersionRow).filter_by(entry_id=entry_id).order_by(col(VersionRow.number).desc())
    if not (rows := await tx.all(query)):
        raise NotFound(NO_SUCH_ENTRY)
    return msgspec.convert(rows, list[EntryVersion], from_attributes=True)


async def get_version(tx: Transaction, entry_id: UUID, number: int) -> EntryVersion:
    for version in await list_versions(tx, entry_id):
        if version.number == number:
            return version
    raise NotFound(f"This entry has no version {number}.")


async def load_former_titles(tx: Transaction, ids: Sequence[UUID]) -> dict[UUID, tuple[str, ...]]:
    """Maps entries to the titles in their history, less any that a published entry has now."""
    return {entry_id: tuple(titles) for entry_id, titles in await tx.sql.fetch(_SELECT_FORMER_TITLES, ids)}


async def list_entry_ids_by_name(tx: Transaction, names: Sequence[str]) -> list[UUID]:
    """Lists the entries that have one of these as their id, key or title, or once had it as their title."""
    return [row["id"] for row in await tx.sql.fetch(_SELECT_IDS_BY_NAME, names)]


def _unpack_vectors(sent: bytes, count: int) -> HalfVectors:
    """Parses concatenated `halfvec_send` values: two 16-bit header fields, then big-endian halves."""
    return np.frombuffer(sent, ">f2").reshape(count, -1)[:, 2:].astype(np.float16)


async def load_vectors(tx: Transaction, ids: Sequence[UUID]) -> dict[tuple[UUID, int], EntryVectors]:
    """Loads vectors by id and version, so that one version's text is never paired with another's units."""
    loaded = {}
    for batch in in_batches(ids, ENTRY_BATCH_SIZE):
        for entry_id, version, model, listed, sent in await tx.sql.fetch(_SELECT_UNITS, batch):
            units = from_json(listed, list[SearchUnit])
            loaded[entry_id, version] = EntryVectors(model, units, _unpack_vectors(sent, len(units)))
    return loaded


async def save_vectors(tx: Transaction, entries: Mapping[UUID, EntryVectors]) -> None:
    await tx.sql.execute("DELETE FROM entry_units WHERE entry_id = ANY($1)", list(entries))
    await tx.sql.executemany(
        "UPDATE entries SET model = $2, unit_count = $3 WHERE id = $1",
        [(entry_id, embedded.model, len(embedded.units)) for entry_id, embedded in entries.items()],
    )
    rows = [
        ((tx.tenant_id, entry_id, position, unit.kind, unit.text, unit.passage), embedded.vectors[position])
        for entry_id, embedded in entries.items()
        for position, unit in enumerate(embedded.units)
    ]
    for batch in in_batches(rows, UNIT_BATCH_SIZE):
        await tx.sql.executemany(_INSERT_UNIT, [(*columns, vector.tolist()) for columns, vector in batch])


async def list_outdated_entry_ids(tx: Transaction, model: str) -> list[UUID]:
    query = "SELECT id FROM entries WHERE model <> $1 ORDER BY tier = 'broad', id LIMIT $2"
    return [row["id"] for row in await tx.sql.fetch(query, model, REEMBED_BATCH_SIZE)]


async def list_tenants_with_knowledge(tx: Transaction) -> Sequence[UUID]:
    return await tx.all(select(Tenant.id).where(col(Tenant.knowledge_version) > 0))


def _select_imports() -> Any:
    # Named columns, because the row also holds the upload.
    return Select(*(getattr(ImportRow, name) for name in KnowledgeImport.__struct_fields__))


async def list_imports(tx: Transaction) -> list[KnowledgeImport]:
    """Lists imports, newest first."""
    rows = await tx.all(_select_imports().order_by(col(ImportRow.id).desc()))
    return msgspec.convert(rows, list[KnowledgeImport], from_attributes=True)


async def get_import(tx: Transaction, import_id: UUID) -> KnowledgeImport:
    """Gets an import. Poll this for progress while it `is_under_way`."""
    if row := await tx.first(_select_imports().where(ImportRow.id == import_id)):
        return msgspec.convert(row, KnowledgeImport, from_attributes=True)
    raise NotFound("There is no such import.")


async def lock_imports(tx: Transaction) -> None:
    await lock_tenant(tx, TenantLock.KNOWLEDGE_IMPORTS)


async def lock_due_import(tx: Transaction, import_id: UUID) -> Any:
    """Locks an import that is due and returns its id and upload, or None if it is not due."""
    query: Any = select(ImportRow.id, ImportRow.upload).with_for_update(key_share=True)
    return await tx.first(query.where(ImportRow.id == import_id, col(ImportRow.due_at) <= clock.now()))


async def upsert_import(
    tx: Transaction, name: str, url: str | None, as_drafts: bool, refresh_days: int | None, author: str
) -> UUID:
    import_id: UUID = await tx.sql.fetchval(
        _UPSERT_IMPORT, tx.tenant_id, new_id(), name, url, as_drafts, refresh_days, author, clock.now()
    )
    return import_id


async def update_import(tx: Transaction, import_id: UUID, **columns: object) -> None:
    await tx.execute(update(ImportRow).filter_by(id=import_id).values(**columns))


async def update_running_import(tx: Transaction, import_id: UUID, run_id: UUID, **columns: object) -> bool:
    """Updates an import if `run_id` is still its current run, and returns whether it was."""
    change = update(ImportRow).filter_by(id=import_id, run=run_id)
    return bool(await tx.execute(change.values(updated_at=clock.now(), **columns)))


async def delete_import(tx: Transaction, import_id: UUID, keep_entries: bool) -> None:
    if not keep_entries:
        await tx.execute(delete(EntryRow).filter_by(import_id=import_id))
    await tx.execute(delete(ImportRow).filter_by(id=import_id))


async def load_import_versions(tx: Transaction, import_id: UUID) -> dict[UUID, int]:
    """Maps the id of each of an import's entries to its version, oldest entry first."""
    query: Any = select(EntryRow.id, EntryRow.version).filter_by(import_id=import_id)
    return dict(await tx.all(query.order_by(EntryRow.id)))


async def list_import_entries(tx: Transaction, import_id: UUID) -> list[Entry]:
    return await load_entries(tx, list(await load_import_versions(tx, import_id)))


async def load_deleted_keys(tx: Transaction, import_id: UUID) -> set[str]:
    return set(await tx.all(select(DeletedKey.key).filter_by(import_id=import_id)))


async def move_entries(
    tx: Transaction, import_id: UUID, entries: Sequence[Entry], deleted_keys: Iterable[str]
) -> None:
    """Hands entries, under the keys that they now have, and deleted keys over to another import."""
    await tx.sql.executemany(
        "UPDATE entries SET import_id = $2, key = $3 WHERE id = $1",
        [(entry.id, import_id, entry.key) for entry in entries],
    )
    await tx.sql.execute(
        "INSERT INTO deleted_keys (tenant_id, import_id, key) SELECT $1, $2, unnest($3::text[])",
        tx.tenant_id,
        import_id,
        list(deleted_keys),
    )


async def list_shared_keys(tx: Transaction, import_id: UUID, keys: Sequence[str]) -> list[asyncpg.Record]:
    """Lists the name of each other import that has any of these keys, with the keys that it has."""
    query = """
        SELECT imports.name, array_agg(key ORDER BY key) FROM entries JOIN imports ON imports.id = import_id
        WHERE import_id <> $1 AND key IN (SELECT unnest($2::text[])) GROUP BY imports.name
    """
    return await tx.sql.fetch(query, import_id, keys)


async def record_unanswered(tx: Transaction, conversation_id: UUID, question: str) -> None:
    """Records a question, dropping the oldest from a full list. The conversation's row must exist."""
    if text := truncate(question, MAX_QUESTION_LENGTH):
        await tx.sql.execute(_INSERT_UNANSWERED, tx.tenant_id, new_id(), clock.now(), conversation_id, text)


async def has_unanswered(tx: Transaction) -> bool:
    return await tx.first(select(UnansweredRow.id)) is not None


async def load_embedded_questions(tx: Transaction, model: str) -> tuple[list[asyncpg.Record], Vectors]:
    """Loads the unanswered questions that `model` embedded, oldest first, and a vector for each."""
    query = """
        SELECT id, created_at, conversation_id, text, split_id, halfvec_send(vector) AS sent
        FROM unanswered_questions WHERE model = $1 ORDER BY id
    """
    if not (rows := await tx.sql.fetch(query, model)):
        return [], np.empty((0, 0), np.float32)
    return rows, _unpack_vectors(b"".join(row["sent"] for row in rows), len(rows)).astype(np.float32)


async def list_unembedded_questions(tx: Transaction, model: str) -> Sequence[tuple[UUID, str]]:
    query: Any = select(UnansweredRow.id, UnansweredRow.text).order_by(col(UnansweredRow.id))
    return await tx.all(query.where(col(UnansweredRow.model).is_distinct_from(model)))


async def save_question_vectors(tx: Transaction, model: str, ids: Sequence[UUID], vectors: Vectors) -> None:
    await tx.sql.executemany(
        "UPDATE unanswered_questions SET model = $2, vector = $3::real[]::halfvec WHERE id = $1",
        [(id_, model, vector.tolist()) for id_, vector in zip(ids, vectors, strict=True)],
    )


def _is_among(question_ids: Sequence[UUID]) -> Any:
    # One array parameter, since a form may send more ids than a statement can have parameters.
    return col(UnansweredRow.id) == any_(literal(question_ids, ARRAY(Uuid)))


async def list_question_texts(tx: Transaction, question_ids: Sequence[UUID]) -> Sequence[str]:
    query = select(UnansweredRow.text).distinct().where(_is_among(question_ids))
    return await tx.all(query.limit(MAX_UNANSWERED_QUESTIONS))


async def dismiss_questions(tx: Transaction, question_ids: Sequence[UUID]) -> None:
    if not await tx.execute(delete(UnansweredRow).where(_is_among(question_ids))):
        raise NotFound(NO_SUCH_QUESTIONS)


async def split_questions(tx: Transaction, question_ids: Sequence[UUID]) -> None:
    """Moves questions to a group of their own."""
    if not await tx.execute(update(UnansweredRow).where(_is_among(question_ids)).values(split_id=new_id())):
        raise NotFound(NO_SUCH_QUESTIONS)


async def dismiss_wording(tx: Transaction, text: str) -> None:
    await tx.execute(delete(UnansweredRow).where(func.lower(UnansweredRow.text) == func.lower(text)))


async def list_entries_with_phrasing(tx: Transaction, phrasing: str) -> list[Entry]:
    query = """
        SELECT DISTINCT id FROM entries, jsonb_array_elements_text(content->'questions') AS phrasing
        WHERE lower(phrasing) = lower($1)
    """
    return await load_entries(tx, [row["id"] for row in await tx.sql.fetch(query, phrasing)])


async def list_entries_with_title(tx: Transaction, title: str) -> list[Entry]:
    query = select(EntryRow.id).where(func.lower(EntryRow.title) == func.lower(title))
    return await load_entries(tx, await tx.all(query))


async def list_rated_down(tx: Transaction) -> list[GivenAnswer]:
    """Lists the answers rated down that nobody has reviewed, newest first, leaving out preview chats."""
    query = f"""
        {_SELECT_GIVEN_ANSWERS}
        WHERE feedback = 'down' AND trace->'is_reviewed' IS NULL
            AND (SELECT rehearses IS NULL FROM conversations WHERE id = answer.conversation_id)
        ORDER BY created_at DESC, conversation_id, number DESC LIMIT {MAX_RATED_DOWN_LISTED}
    """
    return [from_json(row[0], GivenAnswer) for row in await tx.sql.fetch(query)]


async def get_given_answer(tx: Transaction, conversation_id: UUID, number: int) -> GivenAnswer:
    query = f"{_SELECT_GIVEN_ANSWERS} WHERE {_IS_GIVEN_ANSWER}"
    if found := await tx.sql.fetchval(query, conversation_id, number):
        return from_json(found, GivenAnswer)
    raise NotFound(NO_SUCH_ANSWER)


async def mark_answer_reviewed(tx: Transaction, conversation_id: UUID, number: int) -> None:
    query = f"UPDATE messages SET trace = $3 WHERE {_IS_GIVEN_ANSWER} RETURNING true"
    if not await tx.sql.fetchval(query, conversation_id, number, to_json(TurnTrace(is_reviewed=True))):
        raise NotFound(NO_SUCH_ANSWER)
