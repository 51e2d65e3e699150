"""Turns templates into responses. Every page leaves through here, so every page has the same headers."""

from urllib.parse import quote, unquote
from uuid import uuid4

from jinja2 import Environment, PackageLoader, StrictUndefined
from litestar import MediaType, Response

from deskbell.dashboard import helpdesk_words, schedule_words, words
from deskbell.infra.forms import revision_of
from deskbell.infra.web import Request, explain, problem_details, runtime_of, writes
from deskbell.tenants.signing_up import is_open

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
_templates.globals.update(root=ROOT, words=words, desk=helpdesk_words, revision_of=revision_of)
_templates.globals.update(schedule_words=schedule_words, new_id=uuid4)


def render(template: str, status_code: int = 200, /, **context: object) -> Response[str]:
    html = _templates.get_template(template).render(context)
    return Response(html, status_code=status_code, media_type=MediaType.HTML, headers=PAGE_HEADERS)


def sent_by_script(request: Request) -> bool:
    return "hx-request" in request.headers


def go_to(request: Request, url: str) -> Response[str]:
    """A script's request would follow a redirect unseen, so it is told where to go instead."""
    status, header = (200, "HX-Redirect") if sent_by_script(request) else (303, "Location")
    return Response("", status_code=status, media_type=MediaType.HTML, headers=PAGE_HEADERS | {header: url})


def done(request: Request, notice: str, url: str) -> Response[str]:
    """Ends a write: goes to a page, which says once what has happened."""
    response = go_to(request, url)
    response.set_cookie(NOTICE_COOKIE, quote(notice), max_age=30, path=ROOT, httponly=True)
    return response


def render_with_notice(request: Request, template: str, /, **context: object) -> Response[str]:
    # A live refresh must not use up a notice that is meant for the next page.
    notice = "" if sent_by_script(request) else unquote(request.cookies.get(NOTICE_COOKIE, ""))
    response = render(template, notice=notice, **context)
    if notice:
        response.delete_cookie(NOTICE_COOKIE, path=ROOT)
    return response


async def typed(request: Request, *names: str) -> list[str]:
    """These fields of the form. One that is missing is empty."""
    form = await request.form()
    return [value if isinstance(value := form.get(name), str) else "" for name in names]


def sign_in_page(request: Request, status: int = 200, detail: str = "", onward: str = ROOT) -> Response[str]:
    sign_up_open = is_open(runtime_of(request).settings)
    return render("entrance/sign_in.html", status, detail=detail, onward=onward, sign_up_open=sign_up_open)


def error_response(request: Request, error: Exception) -> Response[str]:
    """A page for a person in the dashboard. Problem details for everyone else, its script included."""
    request.state.error = error  # For middleware, which sees only the response.
    if not f"{request.scope['path']}/".startswith(f"{ROOT}/") or sent_by_script(request):
        return problem_details(request, error)
    status, detail, headers = explain(request, error)
    if status == 401:
        can_return = not writes(request) and "token" not in request.path_params
        return sign_in_page(request, status, detail, request.url.path if can_return else ROOT)
    came_from = request.headers.get("referer", "")
    back = came_from if came_from.startswith(f"{runtime_of(request).settings.public_url}{ROOT}/") else None
    response = render("entrance/error.html", status, status=status, detail=detail, back=back)
    response.headers.update(headers)
    return response
