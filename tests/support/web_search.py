"""A fake SearXNG on loopback."""

import pytest
from litestar import Litestar, Request, Response, get

from tests.support.servers import serving

QUESTION = "When is high tide?"


TIDES = {"url": "https://tides.example/kiel", "title": "Tides", "content": "High tide is at noon."}


@pytest.fixture
async def searxng(configure):
    """Holds the queries that it was sent, and its results."""
    state = {"queries": [], "results": [{"url": "javascript:alert(1)", "content": "Click"}, TIDES]}

    @get("/search")
    async def search(request: Request) -> Response:
        state["queries"].append(request.query_params["q"])
        return Response({"results": state["results"]}, status_code=200 if state["results"] else 500)

    async with serving(Litestar([search], openapi_config=None, logging_config=None)) as address:
        configure(searxng_url=address)
        yield state
