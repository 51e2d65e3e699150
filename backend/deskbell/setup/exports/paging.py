"""Reading a whole table in the order of its key, in little memory."""

from collections.abc import AsyncIterator, Sequence
from typing import Any

from deskbell.infra.database import Transaction

PAGE = 500


async def pages_of(
    tx: Transaction,
    table: str,
    key: Sequence[str],
    values: Sequence[str],
    where: str = "true",
    size: int | None = None,
) -> AsyncIterator[list[tuple[Any, ...]]]:
    """`values` and `where` are SQL about `r`, a row of the table."""
    order, size = ", ".join(f'r."{column}"' for column in key or ["tenant_id"]), size or PAGE
    last: tuple[object, ...] = ()
    while True:
        marks = ", ".join(f"${place + 1}" for place in range(len(last)))
        onward = f"({order}) > ({marks})" if last else "true"
        rows = await tx.sql.fetch(
            f"""SELECT {", ".join(values)}, {order} FROM {table} r WHERE {where} AND {onward}
                ORDER BY {order} LIMIT {size}""",
            *last,
        )
        if rows:
            yield [row[: len(values)] for row in rows]
        if len(rows) < size:
            return
        last = rows[-1][len(values) :]
