"""The chat as a page of its own, and the dashboard's preview of it.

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

from deskbell.api.refusing import first_language, refusal_for
from deskbell.api.visitors import admits_site, needs_token, opened
from deskbell.conversations.hosted_chats import ChatAccess, remember_chat, remembered_chat
from deskbell.infra.codec import to_json
from deskbell.infra.errors import NotFound, Refusal
from deskbell.infra.ids import new_token
from deskbell.infra.paths import BUILT
from deskbell.infra.web import Request, asset, bearer_token, guarded_by, runtime_of
from deskbell.tenants.business import Business, find_business
from deskbell.tenants.previews import as_previewed

BROWSER_COOKIE = "deskbell_chat"
BROWSER_COOKIE_LIFE = timedelta(days=30)
_BROWSER_KEY = r"^[A-Za-z0-9_-]{43}\Z"

_pages = Environment(loader=PackageLoader("deskbell.api"), autoescape=True, undefined=StrictUndefined)


def _has_own_host(request: Request) -> bool:
    settings, host = runtime_of(request).settings, request.headers.get("host")
    return bool(host) and host == urlsplit(settings.chat_url).netloc != urlsplit(settings.public_url).netloc


def _page(
    request: Request, business: Business | None, framed_by: str, status: int = 200, **values: str
) -> Response[str]:
    settings = runtime_of(request).settings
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
    html = _pages.get_template("hosted.html").render(values, business=business, language=language)
    return Response(html, status_code=status, media_type=MediaType.HTML, headers=headers)


def _refused(request: Request, refusal: Refusal) -> Response[str]:
    words, problem = refusal_for(request, refusal.status, str(refusal))
    heading = words("page_unavailable")
    return _page(
        request, None, "*", refusal.status, heading=heading, problem=problem, language=words.language
    )


@get("/chat/{slug:str}", exception_handlers={Refusal: _refused})
async def hosted_page(request: Request, slug: FromPath[str]) -> Response[str]:
    business = await find_business(runtime_of(request).database, slug)
    business.refuse_if_closed()
    widget = business.profile.widget
    if not widget.hosted_page:
        raise NotFound("This business has no chat page. Please use its website.")
    sites = " ".join(f"{site}:* *.{site}:*" for site in widget.sites)
    if _has_own_host(request):
        return _page(request, business, sites or "*")
    return await _page_with_last_chat(request, business, sites or "*")


async def _page_with_last_chat(request: Request, business: Business, framed_by: str) -> Response[str]:
    """Other sites cannot read the chat's token here: CORS shows them no answer to a request with cookies."""
    runtime, key, chat = runtime_of(request), request.cookies.get(BROWSER_COOKIE, ""), None
    if re.match(_BROWSER_KEY, key):
        async with runtime.database.transaction(business.id) as tx:
            chat = await remembered_chat(tx, runtime.settings, key)
    else:
        key = new_token()
    response = _page(request, business, framed_by, browser_key=key, chat=to_json(chat))
    response.set_cookie(
        BROWSER_COOKIE,
        key,
        max_age=int(BROWSER_COOKIE_LIFE.total_seconds()),
        path=f"/chat/{business.slug}",
        httponly=True,
        samesite="lax",
        secure=request.url.scheme == "https" or runtime.settings.public_url.startswith("https:"),
    )
    return response


@put(
    "/chat/{slug:str}/current/{id:uuid}",
    status_code=204,
    middleware=[guarded_by(admits_site), guarded_by(needs_token)],
)
async def set_current_chat(
    request: Request, key: Annotated[str, HeaderParameter(name="X-Deskbell-Browser", pattern=_BROWSER_KEY)]
) -> None:
    async with opened(request) as (tx, _, conversation):
        access = ChatAccess(conversation.id, bearer_token(request))
        await remember_chat(tx, runtime_of(request).settings, key, access)


@get("/chat/{slug:str}/preview", exception_handlers={Refusal: _refused})
async def preview_page(
    request: Request, slug: FromPath[str], given: Annotated[str, QueryParameter(name="pass")] = ""
) -> Response[str]:
    runtime = runtime_of(request)
    business = as_previewed(runtime.settings, await find_business(runtime.database, slug), given)
    return _page(request, business, "'self'", preview=given)


@get("/widget/hosted.js")
async def script(request: Request) -> Response[bytes]:
    return asset(request, BUILT / "hosted.js")


@get("/widget/hosted.css")
async def styles(request: Request) -> Response[bytes]:
    return asset(request, BUILT / "hosted.css")


router = Router(
    "/", route_handlers=[hosted_page, set_current_chat, preview_page, script, styles], include_in_schema=False
)
