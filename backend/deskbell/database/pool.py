"""A process's connection pool, which opens and commits transactions."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime
from typing import Any, cast
from uuid import UUID

import asyncpg
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError, DisconnectionError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from deskbell.database.introspection import ROLE_BYPASSES_RLS, check_disk
from deskbell.database.notifier import Notifier
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.errors import Unavailable

_Connection = tuple[AsyncConnection, asyncpg.Connection]

CHECKOUT_TIMEOUT_SECONDS = 30
CONNECTION_ERRORS = (OSError, asyncpg.PostgresConnectionError, asyncpg.OperatorInterventionError)
_DRIVER_ERRORS = (DBAPIError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

# A kept plan outlives the size of its table, and reading one whole means reading every other tenant's rows.
PLANNER_SETTINGS = {"jit": "off", "enable_seqscan": "off"}
_DIRECT_CONNECT_ARGS = {"server_settings": PLANNER_SETTINGS}
# A pooler lends another session to each transaction: it has no prepared statements, and takes no settings.
_POOLED_CONNECT_ARGS = {
    "statement_cache_size": 0,
    "prepared_statement_cache_size": 0,
    "prepared_statement_name_func": lambda: "",
}
_POOLED_BEGIN = "BEGIN" + "".join(f"; SET LOCAL {name} = {value}" for name, value in PLANNER_SETTINGS.items())

CommitHook = Callable[[Transaction], Awaitable[None]]
_COMMIT_HOOKS = ContextVar[tuple[CommitHook, ...]]("commit_hooks", default=())


@contextmanager
def before_commit(hook: CommitHook) -> Iterator[None]:
    """Runs `hook` at the end of each transaction that this task begins meanwhile, outer hooks first."""
    outer = _COMMIT_HOOKS.set((*_COMMIT_HOOKS.get(), hook))
    try:
        yield
    finally:
        _COMMIT_HOOKS.reset(outer)


def create_engine(url: str, connections: int = 1, *, pooled: bool = False) -> AsyncEngine:
    # Autocommit, because `transaction` begins and ends its own: that saves round trips, and covers `sql` too.
    engine = create_async_engine(
        "postgresql+asyncpg://",
        connect_args={"dsn": url, **(_POOLED_CONNECT_ARGS if pooled else _DIRECT_CONNECT_ARGS)},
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


async def _check_out(engine: AsyncEngine) -> _Connection:
    try:
        connection = await engine.connect()
    except _DRIVER_ERRORS as error:
        raise ConnectionError(f"cannot connect to the database: {getattr(error, 'orig', error)}") from error
    return connection, cast(asyncpg.Connection, (await connection.get_raw_connection()).driver_connection)


def _raise_if_lost(sql: asyncpg.Connection, error: BaseException) -> None:
    """Raises ConnectionError in place of the two libraries' many errors for a lost connection."""
    if sql.is_closed() and isinstance(error, _DRIVER_ERRORS):
        raise ConnectionError("lost the connection to the database") from error


class Database:
    def __init__(self, url: str, connections: int, *, pooled: bool = False) -> None:
        self.url = url
        self.counts: Counter[tuple[str, str]] = Counter()
        """Counters committed in this process, and not yet added to the installation's."""
        self.tallies = defaultdict[UUID, Counter[tuple[datetime, str, str]]](Counter)
        """The same by business and minute, and not yet added to its daily counts."""
        self._engine = create_engine(url, connections, pooled=pooled)
        self._begin = _POOLED_BEGIN if pooled else "BEGIN"
        self._semaphore = asyncio.Semaphore(connections)
        self._idle: list[_Connection] = []
        self._notifier = Notifier(self.fetch_global_row)

    async def _acquire(self) -> _Connection:
        """Prefers an idle connection that only ran raw SQL, which stayed checked out of SQLAlchemy's pool.

        Going through that pool every time makes a tap take about 30% more processor time.
        """
        if self._semaphore.locked():
            async with asyncio.timeout(CHECKOUT_TIMEOUT_SECONDS):
                await self._semaphore.acquire()
        else:
            await self._semaphore.acquire()
        try:
            while self._idle and self._idle[-1][1].is_closed():
                await self._idle.pop()[0].close()
            return self._idle.pop() if self._idle else await _check_out(self._engine)
        except BaseException:
            self._semaphore.release()
            raise

    async def _release(self, connection: AsyncConnection, sql: asyncpg.Connection) -> None:
        try:
            if sql.is_closed():
                await asyncio.shield(_discard(connection))
            elif connection.in_transaction() or sql.is_in_transaction():
                await asyncio.shield(connection.close())
            else:
                self._idle.append((connection, sql))
        finally:
            self._semaphore.release()

    @asynccontextmanager
    async def transaction(self, tenant_id: UUID | None, *, lazy: bool = False) -> AsyncIterator[Transaction]:
        """With no tenant, only global tables have rows. Never hold one across a network call or a model.

        A lazy one sends BEGIN only before the first statement that is not a `fetch_autocommit`, if any.
        Always sending BEGIN and COMMIT makes a tap take about 30% more processor time.
        """
        connection, sql = await self._acquire()
        tx = Transaction(connection, sql, tenant_id, self._begin)
        try:
            if not lazy:
                await tx.begin()
            yield tx
            for hook in _COMMIT_HOOKS.get() if tx.has_begun else ():
                await hook(tx)
            if tx.has_begun and await sql.execute("COMMIT") != "COMMIT":
                raise RuntimeError("a statement failed and its error was swallowed: nothing was saved")
        except BaseException as error:
            if tx.has_begun:
                await _roll_back(sql)
            _raise_if_lost(sql, error)
            raise
        finally:
            await self._release(connection, sql)
        if tx.counted:
            self._record_counts(tx)
        self._notifier.notify(tx.notified_ids)

    def _record_counts(self, tx: Transaction) -> None:
        minute = clock.now().replace(second=0, microsecond=0)
        tally = self.tallies[tx.tenant_id]
        self.counts.update(tx.counted)
        tally.update((minute, *each) for each in tx.counted)
        tally.subtract(tx.uncounted)

    async def fetch_global_row(self, query: str, *arguments: object) -> asyncpg.Record | None:
        """One row of a global table, in one round trip."""
        connection, sql = await self._acquire()
        try:
            return await sql.fetchrow(query, *arguments)
        except Exception as error:
            _raise_if_lost(sql, error)
            raise
        finally:
            await self._release(connection, sql)

    async def list_tenant_ids(self) -> list[UUID]:
        """For cron jobs, which visit each tenant in a transaction of its own."""
        async with self.transaction(None) as tx:
            return [row["id"] for row in await tx.sql.fetch("SELECT id FROM tenants")]

    async def check_connection(self) -> None:
        """Raises Unavailable if the database is out of reach, or the role would see every tenant's rows."""
        try:
            role = await self.fetch_global_row(ROLE_BYPASSES_RLS)
        except CONNECTION_ERRORS as error:
            is_pooler = "startup parameter" in str(error)
            hint = ". Behind a pooler, set DESKBELL_DIRECT_DATABASE_URL." if is_pooler else ""
            raise Unavailable(f"cannot use the database: {error}{hint}") from error
        if role and role[0]:
            raise Unavailable(
                "DESKBELL_DATABASE_URL names a role that bypasses row-level security, which keeps businesses "
                "apart. Give it a plain role, and put this one in DESKBELL_OWNER_DATABASE_URL."
            )

    async def close(self) -> None:
        await self._notifier.flush()
        while self._idle:
            await self._idle.pop()[0].close()
        await self._engine.dispose()


async def _discard(connection: AsyncConnection) -> None:
    """Drops a dead connection from the pool. Closing alone would first try to roll back."""
    await connection.invalidate()
    await connection.close()


async def _roll_back(sql: asyncpg.Connection) -> None:
    rolled_back = False
    try:
        with suppress(OSError, *_DRIVER_ERRORS):
            rolled_back = not sql.is_closed() and bool(await sql.execute("ROLLBACK"))
    finally:
        if not rolled_back:
            sql.terminate()


async def check_writable(database: Database) -> None:
    async with database.transaction(None) as tx:
        await check_disk(tx.sql)
