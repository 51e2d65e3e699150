"""Finds records by their words.

Under row-level security PostgreSQL uses no index for LIKE, trigrams or text search, as none is leakproof.
Comparing text is, so triggers keep one row for each word of a record, and a prefix is a range in a B-tree.
"""

import re
from typing import Literal
from uuid import UUID

from deskbell.infra.database import Transaction
from deskbell.infra.errors import TooLarge
from deskbell.infra.text import one_line

Indexed = Literal["contacts", "conversations", "bookings", "tickets", "audit_entries"]

LONGEST_SEARCH = 200
MOST_FOUND = 100

_PHONE = re.compile(r"[+(]*(?:[0-9][ ()./-]*){6,}")


def _starts_with(column: str, prefix: str) -> str:
    return f"{column} >= {prefix} AND {column} < {prefix} || chr(1114111)"


_RAREST_FIRST = f"""
    SELECT term FROM (SELECT DISTINCT term COLLATE "C" FROM words_of($2) term) terms
    ORDER BY (SELECT count(*) FROM (
        SELECT FROM search_words WHERE kind = $1 AND {_starts_with("word", "term")} ORDER BY word LIMIT 500
    ) sample), length(term) DESC
"""
# Walks the rarest word's records in the index's order, and so stops as soon as it has enough.
_FIND = f"""
    SELECT record_id FROM search_words found
    WHERE kind = $1 AND {_starts_with("word", "$2")} AND NOT EXISTS (
        SELECT FROM unnest($3::text[]) term WHERE (
            SELECT true FROM search_words WHERE record_id = found.record_id AND {_starts_with("word", "term")}
            LIMIT 1
        ) IS NULL
    ) AND (
        SELECT true FROM search_words WHERE record_id = found.record_id AND word >= $2 AND word < found.word
        LIMIT 1
    ) IS NULL
    ORDER BY word, record_id DESC LIMIT $4
"""


def tidy_search(search: str) -> str:
    if len(search := one_line(search)) > LONGEST_SEARCH:
        raise TooLarge(f"A search can be at most {LONGEST_SEARCH} characters long.")
    return search


async def find_ids(tx: Transaction, kind: Indexed, search: str, limit: int = MOST_FOUND) -> list[UUID]:
    """Records in which each word searched for starts a word. Whole words come first, then newer records."""
    search = tidy_search(search)
    if _PHONE.fullmatch(search):
        digits = re.sub(r"\D", "", search).lstrip("0")
        if found := await _find(tx, kind, digits, limit):
            return found
    return await _find(tx, kind, search, limit)


async def _find(tx: Transaction, kind: Indexed, search: str, limit: int) -> list[UUID]:
    terms = [term for (term,) in await tx.sql.fetch(_RAREST_FIRST, kind, search)]
    if not terms:
        return []
    return [id_ for (id_,) in await tx.sql.fetch(_FIND, kind, terms[0], terms[1:], limit)]
