"""Downloads and loads the local models, and retries in the background while that fails."""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import cache, wraps
from typing import TypeVar, TypeVarTuple

import structlog

from deskbell.infra.errors import BadInput, Unavailable

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

HUB_TIMEOUT_SECONDS = 5
RETRY_SECONDS = 15

_retry_threads: set[threading.Thread] = set()

log = structlog.get_logger()


class ModelMissing(Unavailable):
    pass


def _raise_if_retrying() -> None:
    """Fails fast during retries, or every request would wait for the hub and load a copy of its own."""
    if _retry_threads and threading.current_thread() not in _retry_threads:
        raise ModelMissing(
            "That needs a model which this server is still trying to download. Try again later."
        )


def get_model_file(model: str, name: str) -> str:
    """The path of one of a model's files, which is downloaded if need be."""
    import huggingface_hub as hub

    try:
        # Asking the hub about a file that we already have would make every start need the network.
        if isinstance(cached := hub.try_to_load_from_cache(model, name), str):
            return cached
    except ValueError as error:
        raise BadInput(f"{model} is not the name of a model on Hugging Face.") from error
    _raise_if_retrying()
    try:
        # The download itself would try for minutes before it gave up on a hub that is out of reach.
        hub.get_hf_file_metadata(hub.hf_hub_url(model, name), timeout=HUB_TIMEOUT_SECONDS)
        return hub.hf_hub_download(model, name)
    except Exception as error:  # The hub's client, its two transports and the disk share no kind of error.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise ModelMissing(f"{model} is not cached, and cannot be downloaded: {cause}.") from error


def cached_model(load: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    @cache
    @wraps(load)
    def cached(*arguments: *Arguments) -> T:
        _raise_if_retrying()
        return load(*arguments)

    return cached  # type: ignore[return-value]


def _try_loaders(loaders: Sequence[Callable[[], object]]) -> list[str]:
    causes = []
    for load in loaders:
        try:
            load()
        except Unavailable as error:
            causes.append(str(error))
    return causes


@asynccontextmanager
async def preload_models(*loaders: Callable[[], object]) -> AsyncIterator[None]:
    """Loads the models. A missing one is retried in the background, and raises `ModelMissing` meanwhile."""
    stop = threading.Event()

    def keep_trying() -> None:
        try:
            while not stop.wait(RETRY_SECONDS):
                if not _try_loaders(loaders):
                    log.warning("models loaded: typed messages are read again")
                    return
        finally:
            _retry_threads.discard(thread)

    # A daemon, so that stopping does not wait for a download.
    thread = threading.Thread(target=keep_trying, name="models", daemon=True)
    if causes := await asyncio.to_thread(_try_loaders, loaders):
        log.error(
            f"models missing: visitors can book by tapping, and they are tried every {RETRY_SECONDS} s",
            cause=" ".join(dict.fromkeys(causes)),
        )
        _retry_threads.add(thread)
        thread.start()
    try:
        yield
    finally:
        stop.set()
        _retry_threads.discard(thread)
