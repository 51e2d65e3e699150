"""The chat as a page of its own, and the dashboard's preview of it.

Both are sandboxed into an origin of their own, so nothing in them can read the dashboard or act in it.
A sandbox has no storage, so hosted.js keeps the chat in the tab's history instead. On the operator's separate
host name for chats, the page keeps that origin, and with it storage that outlives the tab.
"""

from typing import Annotated
from urllib.parse import urlsplit

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import MediaType, Response, Router, get
from litestar.params import FromPath, QueryParameter

from deskbell.api.refusing import first_language, refusal_for
from deskbell.infra.errors import NotFound, Refusal
from deskbell.infra.paths import BUILT
from deskbell.infra.web import Request, asset, runtime_of
from deskbell.tenants.business import Business, find_business
from deskbell.tenants.previews import as_previewed

_pages = Environment(loader=PackageLoader("deskbell.api"), autoescape=True, undefined=StrictUndefined)


def _page(
    request: Request, business: Business | None, framed_by: str, status: int = 200, **values: str
) -> Response[str]:
    settings, host = runtime_of(request).settings, request.headers.get("host")
    is_apart = host == urlsplit(settings.chat_url).netloc != urlsplit(settings.public_url).netloc
    # Not every browser matches 'self' from inside a sandbox.
    own = f"'self' {settings.public_url} {settings.chat_url}"
    policy = (
        "sandbox allow-scripts allow-forms allow-popups allow-popups-to-escape-sandbox "
        f"allow-top-navigation-to-custom-protocols{' allow-same-origin' * (is_apart and bool(host))}; "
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
    return _page(request, business, sites or "*")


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


router = Router("/", route_handlers=[hosted_page, preview_page, script, styles], include_in_schema=False)
