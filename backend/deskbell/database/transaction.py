"""A transaction that row-level security limits to one tenant's rows. `Database.transaction` opens it."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar, cast
from uuid import UUID

import asyncpg
from sqlalchemy.ext.asyncio import AsyncConnection
from sqlalchemy.sql.dml import UpdateBase
from sqlmodel import SQLModel
from sqlmodel.ext.asyncio.session import AsyncSession
from sqlmodel.sql.expression import Select, SelectOfScalar

from deskbell.infra.errors import AppError

T = TypeVar("T")

SET_TENANT = "(SELECT set_config('deskbell.tenant', $1::uuid::text, true)) IS NOT NULL"
"""Goes in the outermost WHERE of a query for `fetch_autocommit`, where it runs before any row is read."""


def _set_tenant_sql(tenant_id: UUID | None) -> str:
    return f"SET LOCAL deskbell.tenant = '{tenant_id.hex if tenant_id else ''}'"


class _LazyConnection:
    """Stands in for the connection of a transaction that has not begun."""

    def __init__(self, tx: "Transaction") -> None:
        self._tx = tx

    def __getattr__(self, method: str) -> Callable[..., Awaitable[Any]]:
        async def begin_and_call(*arguments: object, **options: object) -> Any:
            await self._tx.begin()
            return await getattr(self._tx.sql, method)(*arguments, **options)

        return begin_and_call


class Transaction:
    """Runs SQLModel queries, and raw SQL through `sql`, on one connection."""

    def __init__(
        self, connection: AsyncConnection, sql: asyncpg.Connection, tenant_id: UUID | None, begin: str
    ) -> None:
        self._connection = connection
        self._sql = sql
        self._tenant_id = tenant_id
        self._begin = begin
        self.has_begun = False
        self.notified_ids: set[UUID] = set()
        self.counted: list[tuple[str, str]] = []
        self.uncounted: list[tuple[datetime, str, str]] = []

    @property
    def tenant_id(self) -> UUID:
        assert self._tenant_id, "this transaction belongs to no tenant"
        return self._tenant_id

    @property
    def sql(self) -> asyncpg.Connection:
        return self._sql if self.has_begun else cast(asyncpg.Connection, _LazyConnection(self))

    async def begin(self) -> None:
        if not self.has_begun:
            self.has_begun = True
            await self._sql.execute(f"{self._begin}; {_set_tenant_sql(self._tenant_id)}")

    async def fetch_autocommit(self, query: str, *arguments: object) -> list[asyncpg.Record]:
        """Runs a query without beginning a lazy transaction. It must have SET_TENANT, whose $1 is given here.

        It may thus commit by itself: if it writes, it must be the last statement, or stand without the rest.
        """
        return await self._sql.fetch(query, self._tenant_id, *arguments)

    async def has_written(self) -> bool:
        return bool(await self.sql.fetchval("SELECT pg_current_xact_id_if_assigned() IS NOT NULL"))

    def belongs_to(self, tenant_id: UUID) -> bool:
        return self._tenant_id == tenant_id

    async def set_tenant(self, tenant_id: UUID) -> None:
        """Enters a tenant, in a transaction that began with none and has just created one."""
        assert not self._tenant_id
        self._tenant_id = tenant_id
        await self.sql.execute(_set_tenant_sql(tenant_id))

    @cached_property
    def _session(self) -> AsyncSession:
        return AsyncSession(self._connection, expire_on_commit=False)

    async def save(self, *rows: SQLModel) -> None:
        await self.begin()
        self._session.add_all(rows)
        await self._session.flush()

    async def all(self, query: Select[T] | SelectOfScalar[T]) -> Sequence[T]:
        await self.begin()
        return cast(Sequence[T], (await self._session.exec(cast(Any, query))).all())

    async def first(self, query: Select[T] | SelectOfScalar[T]) -> T | None:
        return next(iter(await self.all(query.limit(1))), None)

    async def execute(self, change: UpdateBase) -> int:
        """Returns the number of rows changed."""
        await self.begin()
        return (await self._connection.execute(change)).rowcount

    @asynccontextmanager
    async def savepoint(self) -> AsyncIterator[None]:
        """An AppError rolls back what was done inside, and leaves the transaction usable."""
        counted = len(self.counted)
        await self.sql.execute("SAVEPOINT attempt")
        try:
            yield
        except AppError:
            await self.sql.execute("ROLLBACK TO attempt; RELEASE attempt")
            del self.counted[counted:]
            raise
        await self.sql.execute("RELEASE attempt")

    def notify(self, *subjects: UUID) -> None:
        """Wakes whoever watches these ids, in any process, once this commits."""
        self.notified_ids.update(subjects)

    def count(self, counter: str, label: str = "") -> None:
        """Adds one to a counter in metrics.py and to the business's reports, once this commits."""
        self.counted.append((counter, label))

    def uncount(self, counter: str, label: str, counted_at: datetime) -> None:
        """Takes one off the business's reports only, since Prometheus's counters never fall."""
        self.uncounted.append((counted_at, counter, label))
