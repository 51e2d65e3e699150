"""Transactions. Each sees one tenant's rows only, and whoever opens it commits it."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar, cast
from uuid import UUID

import asyncpg
from sqlalchemy import event
from sqlalchemy.exc import DisconnectionError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine
from sqlalchemy.sql.dml import UpdateBase
from sqlmodel import SQLModel
from sqlmodel.ext.asyncio.session import AsyncSession
from sqlmodel.sql.expression import Select, SelectOfScalar

from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.errors import Refusal

T = TypeVar("T")

WAIT_FOR_CONNECTION_SECONDS = 30
CHANNEL = "deskbell"
DATABASE_LOST = (OSError, asyncpg.PostgresConnectionError, asyncpg.OperatorInterventionError)


def _see_only(tenant_id: UUID | None) -> str:
    return f"SET LOCAL deskbell.tenant = '{tenant_id.hex if tenant_id else ''}'"


class Transaction:
    """SQLModel for ordinary work, and `sql`, the same connection bare, for the paths that turns take."""

    def __init__(self, connection: AsyncConnection, sql: asyncpg.Connection, tenant_id: UUID | None) -> None:
        self._connection = connection
        self._tenant_id = tenant_id
        self.sql = sql
        self.announced: set[UUID] = set()
        self.counted: list[tuple[str, str]] = []
        self.taken_back: list[tuple[datetime, str, str]] = []

    @property
    def tenant_id(self) -> UUID:
        assert self._tenant_id, "this transaction belongs to no tenant"
        return self._tenant_id

    async def enter(self, tenant_id: UUID) -> None:
        """For a transaction that began with no tenant, and has just made one."""
        assert not self._tenant_id
        self._tenant_id = tenant_id
        await self.sql.execute(_see_only(tenant_id))

    @cached_property
    def _session(self) -> AsyncSession:
        return AsyncSession(self._connection, expire_on_commit=False)

    async def save(self, *rows: SQLModel) -> None:
        self._session.add_all(rows)
        await self._session.flush()

    async def all(self, query: Select[T] | SelectOfScalar[T]) -> Sequence[T]:
        return cast(Sequence[T], (await self._session.exec(cast(Any, query))).all())

    async def first(self, query: Select[T] | SelectOfScalar[T]) -> T | None:
        return next(iter(await self.all(query.limit(1))), None)

    async def execute(self, change: UpdateBase) -> int:
        """Returns the number of rows changed."""
        return (await self._connection.execute(change)).rowcount

    @asynccontextmanager
    async def all_or_nothing(self) -> AsyncIterator[None]:
        """A refusal undoes what was done inside, and leaves the transaction fit to go on."""
        counted = len(self.counted)
        await self.sql.execute("SAVEPOINT attempt")
        try:
            yield
        except Refusal:
            await self.sql.execute("ROLLBACK TO attempt; RELEASE attempt")
            del self.counted[counted:]
            raise
        await self.sql.execute("RELEASE attempt")

    def announce(self, *subjects: UUID) -> None:
        """Wakes whoever watches these ids, in any process, once this commits."""
        self.announced.update(subjects)

    def count(self, counter: str, label: str = "") -> None:
        """Adds one to a counter in infra/metrics.py and to the business's reports, once this commits."""
        self.counted.append((counter, label))

    def take_back(self, counter: str, label: str, counted_at: datetime) -> None:
        """From the reports alone, since Prometheus's counters only rise."""
        self.taken_back.append((counted_at, counter, label))


def create_engine(url: str, connections: int = 1) -> AsyncEngine:
    # Autocommit, because `transaction` begins and ends its own: that saves round trips, and covers `sql` too.
    engine = create_async_engine(
        "postgresql+asyncpg://",
        async_creator=lambda: asyncpg.connect(url, server_settings={"jit": "off"}),
        isolation_level="AUTOCOMMIT",
        pool_size=connections,
        max_overflow=0,
        pool_reset_on_return=None,
        json_serializer=to_json,
        hide_parameters=True,
    )

    @event.listens_for(engine.sync_engine, "checkout")
    def replace_if_unfit(connection: Any, *_: object) -> None:
        if connection.driver_connection.is_closed() or connection.driver_connection.is_in_transaction():
            raise DisconnectionError

    return engine


async def _check_out(engine: AsyncEngine) -> tuple[AsyncConnection, asyncpg.Connection]:
    connection = await engine.connect()
    return connection, cast(asyncpg.Connection, (await connection.get_raw_connection()).driver_connection)


class Database:
    def __init__(self, url: str, connections: int) -> None:
        self.url = url
        self.counts: Counter[tuple[str, str]] = Counter()
        """Committed in this process, and not yet added to the installation's."""
        self.tallies = defaultdict[UUID, Counter[tuple[datetime, str, str]]](Counter)
        """The same by business and minute, and not yet added to its daily counts."""
        self._engine = create_engine(url, connections)
        self._room = asyncio.Semaphore(connections)
        self._idle: list[tuple[AsyncConnection, asyncpg.Connection]] = []

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[tuple[AsyncConnection, asyncpg.Connection]]:
        """A connection that was only used bare stays checked out: the pool costs more than a short query."""
        async with asyncio.timeout(WAIT_FOR_CONNECTION_SECONDS if self._room.locked() else None):
            await self._room.acquire()
        try:
            while self._idle and self._idle[-1][1].is_closed():
                await self._idle.pop()[0].close()
            connection, sql = self._idle.pop() if self._idle else await _check_out(self._engine)
            try:
                yield connection, sql
            finally:
                if connection.in_transaction() or sql.is_closed() or sql.is_in_transaction():
                    await asyncio.shield(connection.close())
                else:
                    self._idle.append((connection, sql))
        finally:
            self._room.release()

    @asynccontextmanager
    async def transaction(self, tenant_id: UUID | None) -> AsyncIterator[Transaction]:
        """With no tenant, only global tables have rows. Never hold one across a network call or a model."""
        async with self._connect() as (connection, sql):
            tx = Transaction(connection, sql, tenant_id)
            try:
                await sql.execute(f"BEGIN; {_see_only(tenant_id)}")
                yield tx
                news = f"NOTIFY {CHANNEL}, '{' '.join(each.hex for each in tx.announced)}';"
                if await sql.execute(f"{news if tx.announced else ''} COMMIT") != "COMMIT":
                    raise RuntimeError("a statement failed and its error was swallowed: nothing was saved")
                if tx.counted:
                    self._count(tx)
            except BaseException:
                await _roll_back(sql)
                raise

    def _count(self, tx: Transaction) -> None:
        minute, tally = clock.now().replace(second=0, microsecond=0), self.tallies[tx.tenant_id]
        self.counts.update(tx.counted)
        tally.update((minute, *each) for each in tx.counted)
        tally.subtract(tx.taken_back)

    async def lookup(self, query: str, *arguments: object) -> asyncpg.Record | None:
        """One row of a global table, in one round trip."""
        async with self._connect() as (_, sql):
            return await sql.fetchrow(query, *arguments)

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop()[0].close()
        await self._engine.dispose()


async def _roll_back(sql: asyncpg.Connection) -> None:
    rolled_back = False
    try:
        rolled_back = not sql.is_closed() and bool(await sql.execute("ROLLBACK"))
    finally:
        if not rolled_back:
            sql.terminate()
