"""A webhook receiver on loopback, which checks each request with the Standard Webhooks library."""

from types import SimpleNamespace

import pytest
from litestar import Litestar, Request, Response, post
from standardwebhooks import Webhook

from tests.support.servers import serving
from tests.support.shop import checked


@pytest.fixture
async def hook(shop, configure, run_jobs):
    hook = SimpleNamespace(events=[], ids=[], answers=[])

    @post("/in")
    async def receive(request: Request) -> Response:
        hook.events.append(Webhook(hook.secret).verify(await request.body(), dict(request.headers)))
        hook.ids.append(request.headers["webhook-id"])
        return Response("private words", status_code=hook.answers.pop(0) if hook.answers else 200)

    async def log():
        return [(each["status"], each["attempts"]) for each in await shop.items(f"{hook.path}/deliveries")]

    configure(allowed_networks="127.0.0.1")
    async with serving(Litestar([receive], logging_config=None)) as address:
        hook.url = f"{address}/in"
        made = checked(await shop.admin("POST", "webhooks", {"url": hook.url}))
        hook.secret, hook.path, hook.log = made["secret"], f"webhooks/{made['id']}", log
        yield hook
