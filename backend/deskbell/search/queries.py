"""SQL for search. The word index itself is read by `database.text_search`."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlmodel import select

from deskbell.database.transaction import Transaction


async def list_rows_by_id(tx: Transaction, table: Any, ids: list[UUID]) -> Sequence[Any]:
    return await tx.all(select(table).where(table.id.in_(ids))) if ids else ()
