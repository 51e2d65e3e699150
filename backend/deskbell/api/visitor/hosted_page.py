"""/chat/SLUG: the chat as a sandboxed page of its own, and the dashboard's preview of it.

Both are sandboxed into an origin of their own, so nothing in them can read the dashboard or act in it.
A sandbox has no storage, so the server remembers the page's chat, under a key that is kept in a cookie.
On the operator's separate host name for chats, the page keeps that origin, and with it its storage.
"""

import re
from datetime import timedelta
from typing import Annotated
from urllib.parse import urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import MediaType, Response, Router, get, put
from litestar.params import FromPath, HeaderParameter, QueryParameter

from deskbell.api.page_errors import first_language, translate_error
from deskbell.api.request import ApiRequest
from deskbell.api.visitor.auth import open_visitor_conversation, require_allowed_site, require_token
from deskbell.conversations.schemas import ChatAccess
from deskbell.conversations.service import get_hosted_chat, save_hosted_chat
from deskbell.infra.codec import to_json
from deskbell.infra.errors import AppError, NotFound
from deskbell.infra.ids import new_token
from deskbell.infra.paths import BUILT
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business
from deskbell.tenants.widget import apply_preview_token
from deskbell.web.requests import Request, get_bearer_token, get_runtime, guard_middleware
from deskbell.web.responses import asset_response

BROWSER_COOKIE = "deskbell_chat"
BROWSER_COOKIE_LIFETIME = timedelta(days=30)
_BROWSER_KEY_PATTERN = r"^[A-Za-z0-9_-]{43}\Z"

_templates = Environment(
    loader=PackageLoader("deskbell.api.visitor"), autoescape=True, undefined=StrictUndefined
)


def _has_own_host(request: Request) -> bool:
    settings = get_runtime(request).settings
    host = request.headers.get("host")
    return bool(host) and host == urlsplit(settings.chat_url).netloc != urlsplit(settings.public_url).netloc


def _render(
    request: Request, business: Business | None, framed_by: str, status: int = 200, **values: str
) -> Response[str]:
    settings = get_runtime(request).settings
    # Not every browser matches 'self' from inside a sandbox.
    own = f"'self' {settings.public_url} {settings.chat_url}"
    policy = (
        "sandbox allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox "
        f"allow-top-navigation-to-custom-protocols{' allow-same-origin' * _has_own_host(request)}; "
        f"default-src 'none'; script-src {own}; style-src {own}; connect-src {own}; "
        f"img-src {own} https: blob: data:; base-uri 'none'; form-action 'none'; frame-ancestors {framed_by}"
    )
    headers = {
        "Content-Security-Policy": policy,
        "Cache-Control": "no-store",
        "Referrer-Policy": "no-referrer",
    }
    wanted = request.query_params.get("language") or request.headers.get("accept-language", "")
    language = business.language_for(first_language(wanted)) if business else values["language"]
    html = _templates.get_template("hosted.html").render(values, business=business, language=language)
    return Response(html, status_code=status, media_type=MediaType.HTML, headers=headers)


def _error_page(request: Request, error: AppError) -> Response[str]:
    words, problem = translate_error(request, error.status, str(error))
    heading = words("page_unavailable")
    return _render(
        request, None, "*", error.status, heading=heading, problem=problem, language=words.language
    )


@get("/chat/{slug:str}", exception_handlers={AppError: _error_page})
async def chat_page(request: ApiRequest, slug: FromPath[str]) -> Response[str]:
    business = await get_business(request.runtime.database, slug)
    business.require_open()
    widget = business.profile.widget
    if not widget.hosted_page:
        raise NotFound("This business has no chat page. Please use its website.")
    sites = " ".join(f"{site}:* *.{site}:*" for site in widget.sites) or "*"
    if _has_own_host(request):
        return _render(request, business, sites)
    return await _render_with_last_conversation(request, business, sites)


async def _render_with_last_conversation(
    request: ApiRequest, business: Business, framed_by: str
) -> Response[str]:
    """Puts the chat's token in the page. CORS lets no other site read it, as the request has cookies."""
    key = request.cookies.get(BROWSER_COOKIE, "")
    chat = None
    if re.match(_BROWSER_KEY_PATTERN, key):
        async with request.runtime.database.transaction(business.id) as tx:
            chat = await get_hosted_chat(tx, request.settings, key)
    else:
        key = new_token()
    response = _render(request, business, framed_by, browser_key=key, chat=to_json(chat))
    response.set_cookie(
        BROWSER_COOKIE,
        key,
        max_age=int(BROWSER_COOKIE_LIFETIME.total_seconds()),
        path=f"/chat/{business.slug}",
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https" or request.settings.public_url.startswith("https:"),
    )
    return response


@put(
    "/chat/{slug:str}/current/{id:uuid}",
    status_code=204,
    middleware=[guard_middleware(require_allowed_site), guard_middleware(require_token)],
)
async def set_current_conversation(
    request: ApiRequest,
    key: Annotated[str, HeaderParameter(name="X-Deskbell-Browser", pattern=_BROWSER_KEY_PATTERN)],
) -> None:
    async with open_visitor_conversation(request) as (tx, conversation):
        access = ChatAccess(conversation.id, get_bearer_token(request))
        await save_hosted_chat(tx, request.settings, key, access)


@get("/chat/{slug:str}/preview", exception_handlers={AppError: _error_page})
async def preview_page(
    request: ApiRequest, slug: FromPath[str], token: Annotated[str, QueryParameter(name="pass")] = ""
) -> Response[str]:
    business = apply_preview_token(
        request.settings, await get_business(request.runtime.database, slug), token
    )
    return _render(request, business, "'self'", preview=token)


@get("/widget/hosted.js")
async def hosted_script(request: ApiRequest) -> Response[bytes]:
    return asset_response(request, BUILT / "hosted.js")


@get("/widget/hosted.css")
async def hosted_styles(request: ApiRequest) -> Response[bytes]:
    return asset_response(request, BUILT / "hosted.css")


router = Router(
    "/",
    route_handlers=[chat_page, set_current_conversation, preview_page, hosted_script, hosted_styles],
    include_in_schema=False,
)
