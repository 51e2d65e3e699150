"""Opens the operator's database, or else the embedded one, which runs while any process uses it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from threading import Event, Thread

import msgspec

from deskbell.database.embedded import APP_ROLE, OWNER_ROLE, Cluster
from deskbell.infra.conda import fetch_programs
from deskbell.infra.errors import Unavailable
from deskbell.infra.filesystem import file_lock, is_locked, make_traversable_dirs
from deskbell.infra.paths import cache_dir, data_dir
from deskbell.infra.settings import Settings

# A data folder can be read only by the major version that made it.
MAJOR_VERSION = 18
CONDA_PACKAGES = [f"postgresql {MAJOR_VERSION}.*", "pgvector"]

WATCH_SECONDS = 0.5
RETRY_SECONDS = 10


class DatabaseUrls(msgspec.Struct, frozen=True):
    app: str
    owner: str


def has_database(settings: Settings) -> bool:
    return bool(settings.database_url) or (data_dir(settings) / "postgres").exists()


def programs_prefix(settings: Settings) -> Path:
    return cache_dir(settings) / f"postgresql-{MAJOR_VERSION}"


@contextmanager
def open_database(settings: Settings, *, auto_restart: bool = False) -> Iterator[DatabaseUrls]:
    """Yields the database's URLs. With `auto_restart`, an embedded database that dies is started again."""
    if settings.database_url:
        yield DatabaseUrls(settings.database_url, settings.owner_database_url or settings.database_url)
        return
    with ExitStack() as stack:
        try:
            cluster = stack.enter_context(_lease_cluster(settings, auto_restart))
        except OSError as error:
            raise Unavailable(
                f"Could not start the database: {error}. Check DESKBELL_DATA_DIR and DESKBELL_CACHE_DIR."
            ) from error
        yield DatabaseUrls(cluster.url(APP_ROLE), cluster.url(OWNER_ROLE))


@contextmanager
def _lease_cluster(settings: Settings, auto_restart: bool) -> Iterator[Cluster]:
    """Holds a shared lock on the running server. The last process to let go of it stops the server."""
    data = data_dir(settings)
    make_traversable_dirs(data)
    cluster = Cluster(data / "postgres")
    start_stop_lock = data / "postgres.lock"
    leases = data / "postgres.lease"

    def start() -> None:
        with file_lock(start_stop_lock):
            if not cluster.is_running():
                cluster.start(fetch_programs(programs_prefix(settings), CONDA_PACKAGES))

    with file_lock(leases, shared=True) as lease:
        try:
            start()
            with _auto_restart(cluster, start) if auto_restart else nullcontext():
                yield cluster
        finally:
            with file_lock(start_stop_lock):
                lease.close()
                if not is_locked(leases):
                    cluster.stop()


@contextmanager
def _auto_restart(cluster: Cluster, start: Callable[[], None]) -> Iterator[None]:
    import structlog  # slow to import, and short commands restart nothing

    log = structlog.get_logger()
    leaving = Event()

    def watch() -> None:
        while not leaving.wait(WATCH_SECONDS):
            try:
                if cluster.has_died():
                    log.warning("the embedded database has stopped, and is being started again")
                    start()
            except (Unavailable, OSError) as error:
                log.error("the embedded database did not start", cause=str(error))
                leaving.wait(RETRY_SECONDS)

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        watcher.join()
