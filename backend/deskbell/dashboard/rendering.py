"""Renders templates, redirects and error pages with the same security headers, and serves their assets."""

from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import MediaType, Response, get
from litestar.params import FromPath

from deskbell.accounts.sign_up import is_sign_up_open
from deskbell.dashboard import display
from deskbell.infra.edit_conflicts import compute_revision
from deskbell.infra.errors import AppError, NotFound
from deskbell.infra.paths import BUILT
from deskbell.infra.text import pluralize
from deskbell.web.requests import Request, get_runtime, is_write_request
from deskbell.web.responses import asset_response, describe_error, problem_details

ROOT = "/dashboard"
NOTICE_COOKIE = "deskbell_notice"

PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}

_templates = Environment(
    loader=PackageLoader("deskbell.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)

_STATIC = Path(__file__).parent / "static"
_BUILT = ("dashboard.js", "htmx.min.js", "calendar.js", "event-calendar.css")
ASSETS = {file.name: file for file in (*_STATIC.iterdir(), *(BUILT / name for name in _BUILT))}

_templates.globals.update(
    root=ROOT, display=display, pluralize=pluralize, revision_of=compute_revision, new_id=uuid4
)


def render(template: str, status_code: int = 200, /, **context: object) -> Response[str]:
    html = _templates.get_template(template).render(context)
    return Response(html, status_code=status_code, media_type=MediaType.HTML, headers=PAGE_HEADERS)


def is_htmx(request: Request) -> bool:
    return "hx-request" in request.headers


def redirect(request: Request, url: str) -> Response[str]:
    """A script's request would follow a redirect unseen, so it is told where to go instead."""
    status, header = (200, "HX-Redirect") if is_htmx(request) else (303, "Location")
    return Response("", status_code=status, media_type=MediaType.HTML, headers=PAGE_HEADERS | {header: url})


def render_with_notice(request: Request, template: str, /, **context: object) -> Response[str]:
    # A live refresh must not use up a notice that is meant for the next page.
    notice = "" if is_htmx(request) else unquote(request.cookies.get(NOTICE_COOKIE, ""))
    response = render(template, notice=notice, **context)
    if notice:
        response.delete_cookie(NOTICE_COOKIE, path=ROOT)
    return response


def render_sign_in(
    request: Request, status: int = 200, detail: str = "", onward: str = ROOT
) -> Response[str]:
    sign_up_open = is_sign_up_open(get_runtime(request).settings)
    return render("auth/sign_in.html", status, detail=detail, onward=onward, sign_up_open=sign_up_open)


def error_response(request: Request, error: Exception) -> Response[str]:
    """A page for a person in the dashboard. Problem details for everyone else, its script included."""
    request.state.error = error  # For middleware, which sees only the response.
    is_dashboard = f"{request.scope['path']}/".startswith(f"{ROOT}/")
    if is_dashboard and is_htmx(request) and isinstance(error, AppError) and error.field:
        return problem_details(request, error, field=error.field)
    if not is_dashboard or is_htmx(request):
        return problem_details(request, error)
    status, detail, headers = describe_error(request, error)
    if status == 401:
        can_return = not is_write_request(request) and "token" not in request.path_params
        return render_sign_in(request, status, detail, request.url.path if can_return else ROOT)
    came_from = request.headers.get("referer", "")
    back = came_from if came_from.startswith(f"{get_runtime(request).settings.public_url}{ROOT}/") else None
    response = render("auth/error.html", status, status=status, detail=detail, back=back)
    response.headers.update(headers)
    return response


# No business's slug can begin with an underscore.
@get("/_/assets/{name:str}")
async def read_asset(request: Request, name: FromPath[str]) -> Response[bytes]:
    if name not in ASSETS:
        raise NotFound("There is no such file.")
    return asset_response(request, ASSETS[name])
