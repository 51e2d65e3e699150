"""Failures that pass by themselves are waited out. Nothing is planned again for them."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from deskbell.infra.errors import TooOften
from deskbell.infra.model import ModelUnavailable

T = TypeVar("T")

PAUSES = (0.5, 2.0)
"""Seconds. Few, because someone is waiting."""


def is_passing(error: Exception) -> bool:
    return isinstance(error, TooOften) or (isinstance(error, ModelUnavailable) and error.passing)


async def patiently(attempt: Callable[[], Awaitable[T]]) -> T:
    for pause in PAUSES:
        try:
            return await attempt()
        except ModelUnavailable as error:
            if not error.passing:
                raise
        await asyncio.sleep(pause)
    return await attempt()


def why_no_answer(error: ModelUnavailable) -> str:
    if error.passing:
        return "The language model is busy or can’t be reached. Try again in a minute."
    if error.__cause__:
        return "The language model refused the request. Whoever runs this Deskbell can see why in its log."
    return f"The language model couldn’t help: {error}."
