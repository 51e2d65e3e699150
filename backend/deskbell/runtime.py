"""What a process holds for its whole life, and hands to requests, jobs and commands."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from deskbell.database.notifier import LiveListener
from deskbell.database.pool import Database
from deskbell.infra.settings import LOCAL_EMBEDDING_MODEL, Settings
from deskbell.rate_limits import RateLimiter

if TYPE_CHECKING:
    from deskbell.embeddings.local import LocalEmbedder
    from deskbell.embeddings.schemas import Embedder


@dataclass(frozen=True)
class Runtime:
    settings: Settings
    database: Database
    live: LiveListener
    rate_limiter: RateLimiter = field(default_factory=RateLimiter)

    @property
    def embedder(self) -> "LocalEmbedder":
        # Imported here, so that commands which embed nothing do not wait for the model's libraries.
        from deskbell.embeddings.local import load_local_embedder

        return load_local_embedder(LOCAL_EMBEDDING_MODEL)

    @property
    def knowledge_embedder(self) -> "Embedder":
        from deskbell.embeddings.local import get_knowledge_embedder

        return get_knowledge_embedder(self.settings)


@asynccontextmanager
async def open_runtime(settings: Settings, database_url: str) -> AsyncIterator[Runtime]:
    is_pooled = bool(settings.direct_database_url)
    database = Database(database_url, settings.database_connections, pooled=is_pooled)
    try:
        await database.check_connection()
        yield Runtime(settings, database, LiveListener(settings.direct_database_url or database_url))
    finally:
        await database.close()
