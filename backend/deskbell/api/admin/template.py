"""/admin/template: the assistant's draft, publishing and versions."""

from typing import Annotated

from litestar import delete, get, post, put
from litestar.params import FromPath, JSONBody, QueryParameter
from msgspec import Struct

from deskbell.api.admin.schemas import JsonObject
from deskbell.api.request import ApiRequest
from deskbell.database.pagination import Page
from deskbell.database.transaction import Transaction
from deskbell.flows.queries import get_template_version
from deskbell.flows.schemas import TemplateVersion
from deskbell.flows.template import FlowTemplate
from deskbell.flows.versions import (
    discard_draft,
    editable_fields,
    list_versions,
    load_draft,
    publish_draft,
    roll_back_template,
    update_draft,
)
from deskbell.infra.validation import parse_fields
from deskbell.tenants.widget import create_preview_url

RevisionParam = Annotated[str | None, QueryParameter(description="Refuses the change if the draft is newer")]


class CurrentDraft(Struct, frozen=True, kw_only=True):
    template: JsonObject
    revision: str
    published_version: int
    changes: list[str]
    """From the published version. Empty when there is no draft."""
    preview_url: str


async def _load_current(request: ApiRequest, tx: Transaction) -> CurrentDraft:
    draft = await load_draft(tx)
    return CurrentDraft(
        template=editable_fields(draft.template),
        revision=draft.revision,
        published_version=draft.published_version,
        changes=draft.changes,
        preview_url=request.settings.public_url + create_preview_url(request.settings, request.business),
    )


@get("/template", summary="The template, with any unpublished changes")
async def read(request: ApiRequest) -> CurrentDraft:
    async with request.transaction() as tx:
        return await _load_current(request, tx)


@put("/template/draft", summary="Replace the template's draft")
async def save(
    request: ApiRequest, data: JSONBody[JsonObject], revision: RevisionParam = None
) -> CurrentDraft:
    template = parse_fields(data, FlowTemplate)
    async with request.transaction() as tx:
        await update_draft(tx, revision, lambda _: template)
        return await _load_current(request, tx)


@delete("/template/draft", status_code=200, summary="Discard the template's draft")
async def discard(request: ApiRequest, revision: RevisionParam = None) -> CurrentDraft:
    async with request.transaction() as tx:
        await discard_draft(tx, revision)
        return await _load_current(request, tx)


@post("/template/publish", status_code=200, summary="Publish the template's draft")
async def publish(request: ApiRequest, revision: RevisionParam = None) -> CurrentDraft:
    async with request.transaction() as tx:
        await publish_draft(tx, revision, request.state.actor)
        return await _load_current(request, tx)


@get("/template/versions", summary="The template's versions, newest first")
async def versions(
    request: ApiRequest, cursor: Annotated[int | None, QueryParameter(ge=1, lt=2**31)] = None
) -> Page[TemplateVersion]:
    async with request.transaction() as tx:
        found = await list_versions(tx, cursor)
    return Page(found, str(found[-1].number) if found and found[-1].number > 1 else None)


@get("/template/versions/{number:int}", summary="The template as it was")
async def version(request: ApiRequest, number: FromPath[int]) -> JsonObject:
    async with request.transaction() as tx:
        return editable_fields(await get_template_version(tx, number))


@post("/template/versions/{number:int}/restore", status_code=200, summary="Roll the template back")
async def restore(request: ApiRequest, number: FromPath[int]) -> CurrentDraft:
    async with request.transaction() as tx:
        await roll_back_template(tx, number, request.state.actor)
        return await _load_current(request, tx)


HANDLERS = [read, save, discard, publish, versions, version, restore]
