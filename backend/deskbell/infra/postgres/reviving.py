"""Starts the embedded database again when it has been killed. Connections then mend themselves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from deskbell.infra.errors import Unavailable
from deskbell.infra.postgres.cluster import Cluster

WATCH_SECONDS = 0.5
RETRY_SECONDS = 10


@contextmanager
def reviving(cluster: Cluster, start: Callable[[], None]) -> Iterator[None]:
    import structlog  # slow to import, and short commands revive nothing

    log, leaving = structlog.get_logger(), Event()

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
