"""The sample businesses' own websites, which only `deskbell demo` serves."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from litestar import Response, Router, get
from litestar.params import FromPath

from deskbell.api import sample_product
from deskbell.chat.service_facts import least_terms, timetable_of
from deskbell.conversations.wording import Wording
from deskbell.infra.errors import NotFound
from deskbell.infra.web import Request, asset, runtime_of
from deskbell.setup.demo import FOLDER, SAMPLES
from deskbell.tenants.business import find_business

_pages = Environment(loader=FileSystemLoader(FOLDER), autoescape=True, undefined=StrictUndefined)


def _page(name: str, /, **values: object) -> Response[bytes]:
    policy = {"Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:"}
    html = _pages.get_template(f"{name}.html").render(values)
    return Response(html.encode(), media_type="text/html", headers=policy)


@get("/")
async def index(request: Request) -> Response[bytes]:
    database = runtime_of(request).database
    businesses = [
        {"slug": slug, "name": (await find_business(database, slug)).profile.name, "blurb": blurb}
        for slug, blurb in SAMPLES.items()
    ]
    return _page("index", businesses=businesses)


@get("/samples/{name:str}")
async def site(request: Request, name: FromPath[str]) -> Response[bytes]:
    stem, _, ending = name.partition(".")
    if ending in ("css", "js") and stem in (*SAMPLES, "index"):
        return asset(request, FOLDER / name)
    if name not in SAMPLES:
        raise NotFound("There is no such sample.")
    business = await find_business(runtime_of(request).database, name)
    profile, labels = business.profile, business.labels
    words = Wording(profile.name, {})
    services = [
        {
            "key": service.key,
            "name": service.name,
            "description": service.description or "",
            **dict(zip(("duration", "price"), least_terms(business, words, [service]), strict=True)),
            "timetable": timetable_of(business, service),
        }
        for service in business.services.values()
    ]
    return _page(
        name,
        slug=name,
        name=profile.name,
        address=profile.address or "",
        phone=profile.phone or "",
        hours=labels.week(business.hours),
        services=services,
        staff=[calendar.name for calendar in business.calendars if calendar.name],
        deskbell_url=str(request.base_url).rstrip("/"),
    )


router = Router("/", route_handlers=[index, site, sample_product.router], include_in_schema=False)
