"""Web search through the operator's SearXNG server."""

import asyncio
import re
from functools import cache

import httpx
import msgspec

from deskbell.infra.errors import Unavailable
from deskbell.infra.settings import Settings

MAX_RESULTS = 3
TIMEOUT_SECONDS = 8


class WebSearchResult(msgspec.Struct, frozen=True):
    url: str = ""
    title: str = ""
    content: str | None = None


class _SearxngResponse(msgspec.Struct):
    results: list[WebSearchResult]


def can_search_web(settings: Settings) -> bool:
    return bool(settings.searxng_url or (settings.model_web_search == "on" and settings.main_model))


def is_http_url(url: str) -> bool:
    return bool(re.fullmatch(r"https?://[!-~]{1,2000}", url))


@cache
def _client() -> httpx.AsyncClient:
    return httpx.AsyncClient(timeout=TIMEOUT_SECONDS)


async def search_searxng(settings: Settings, query: str) -> list[WebSearchResult]:
    # SearXNG reads "!!" as "redirect to the first result", and "!" and ":" words as commands too.
    words = " ".join(word.lstrip("!:<") for word in query.split())
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            response = await _client().get(
                f"{str(settings.searxng_url).rstrip('/')}/search",
                params={"q": words, "format": "json", "safesearch": 2},
            )
        results = msgspec.json.decode(response.raise_for_status().content, type=_SearxngResponse).results
    except (httpx.HTTPError, TimeoutError, ValueError) as error:
        raise Unavailable(f"The web search failed: {type(error).__name__}") from error
    return [each for each in results if each.content and is_http_url(each.url)][:MAX_RESULTS]
