"""The database: the operator's own, or else a PostgreSQL that runs for as long as any process uses it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path

import msgspec

from deskbell.infra.conda import fetch_programs
from deskbell.infra.errors import Unavailable
from deskbell.infra.folders import is_locked, locked, make_reachable
from deskbell.infra.paths import cache_dir, data_dir
from deskbell.infra.postgres.cluster import Cluster
from deskbell.infra.postgres.creation import APP_ROLE, OWNER_ROLE
from deskbell.infra.postgres.reviving import reviving
from deskbell.infra.settings import Settings

# A data folder can be read only by the major version that made it.
MAJOR_VERSION = 18
PACKAGES = [f"postgresql {MAJOR_VERSION}.*", "pgvector"]


class DatabaseUrls(msgspec.Struct, frozen=True):
    app: str
    owner: str


def has_database(settings: Settings) -> bool:
    return bool(settings.database_url) or (data_dir(settings) / "postgres").exists()


def programs_prefix(settings: Settings) -> Path:
    return cache_dir(settings) / f"postgresql-{MAJOR_VERSION}"


@contextmanager
def open_database(settings: Settings, *, revive: bool = False) -> Iterator[DatabaseUrls]:
    """`revive` is for a command that keeps running: it starts the embedded database again if that dies."""
    if settings.database_url:
        yield DatabaseUrls(settings.database_url, settings.owner_database_url or settings.database_url)
        return
    with ExitStack() as stack:
        try:
            cluster = stack.enter_context(_lease(data_dir(settings), programs_prefix(settings), revive))
        except OSError as error:
            raise Unavailable(
                f"Could not start the database: {error}. Check DESKBELL_DATA_DIR and DESKBELL_CACHE_DIR."
            ) from error
        yield DatabaseUrls(cluster.url(APP_ROLE), cluster.url(OWNER_ROLE))


@contextmanager
def _lease(data: Path, prefix: Path, revive: bool) -> Iterator[Cluster]:
    """Every user holds a shared lock. They come and go one at a time, and the last out stops the server."""
    make_reachable(data)
    cluster, door, leases = Cluster(data / "postgres"), data / "postgres.lock", data / "postgres.lease"

    def start() -> None:
        with locked(door):
            if not cluster.is_running():
                cluster.start(fetch_programs(prefix, PACKAGES))

    with locked(leases, shared=True) as lease:
        try:
            start()
            with reviving(cluster, start) if revive else nullcontext():
                yield cluster
        finally:
            with locked(door):
                lease.close()
                if not is_locked(leases):
                    cluster.stop()
