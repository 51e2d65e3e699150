"""/healthz, /readyz and /metrics."""

import hmac

from litestar import get

from deskbell.database.introspection import check_disk
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import hash_token
from deskbell.metrics import render_metrics
from deskbell.web.requests import Request, get_bearer_token, get_runtime


@get("/healthz", summary="The process is alive")
async def alive() -> dict[str, str]:
    return {"status": "alive"}


@get("/metrics", media_type="text/plain; version=0.0.4", include_in_schema=False)
async def metrics(request: Request) -> bytes:
    runtime = get_runtime(request)
    token = runtime.settings.metrics_token
    if not token or not hmac.compare_digest(hash_token(token), hash_token(get_bearer_token(request))):
        raise NotFound("There is no such page.")
    return await render_metrics(runtime.database)


@get("/readyz", summary="The process can serve")
async def ready(request: Request) -> dict[str, str]:
    async with get_runtime(request).database.transaction(None) as tx:
        await check_disk(tx.sql)
    return {"status": "ready"}
