"""/healthz, /readyz and /metrics."""

import hmac

from litestar import Router, get

from deskbell.api.request import ApiRequest
from deskbell.database.pool import check_writable
from deskbell.infra.errors import NotFound
from deskbell.infra.ids import hash_token
from deskbell.metrics import render_metrics
from deskbell.web.requests import get_bearer_token


@get("/healthz", summary="The process is alive")
async def alive() -> dict[str, str]:
    return {"status": "alive"}


@get("/metrics", media_type="text/plain; version=0.0.4", include_in_schema=False)
async def metrics(request: ApiRequest) -> bytes:
    token = request.settings.metrics_token
    if not token or not hmac.compare_digest(hash_token(token), hash_token(get_bearer_token(request))):
        raise NotFound("There is no such page.")
    return await render_metrics(request.runtime.database)


@get("/readyz", summary="The process can serve")
async def ready(request: ApiRequest) -> dict[str, str]:
    await check_writable(request.runtime.database)
    return {"status": "ready"}


router = Router("/", route_handlers=[alive, ready, metrics])
