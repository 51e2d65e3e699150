"""Finds records by word prefix.

Under row-level security PostgreSQL uses no index for LIKE, trigrams or text search, as none is leakproof.
Comparing text is, so triggers keep one row for each word of a record, and a prefix is a range in a B-tree.
"""

import re
from typing import Literal
from uuid import UUID

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import TooLarge
from deskbell.infra.text import one_line

SearchableTable = Literal["contacts", "conversations", "bookings", "tickets", "audit_entries"]

MAX_SEARCH_LENGTH = 200
MAX_SEARCH_RESULTS = 100
_COMMON_WORD_USES = 300

_TICKET_NUMBER = re.compile(r"^[Tt]-([0-9]+)$")
_PHONE_NUMBER = re.compile(r"[+(]*(?:[0-9][ ()./-]*){6,}")


def _starts_with_sql(column: str, prefix: str) -> str:
    return f"{column} >= {prefix} AND {column} < {prefix} || chr(1114111)"


def _prefix_match_sql(prefix: str) -> str:
    return f"search_words WHERE kind = $1 AND {_starts_with_sql('word', prefix)}"


_TERMS_BY_RARITY = f"""
    SELECT term, (SELECT count(*) FROM (
        SELECT FROM {_prefix_match_sql("term")} ORDER BY word LIMIT $3
    ) sample) AS uses
    FROM (
        SELECT DISTINCT term COLLATE "C" FROM words_of($2) term
        WHERE $1 <> 'conversations' OR term IN (SELECT telling_words_of($2))
           OR NOT EXISTS (SELECT telling_words_of($2))
    ) terms ORDER BY uses, length(term) DESC
"""
# Walks the rarest word's records in the index's order, and so stops as soon as it has enough.
_SCAN_RAREST_TERM = f"""
    SELECT record_id FROM (
        SELECT word, record_id FROM {_prefix_match_sql("$2")} ORDER BY word, record_id DESC LIMIT $5
    ) found
    WHERE NOT EXISTS (
        SELECT FROM unnest($3::text[]) term WHERE (
            SELECT true FROM search_words
            WHERE record_id = found.record_id AND {_starts_with_sql("word", "term")} LIMIT 1
        ) IS NULL
    ) AND (
        SELECT true FROM search_words WHERE record_id = found.record_id AND word >= $2 AND word < found.word
        LIMIT 1
    ) IS NULL
    ORDER BY word, record_id DESC LIMIT $4
"""


def clean_search(search: str) -> str:
    if len(search := one_line(search)) > MAX_SEARCH_LENGTH:
        raise TooLarge(f"A search can be at most {MAX_SEARCH_LENGTH} characters long.")
    return search


async def search_ids(
    tx: Transaction, kind: SearchableTable, search: str, limit: int = MAX_SEARCH_RESULTS
) -> list[UUID]:
    """Records in which each word searched for starts a word. Whole words come first, then newer records."""
    search = _TICKET_NUMBER.sub(r"t\1", clean_search(search))
    if _PHONE_NUMBER.fullmatch(search):
        digits = re.sub(r"\D", "", search).lstrip("0")
        if found := await _search(tx, kind, digits, limit):
            return found
    return await _search(tx, kind, search, limit)


async def _search(tx: Transaction, kind: SearchableTable, search: str, limit: int) -> list[UUID]:
    rows = await tx.sql.fetch(_TERMS_BY_RARITY, kind, search, _COMMON_WORD_USES)
    uses = {row["term"]: row["uses"] for row in rows}
    if not uses or not all(uses.values()):
        return []
    rarest, *others = uses
    found = await tx.sql.fetch(_SCAN_RAREST_TERM, kind, rarest, others, limit, _COMMON_WORD_USES)
    if len(found) < limit and uses[rarest] == _COMMON_WORD_USES:
        # Common words that seldom meet. Reading each one's records is quicker than walking on.
        each = (f"SELECT record_id FROM {_prefix_match_sql(f'${n}')}" for n, _ in enumerate(uses, 3))
        query = f"SELECT DISTINCT record_id FROM ({' INTERSECT '.join(each)}) met ORDER BY 1 DESC LIMIT $2"
        found = await tx.sql.fetch(query, kind, limit, *uses)
    return [id_ for (id_,) in found]
