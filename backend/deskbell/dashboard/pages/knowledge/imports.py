"""Filling the knowledge from a file or a website."""

import re
from typing import Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, MultipartBody, URLEncodedBody
from msgspec import Struct

from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.paging import Offset, page_from
from deskbell.dashboard.words import counted
from deskbell.infra.archives import MAX_FILE_BYTES
from deskbell.infra.errors import BadInput
from deskbell.knowledge.importing import import_file, import_website, refresh_website
from deskbell.knowledge.imports import get_import, list_imports, publish_drafts, remove_import
from deskbell.knowledge.readers.upload import FORMATS

FORM_OVERHEAD_BYTES = 100_000


class NewImport(Struct, kw_only=True):
    status: Literal["draft", "published"] = "draft"


class NewFile(NewImport):
    file: UploadFile


class NewWebsite(NewImport):
    address: str = ""
    refresh_days: int = 0

    @property
    def url(self) -> str:
        """People write "example.com", and sometimes just their business's name."""
        if "://" in (address := self.address.strip()):
            return address
        if not re.fullmatch(r"[^\s@.]+\.[^\s@]+", address.partition("/")[0]):
            raise BadInput("Please give the website’s address, such as example.com.")
        return f"https://{address}"


class Schedule(Struct):
    refresh_days: int


class Removal(Struct):
    entries: Literal["keep", "delete"]


def _back(request: OfficeRequest, notice: str) -> Response[str]:
    return request.done(notice, request.link("knowledge", "imports"))


@get("/")
async def imports(request: OfficeRequest, cursor: Offset = 0) -> Response[str]:
    async with request.transaction() as tx:
        page = page_from(await list_imports(tx), cursor)
    return await request.page(
        "knowledge/imports.html",
        page=page,
        cursor=cursor,
        suffixes=[*FORMATS, ".zip"],
        max_bytes=MAX_FILE_BYTES,
    )


@post("/file", summary="Import a file", request_max_body_size=MAX_FILE_BYTES + FORM_OVERHEAD_BYTES)
async def upload(request: OfficeRequest, data: MultipartBody[NewFile]) -> Response[str]:
    content = await data.file.read()
    async with request.transaction() as tx:
        await import_file(tx, data.file.filename, content, request.author, as_drafts=data.status == "draft")
    return _back(request, "We’re reading your file. You can leave this page.")


@post("/website", summary="Import a website")
async def add_website(request: OfficeRequest, data: URLEncodedBody[NewWebsite]) -> Response[str]:
    async with request.transaction() as tx:
        await import_website(
            tx, data.url, request.author, as_drafts=data.status == "draft", refresh_days=data.refresh_days
        )
    return _back(request, "We’re reading your website. You can leave this page.")


@post("/{import_id:uuid}/refresh", summary="Import a website again")
async def refresh(request: OfficeRequest, import_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await refresh_website(tx, import_id, request.author)
    return _back(request, "We’re reading the website again.")


@post("/{import_id:uuid}/schedule", summary="Change how often a website is read")
async def reschedule(
    request: OfficeRequest, import_id: FromPath[UUID], data: URLEncodedBody[Schedule]
) -> Response[str]:
    async with request.transaction() as tx:
        if not (site := await get_import(tx, import_id)).url:
            raise BadInput("Only a website can have a schedule.")
        await import_website(
            tx, site.url, request.author, as_drafts=site.as_drafts, refresh_days=data.refresh_days
        )
    return _back(request, "Schedule saved. We’re reading the website again now.")


@post("/{import_id:uuid}/publish", summary="Publish an import's drafts")
async def publish(request: OfficeRequest, import_id: FromPath[UUID]) -> Response[str]:
    published = await publish_drafts(request.runtime, request.business, import_id, request.author)
    return _back(
        request, f"Published {counted(published, 'draft')}." if published else "There was nothing to publish."
    )


@post("/{import_id:uuid}/remove", summary="Remove an import")
async def remove(
    request: OfficeRequest, import_id: FromPath[UUID], data: URLEncodedBody[Removal]
) -> Response[str]:
    await remove_import(request.runtime, request.business, import_id, keep_entries=data.entries == "keep")
    return _back(request, "Import removed.")


router = Router(
    "/imports", route_handlers=[imports, upload, add_website, refresh, reschedule, publish, remove]
)
