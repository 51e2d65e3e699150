"""How to put the chat on a website, and which websites may show it."""

from litestar import Response, Router, get, post

from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.request import DashboardRequest
from deskbell.tenants.widget import update_widget, widget_revision

INLINE_CONTAINER = '<div id="deskbell" style="height: 600px"></div>'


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
async def save_sites(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    sites = (form.text("sites") or "").replace(",", " ").split()
    async with request.transaction() as tx:
        await update_widget(
            tx, {"sites": sites, "hosted_page": form.is_checked("hosted_page")}, await request.revision()
        )
    return request.done("Saved.", request.link("install"))


router = Router("/install", route_handlers=[install_page, save_sites])
