"""Keyset pagination. A cursor names the last row seen, so a page costs the same at any depth."""

import base64
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, Generic, TypeVar
from uuid import UUID

import msgspec
from sqlalchemy import tuple_
from sqlmodel.sql.expression import SelectOfScalar

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput

T = TypeVar("T")
CursorPosition = tuple[datetime, UUID]

DEFAULT_PAGE_SIZE = 50
MAX_PAGE_SIZE = 1000


class Page(msgspec.Struct, Generic[T]):
    items: list[T]
    next: str | None


def decode_cursor(cursor: str) -> CursorPosition:
    try:
        moment, id_ = msgspec.json.decode(base64.urlsafe_b64decode(cursor), type=CursorPosition)
        return moment.astimezone(UTC), id_
    except (ValueError, OverflowError):
        raise BadInput("That cursor did not come from this list.") from None


def build_page(rows: Sequence[T], size: int, position: Callable[[T], CursorPosition]) -> Page[T]:
    """Makes a page of rows that were fetched with a limit of `size + 1`, which tells whether more follow."""
    items = list(rows[:size])
    if len(rows) <= size:
        return Page(items, None)
    return Page(items, base64.urlsafe_b64encode(msgspec.json.encode(position(items[-1]))).decode())


async def paginate(
    tx: Transaction,
    query: SelectOfScalar[Any],
    kind: type[T],
    cursor: str | None,
    size: int,
    by: str = "created_at",
) -> Page[T]:
    """A page of one table's rows, each as a `kind`: a struct with some of its columns."""
    moment, id_ = query.selected_columns[by], query.selected_columns["id"]
    if cursor:
        query = query.where(tuple_(moment, id_) < decode_cursor(cursor))
    rows = await tx.all(query.order_by(moment.desc(), id_.desc()).limit(size + 1))
    page = build_page(rows, size, attrgetter(by, "id"))
    return Page([msgspec.convert(row, kind, from_attributes=True) for row in page.items], page.next)
