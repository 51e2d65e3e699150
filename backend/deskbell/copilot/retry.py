"""Retries LLM calls that fail for a transient reason, and words the failures that remain."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from deskbell.infra.errors import RateLimited
from deskbell.llm.schemas import LLMUnavailable

T = TypeVar("T")

RETRY_DELAYS = (0.5, 2.0)
"""Seconds. Few, because someone is waiting."""


def is_transient(error: Exception) -> bool:
    return isinstance(error, RateLimited) or (isinstance(error, LLMUnavailable) and error.transient)


async def retry_llm_call(attempt: Callable[[], Awaitable[T]]) -> T:
    for pause in RETRY_DELAYS:
        try:
            return await attempt()
        except LLMUnavailable as error:
            if not error.transient:
                raise
        await asyncio.sleep(pause)
    return await attempt()


def describe_llm_error(error: LLMUnavailable) -> str:
    if error.transient:
        return "The language model is busy or can’t be reached. Try again in a minute."
    if error.__cause__:
        return "The language model refused the request. Whoever runs this Deskbell can see why in its log."
    return f"The language model couldn’t help: {error}."
