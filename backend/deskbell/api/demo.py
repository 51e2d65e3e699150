"""What only `deskbell demo` serves: the sample businesses' websites, and the software company's product."""

import asyncio
import json
from datetime import timedelta
from typing import Any

import httpx
import jwt
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from litestar import Response, Router, get, post
from litestar.background_tasks import BackgroundTask
from litestar.params import FromPath
from standardwebhooks import Webhook, WebhookVerificationError

from deskbell.api.request import ApiRequest
from deskbell.demo.businesses import (
    SAMPLE_BUSINESSES,
    SAMPLES_DIR,
    SOFTWARE_COMPANY_SLUG,
    describe_sample_business,
)
from deskbell.helpdesk.settings_store import PRODUCT_SECRET
from deskbell.infra import clock
from deskbell.infra.errors import NotFound, NotSignedIn
from deskbell.infra.ids import new_id
from deskbell.tenants.secrets import ensure_signing_secret
from deskbell.tenants.service import get_business
from deskbell.tenants.visitor_identity import IDENTITY_SECRET
from deskbell.web.responses import asset_response
from deskbell.web.signatures import webhook_headers

_templates = Environment(loader=FileSystemLoader(SAMPLES_DIR), autoescape=True, undefined=StrictUndefined)

CUSTOMER = {"sub": "customer-17", "name": "Sample Customer", "email": "customer@example.com"}
EXPORT_SECONDS = 3

_exports = {"EX-1041": "done", "EX-1042": "failed", "EX-1043": "too_large"}


def _render(name: str, /, **values: object) -> Response[bytes]:
    policy = {"Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:"}
    html = _templates.get_template(f"{name}.html").render(values)
    return Response(html.encode(), media_type="text/html", headers=policy)


@get("/")
async def index_page(request: ApiRequest) -> Response[bytes]:
    database = request.runtime.database
    businesses = [
        {"slug": slug, "name": (await get_business(database, slug)).profile.name, "blurb": blurb}
        for slug, blurb in SAMPLE_BUSINESSES.items()
    ]
    return _render("index", businesses=businesses)


@get("/samples/{name:str}")
async def site_page(request: ApiRequest, name: FromPath[str]) -> Response[bytes]:
    stem, _, extension = name.partition(".")
    if extension in ("css", "js") and stem in (*SAMPLE_BUSINESSES, "index"):
        return asset_response(request, SAMPLES_DIR / name)
    if name not in SAMPLE_BUSINESSES:
        raise NotFound("There is no such sample.")
    business = await get_business(request.runtime.database, name)
    return _render(name, **describe_sample_business(business), deskbell_url=str(request.base_url).rstrip("/"))


async def _load_secret(request: ApiRequest, name: str) -> str:
    """Reads a secret that a real product would have in its own settings."""
    business = await get_business(request.runtime.database, SOFTWARE_COMPANY_SLUG)
    async with request.runtime.database.transaction(business.id) as tx:
        return await ensure_signing_secret(tx, request.settings, name)


async def _run_export(call: dict[str, Any], secret: str, events_url: str) -> None:
    export_id = call["input"]["export_id"]
    _exports[export_id] = "running"
    await asyncio.sleep(EXPORT_SECONDS)
    _exports[export_id] = "done"
    event = {"type": "export.completed", "customer_id": call["customer_id"], "data": {"export_id": export_id}}
    async with httpx.AsyncClient(trust_env=False) as http:
        body = json.dumps(event)
        await http.post(events_url, content=body, headers=webhook_headers(secret, str(new_id()), body))


@get("/token")
async def identity_token(request: ApiRequest) -> str:
    claims = CUSTOMER | {"exp": clock.now() + timedelta(minutes=15)}
    return jwt.encode(claims, await _load_secret(request, IDENTITY_SECRET))


@get("/exports")
async def list_exports() -> dict[str, str]:
    return _exports


@post("/tools", status_code=200)
async def run_tool(request: ApiRequest) -> Response[dict[str, str]]:
    secret = await _load_secret(request, PRODUCT_SECRET)
    try:
        call = Webhook(secret).verify(await request.body(), dict(request.headers))
    except WebhookVerificationError:
        raise NotSignedIn("That call is not from Deskbell.") from None
    if call["customer_id"] != CUSTOMER["sub"]:
        raise NotFound("There is no such customer.")
    if call["tool"] == "export_status":
        return Response({"state": _exports.get(call["input"]["export_id"], "unknown")})
    events = f"{request.settings.public_url}/api/v1/{SOFTWARE_COMPANY_SLUG}/events"
    return Response({}, background=BackgroundTask(_run_export, call, secret, events))


_product_router = Router(
    f"/samples/{SOFTWARE_COMPANY_SLUG}", route_handlers=[identity_token, list_exports, run_tool]
)

sites_router = Router(
    "/",
    route_handlers=[index_page, site_page, _product_router],
    request_class=ApiRequest,
    include_in_schema=False,
)
