"""The owner's API for knowledge: entries, imports and unanswered questions. Mounted under /admin."""

from contextlib import AbstractAsyncContextManager
from typing import Annotated, Any
from uuid import UUID

from litestar import delete, get, patch, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from msgspec import Meta, Struct
from msgspec.structs import asdict

from deskbell.chat.trying import Trial, try_question
from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.pages import DEFAULT_SIZE, MAX_SIZE, Page
from deskbell.infra.web import Request, runtime_of
from deskbell.knowledge import entries, importing, imports, listing, unanswered
from deskbell.knowledge.entry import Audience, Content, Entry, Kind, Status, parse_content
from deskbell.knowledge.imports import Import
from deskbell.knowledge.readers.upload import check_size
from deskbell.knowledge.storage import MAX_REASON
from deskbell.tenants.auditing import CHANGES_NOTHING
from deskbell.tenants.business import Business

AUTHOR = "API"

QuestionIds = Annotated[list[UUID], Meta(min_length=1, max_length=unanswered.MOST_KEPT)]


class RollBack(Struct, forbid_unknown_fields=True):
    version: int


class Website(Struct, forbid_unknown_fields=True):
    url: str
    as_drafts: bool = True
    refresh_days: int | None = None


class Asked(Struct, forbid_unknown_fields=True):
    question: str


class Questions(Struct, forbid_unknown_fields=True):
    question_ids: QuestionIds


class GroupAnswer(Questions):
    title: str
    body: str


def _business(request: Request) -> Business:
    business: Business = request.state.business
    return business


def _transaction(request: Request) -> AbstractAsyncContextManager[Transaction]:
    return runtime_of(request).database.transaction(_business(request).id)


@get("/entries", summary="Knowledge entries, last changed first")
async def list_entries(
    request: Request,
    status: FromQuery[Status | None] = None,
    kind: FromQuery[Kind | None] = None,
    audience: FromQuery[Audience | None] = None,
    import_id: FromQuery[UUID | None] = None,
    stale: FromQuery[bool] = False,
    search: Annotated[str, QueryParameter(max_length=listing.MAX_SEARCH)] = "",
    cursor: FromQuery[str | None] = None,
    limit: Annotated[int, QueryParameter(ge=1, le=MAX_SIZE)] = DEFAULT_SIZE,
) -> Page[listing.ListedEntry]:
    filters = listing.Filters(
        status=status, kind=kind, audience=audience, import_id=import_id, stale=stale, search=search
    )
    today = _business(request).today(clock.now())
    async with _transaction(request) as tx:
        return await listing.list_entries(tx, today, filters, cursor=cursor, limit=limit)


@post("/entries", summary="Write an entry")
async def create_entry(request: Request, data: JSONBody[Content]) -> Entry:
    content = parse_content(asdict(data))
    return await entries.create_entry(runtime_of(request), _business(request), content, AUTHOR)


@get("/entries/{entry_id:uuid}", summary="One entry")
async def read_entry(request: Request, entry_id: FromPath[UUID]) -> Entry:
    async with _transaction(request) as tx:
        return await listing.get_entry(tx, entry_id)


@patch(
    "/entries/{entry_id:uuid}", summary="Change the fields given. 409 if `version` is no longer the newest"
)
async def edit_entry(
    request: Request,
    entry_id: FromPath[UUID],
    data: JSONBody[dict[str, Any]],
    version: FromQuery[int | None] = None,
    reason: Annotated[str, QueryParameter(max_length=MAX_REASON)] = "Edited",
) -> Entry:
    runtime, business = runtime_of(request), _business(request)
    return await entries.edit_entry(runtime, business, entry_id, data, AUTHOR, reason, version)


@delete("/entries/{entry_id:uuid}", summary="Delete an entry and its versions")
async def delete_entry(request: Request, entry_id: FromPath[UUID]) -> None:
    await entries.delete_entry(runtime_of(request), _business(request), entry_id)


@get("/entries/{entry_id:uuid}/versions", summary="An entry's audit trail, newest first")
async def list_versions(request: Request, entry_id: FromPath[UUID]) -> Page[listing.Version]:
    async with _transaction(request) as tx:
        return Page(await listing.list_versions(tx, entry_id), None)


@post("/entries/{entry_id:uuid}/roll-back", status_code=200, summary="Go back to an earlier version")
async def roll_back_entry(request: Request, entry_id: FromPath[UUID], data: JSONBody[RollBack]) -> Entry:
    runtime, business = runtime_of(request), _business(request)
    return await entries.roll_back_entry(runtime, business, entry_id, data.version, AUTHOR)


@get("/imports", summary="Imports, newest first")
async def list_imports(request: Request) -> Page[Import]:
    async with _transaction(request) as tx:
        return Page(await imports.list_imports(tx), None)


@post("/imports/file", status_code=202, request_max_body_size=None, summary="Import the request's body")
async def import_file(request: Request, name: FromQuery[str], as_drafts: FromQuery[bool] = True) -> Import:
    upload = bytearray()
    async for chunk in request.stream():
        upload += chunk
        check_size(name, len(upload))
    async with _transaction(request) as tx:
        return await importing.import_file(tx, name, bytes(upload), AUTHOR, as_drafts=as_drafts)


@post("/imports/website", status_code=202, summary="Import a website")
async def import_website(request: Request, data: JSONBody[Website]) -> Import:
    async with _transaction(request) as tx:
        return await importing.import_website(
            tx, data.url, AUTHOR, as_drafts=data.as_drafts, refresh_days=data.refresh_days
        )


@get("/imports/{import_id:uuid}", summary="An import's progress or outcome")
async def read_import(request: Request, import_id: FromPath[UUID]) -> Import:
    async with _transaction(request) as tx:
        return await imports.get_import(tx, import_id)


@post("/imports/{import_id:uuid}/refresh", status_code=202, summary="Import a website again")
async def refresh_import(request: Request, import_id: FromPath[UUID]) -> Import:
    async with _transaction(request) as tx:
        return await importing.refresh_website(tx, import_id, AUTHOR)


@post("/imports/{import_id:uuid}/publish", status_code=200, summary="Publish an import's drafts")
async def publish_drafts(request: Request, import_id: FromPath[UUID]) -> dict[str, int]:
    return {
        "published": await imports.publish_drafts(runtime_of(request), _business(request), import_id, AUTHOR)
    }


@delete("/imports/{import_id:uuid}", summary="Remove an import, and its entries unless `keep_entries`")
async def remove_import(
    request: Request, import_id: FromPath[UUID], keep_entries: FromQuery[bool] = False
) -> None:
    await imports.remove_import(runtime_of(request), _business(request), import_id, keep_entries=keep_entries)


@get("/unanswered", summary="Unanswered questions in groups, most asked first")
async def list_unanswered(request: Request) -> Page[unanswered.QuestionGroup]:
    return Page(await unanswered.list_unanswered(runtime_of(request), _business(request)), None)


@post("/unanswered/answer", summary="Answer questions with a new entry")
async def answer_group(request: Request, data: JSONBody[GroupAnswer]) -> Entry:
    runtime, business = runtime_of(request), _business(request)
    return await unanswered.answer_group(runtime, business, data.question_ids, data.title, data.body, AUTHOR)


@post("/unanswered/dismiss", status_code=204, summary="Dismiss questions")
async def dismiss_group(request: Request, data: JSONBody[Questions]) -> None:
    async with _transaction(request) as tx:
        await unanswered.dismiss_group(tx, data.question_ids)


@post("/try", status_code=200, opt=CHANGES_NOTHING, summary="What a new chat would answer, and why")
async def try_out(request: Request, data: JSONBody[Asked]) -> Trial:
    return await try_question(runtime_of(request), _business(request), data.question)


HANDLERS = [
    *(list_entries, create_entry, read_entry, edit_entry, delete_entry, list_versions, roll_back_entry),
    *(list_imports, import_file, import_website, read_import, refresh_import, publish_drafts, remove_import),
    *(list_unanswered, answer_group, dismiss_group, try_out),
]
