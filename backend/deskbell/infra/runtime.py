"""What a process holds for its whole life, and hands to requests, jobs and commands."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from deskbell.infra.backups.catalog import SEES_EVERY_ROW
from deskbell.infra.database import DATABASE_LOST, Database
from deskbell.infra.errors import Unavailable
from deskbell.infra.floods import FloodGate
from deskbell.infra.live import Live
from deskbell.infra.settings import LOCAL_MODEL, Settings

if TYPE_CHECKING:
    from deskbell.infra.embeddings import Embedder, Embeds


@dataclass(frozen=True)
class Runtime:
    settings: Settings
    database: Database
    live: Live
    gate: FloodGate = field(default_factory=FloodGate)

    @property
    def embedder(self) -> "Embedder":
        # Imported here, so that commands which embed nothing do not wait for the model's libraries.
        from deskbell.infra.embeddings import load_embedder

        return load_embedder(LOCAL_MODEL)

    @property
    def knowledge_embedder(self) -> "Embeds":
        from deskbell.infra.embeddings import knowledge_embedder

        return knowledge_embedder(self.settings)


@asynccontextmanager
async def open_runtime(settings: Settings, database_url: str) -> AsyncIterator[Runtime]:
    database = Database(
        database_url, settings.database_connections, pooled=bool(settings.direct_database_url)
    )
    try:
        try:
            role = await database.lookup(SEES_EVERY_ROW)
        except DATABASE_LOST as error:
            hint = ". Behind a pooler, set DESKBELL_DIRECT_DATABASE_URL." * (
                "startup parameter" in str(error)
            )
            raise Unavailable(f"cannot use the database: {error}{hint}") from error
        if role and role[0]:
            raise Unavailable(
                "DESKBELL_DATABASE_URL names a role that bypasses row-level security, which keeps businesses "
                "apart. Give it a plain role, and put this one in DESKBELL_OWNER_DATABASE_URL."
            )
        yield Runtime(settings, database, Live(settings.direct_database_url or database_url))
    finally:
        await database.close()
