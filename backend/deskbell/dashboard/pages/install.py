"""How to put the chat on a website, and which websites may have it."""

from litestar import Response, Router, get, post

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.tenants.appearance import change_widget, widget_revision

BOX = '<div id="deskbell" style="height: 600px"></div>'


def ways_to_install(request: OfficeRequest) -> dict[str, str]:
    server, slug = request.runtime.settings.public_url, request.business.slug
    tag = f'<script src="{server}/widget.js" data-business="{slug}"'
    return {
        "snippet": f"{tag} async></script>",
        "inline": f'{BOX}\n{tag} data-inline="#deskbell" async></script>',
        "hosted": f"{request.runtime.settings.chat_url or server}/chat/{slug}",
    }


@get("/")
async def install(request: OfficeRequest) -> Response[str]:
    revision = widget_revision(request.business.profile.widget, ("sites", "hosted_page"))
    return await request.page("install.html", revision=revision, **ways_to_install(request))


@post("/", summary="Change where the chat may be used")
async def save_sites(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)
    sites = (form.text("sites") or "").replace(",", " ").split()
    async with request.transaction() as tx:
        await change_widget(
            tx, {"sites": sites, "hosted_page": form.on("hosted_page")}, await request.revision()
        )
    return request.done("Saved.", request.link("install"))


router = Router("/install", route_handlers=[install, save_sites])
