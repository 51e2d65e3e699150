"""How to put the chat on a website, and which websites may show it."""

from litestar import Response, Router, get, post
from msgspec import Struct

from deskbell.dashboard.forms import Form
from deskbell.dashboard.request import DashboardRequest
from deskbell.tenants.widget import update_widget, widget_revision

INLINE_CONTAINER = '<div id="deskbell" style="height: 600px"></div>'


class SitesForm(Struct):
    sites: str = ""
    hosted_page: bool = False
    revision: str | None = None


def install_snippets(request: DashboardRequest) -> dict[str, str]:
    server, slug = request.runtime.settings.public_url, request.business.slug
    tag = f'<script src="{server}/widget.js" data-business="{slug}"'
    return {
        "snippet": f"{tag} async></script>",
        "inline": f'{INLINE_CONTAINER}\n{tag} data-inline="#deskbell" async></script>',
        "hosted": f"{request.runtime.settings.chat_url or server}/chat/{slug}",
    }


@get("/")
async def install_page(request: DashboardRequest) -> Response[str]:
    revision = widget_revision(request.business.profile.widget, ("sites", "hosted_page"))
    return await request.render("install.html", revision=revision, **install_snippets(request))


@post("/", summary="Change where the chat may be used")
async def save_sites(request: DashboardRequest, form: Form[SitesForm]) -> Response[str]:
    changes = {"sites": form.sites.replace(",", " ").split(), "hosted_page": form.hosted_page}
    async with request.transaction() as tx:
        await update_widget(tx, changes, form.revision)
    return request.done("Saved.", request.link("install"))


router = Router("/install", route_handlers=[install_page, save_sites])
