"""The owner's API for the template and the widget's settings. Mounted under /admin."""

from typing import Annotated, Any

from litestar import delete, get, patch, post, put
from litestar.params import FromPath, JSONBody, QueryParameter
from msgspec import Struct
from msgspec.structs import asdict

from deskbell.api.owners import business_of, transaction_for
from deskbell.flows import drafts
from deskbell.flows.template import Template
from deskbell.infra.codec import to_plain
from deskbell.infra.database import Transaction
from deskbell.infra.forms import read_fields
from deskbell.infra.pages import Page
from deskbell.infra.web import Request, runtime_of
from deskbell.tenants.appearance import change_widget
from deskbell.tenants.logos import read_logo, replace_logo
from deskbell.tenants.previews import preview_address

Plain = dict[str, Any]
Revision = Annotated[str | None, QueryParameter(description="Refuses the change if the draft is newer")]


class CurrentDraft(Struct, frozen=True, kw_only=True):
    template: Plain
    revision: str
    published_version: int
    changes: list[str]
    """From the published version. Empty when there is no draft."""
    preview_url: str


async def _current(request: Request, tx: Transaction) -> CurrentDraft:
    settings, draft = runtime_of(request).settings, await drafts.load_draft(tx)
    address = settings.public_url + preview_address(settings, business_of(request))
    return CurrentDraft(
        template=drafts.editable_part(draft.template),
        revision=draft.revision,
        published_version=draft.published_version,
        changes=draft.changes,
        preview_url=address,
    )


@get("/template", summary="The template, with any unpublished changes")
async def read(request: Request) -> CurrentDraft:
    async with transaction_for(request) as tx:
        return await _current(request, tx)


@put("/template/draft", summary="Replace the template's draft")
async def save(request: Request, data: JSONBody[Plain], revision: Revision = None) -> CurrentDraft:
    template = read_fields(data, Template)
    async with transaction_for(request) as tx:
        await drafts.change_draft(tx, revision, lambda _: template)
        return await _current(request, tx)


@delete("/template/draft", status_code=200, summary="Discard the template's draft")
async def discard(request: Request, revision: Revision = None) -> CurrentDraft:
    async with transaction_for(request) as tx:
        await drafts.discard_draft(tx, revision)
        return await _current(request, tx)


@post("/template/publish", status_code=200, summary="Publish the template's draft")
async def publish(request: Request, revision: Revision = None) -> CurrentDraft:
    async with transaction_for(request) as tx:
        await drafts.publish_draft(tx, revision, request.state.actor)
        return await _current(request, tx)


@get("/template/versions", summary="The template's versions, newest first")
async def versions(
    request: Request, cursor: Annotated[int | None, QueryParameter(ge=1, lt=2**31)] = None
) -> Page[drafts.Version]:
    async with transaction_for(request) as tx:
        found = await drafts.list_versions(tx, cursor)
    return Page(found, str(found[-1].number) if found and found[-1].number > 1 else None)


@get("/template/versions/{number:int}", summary="The template as it was")
async def version(request: Request, number: FromPath[int]) -> Plain:
    async with transaction_for(request) as tx:
        return drafts.editable_part(await drafts.template_at(tx, number))


@post("/template/versions/{number:int}/restore", status_code=200, summary="Roll the template back")
async def restore(request: Request, number: FromPath[int]) -> CurrentDraft:
    async with transaction_for(request) as tx:
        await drafts.roll_back(tx, number, request.state.actor)
        return await _current(request, tx)


@get("/widget", summary="The widget's appearance and allowed sites")
async def read_widget(request: Request) -> Plain:
    return dict(to_plain(asdict(business_of(request).profile.widget)))


@patch("/widget", summary="Change the widget's settings")
async def save_widget(request: Request, data: JSONBody[Plain]) -> Plain:
    async with transaction_for(request) as tx:
        return dict(to_plain(asdict(await change_widget(tx, data))))


@put("/widget/logo", status_code=204, request_max_body_size=None, summary="Upload the logo as the body")
async def upload_logo(request: Request) -> None:
    jpeg = await read_logo(request.stream())
    async with transaction_for(request) as tx:
        await replace_logo(tx, jpeg)


@delete("/widget/logo", summary="Remove the logo")
async def remove_logo(request: Request) -> None:
    async with transaction_for(request) as tx:
        await replace_logo(tx, None)


HANDLERS = [
    *(read, save, discard, publish, versions, version, restore),
    *(read_widget, save_widget, upload_logo, remove_logo),
]
