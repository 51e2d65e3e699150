"""Knowledge: /admin/entries, /admin/imports, /admin/unanswered, /admin/answers and /admin/try."""

from typing import Annotated
from uuid import UUID

from litestar import delete, get, patch, post
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from msgspec import Meta, Struct
from msgspec.structs import asdict

from deskbell.accounts.audit_log import NOT_AUDITED
from deskbell.api.admin.schemas import JsonObject
from deskbell.api.request import ApiRequest, PageSize
from deskbell.chat.preview import QuestionTrial, try_question
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page
from deskbell.infra import clock
from deskbell.knowledge import corrections, imports, queries, service, unanswered
from deskbell.knowledge.readers.upload import check_upload_size
from deskbell.knowledge.schemas import (
    MAX_REASON_LENGTH,
    MAX_SEARCH_LENGTH,
    MAX_UNANSWERED_QUESTIONS,
    AnswerCorrection,
    Audience,
    CorrectedAnswer,
    Entry,
    EntryContent,
    EntryFilters,
    EntryKind,
    EntryStatus,
    EntryVersion,
    GivenAnswer,
    KnowledgeImport,
    ListedEntry,
    QuestionGroup,
    parse_content,
)

AUTHOR = "API"
ANSWER = "/answers/{conversation_id:uuid}/{number:int}"

QuestionIds = Annotated[list[UUID], Meta(min_length=1, max_length=MAX_UNANSWERED_QUESTIONS)]


class RollBackBody(Struct, forbid_unknown_fields=True):
    version: int


class ImportWebsiteBody(Struct, forbid_unknown_fields=True):
    url: str
    as_drafts: bool = True
    refresh_days: int | None = None


class TryQuestionBody(Struct, forbid_unknown_fields=True):
    question: str


class QuestionIdsBody(Struct, forbid_unknown_fields=True):
    question_ids: QuestionIds


class AnswerQuestionsBody(QuestionIdsBody):
    title: str
    body: str


@get("/entries", summary="Knowledge entries, last changed first")
async def list_entries(
    request: ApiRequest,
    status: FromQuery[EntryStatus | None] = None,
    kind: FromQuery[EntryKind | None] = None,
    audience: FromQuery[Audience | None] = None,
    import_id: FromQuery[UUID | None] = None,
    stale: FromQuery[bool] = False,
    search: Annotated[str, QueryParameter(max_length=MAX_SEARCH_LENGTH)] = "",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[ListedEntry]:
    filters = EntryFilters(
        status=status, kind=kind, audience=audience, import_id=import_id, stale=stale, search=search
    )
    today = request.business.today(clock.now())
    async with request.transaction() as tx:
        return await queries.list_entries(tx, today, filters, cursor=cursor, limit=limit)


@post("/entries", summary="Write an entry")
async def create_entry(request: ApiRequest, data: JSONBody[EntryContent]) -> Entry:
    content = parse_content(asdict(data))
    return await service.create_entry(request.runtime, request.business, content, AUTHOR)


@get("/entries/{entry_id:uuid}", summary="One entry")
async def read_entry(request: ApiRequest, entry_id: FromPath[UUID]) -> Entry:
    async with request.transaction() as tx:
        return await queries.get_entry(tx, entry_id)


@patch(
    "/entries/{entry_id:uuid}", summary="Change the fields given. 409 if `version` is no longer the newest"
)
async def edit_entry(
    request: ApiRequest,
    entry_id: FromPath[UUID],
    data: JSONBody[JsonObject],
    version: FromQuery[int | None] = None,
    reason: Annotated[str, QueryParameter(max_length=MAX_REASON_LENGTH)] = "Edited",
) -> Entry:
    return await service.edit_entry(
        request.runtime, request.business, entry_id, data, AUTHOR, reason, version
    )


@delete("/entries/{entry_id:uuid}", summary="Delete an entry and its versions")
async def delete_entry(request: ApiRequest, entry_id: FromPath[UUID]) -> None:
    await service.delete_entry(request.runtime, request.business, entry_id)


@get("/entries/{entry_id:uuid}/versions", summary="An entry's audit trail, newest first")
async def list_versions(request: ApiRequest, entry_id: FromPath[UUID]) -> Page[EntryVersion]:
    async with request.transaction() as tx:
        return Page(await queries.list_versions(tx, entry_id), None)


@post("/entries/{entry_id:uuid}/roll-back", status_code=200, summary="Go back to an earlier version")
async def roll_back_entry(
    request: ApiRequest, entry_id: FromPath[UUID], data: JSONBody[RollBackBody]
) -> Entry:
    return await service.roll_back_entry(request.runtime, request.business, entry_id, data.version, AUTHOR)


@get("/imports", summary="Imports, newest first")
async def list_imports(request: ApiRequest) -> Page[KnowledgeImport]:
    async with request.transaction() as tx:
        return Page(await queries.list_imports(tx), None)


@post("/imports/file", status_code=202, request_max_body_size=None, summary="Import the request's body")
async def import_file(
    request: ApiRequest, name: FromQuery[str], as_drafts: FromQuery[bool] = True
) -> KnowledgeImport:
    upload = await request.read_upload(lambda size: check_upload_size(name, size))
    async with request.transaction() as tx:
        return await imports.import_file(tx, name, upload, AUTHOR, as_drafts=as_drafts)


@post("/imports/website", status_code=202, summary="Import a website")
async def import_website(request: ApiRequest, data: JSONBody[ImportWebsiteBody]) -> KnowledgeImport:
    async with request.transaction() as tx:
        return await imports.import_website(
            tx, data.url, AUTHOR, as_drafts=data.as_drafts, refresh_days=data.refresh_days
        )


@get("/imports/{import_id:uuid}", summary="An import's progress or outcome")
async def read_import(request: ApiRequest, import_id: FromPath[UUID]) -> KnowledgeImport:
    async with request.transaction() as tx:
        return await queries.get_import(tx, import_id)


@post("/imports/{import_id:uuid}/refresh", status_code=202, summary="Import a website again")
async def refresh_import(request: ApiRequest, import_id: FromPath[UUID]) -> KnowledgeImport:
    async with request.transaction() as tx:
        return await imports.refresh_website(tx, import_id, AUTHOR)


@post("/imports/{import_id:uuid}/publish", status_code=200, summary="Publish an import's drafts")
async def publish_drafts(request: ApiRequest, import_id: FromPath[UUID]) -> dict[str, int]:
    return {"published": await imports.publish_drafts(request.runtime, request.business, import_id, AUTHOR)}


@delete("/imports/{import_id:uuid}", summary="Remove an import, and its entries unless `keep_entries`")
async def remove_import(
    request: ApiRequest, import_id: FromPath[UUID], keep_entries: FromQuery[bool] = False
) -> None:
    await imports.delete_import(request.runtime, request.business, import_id, keep_entries=keep_entries)


@get("/unanswered", summary="Unanswered questions in groups, most asked first")
async def list_unanswered(request: ApiRequest) -> Page[QuestionGroup]:
    return Page(await unanswered.list_unanswered(request.runtime, request.business), None)


@post("/unanswered/answer", summary="Answer questions with a new entry")
async def answer_group(request: ApiRequest, data: JSONBody[AnswerQuestionsBody]) -> Entry:
    return await unanswered.answer_questions(
        request.runtime, request.business, data.question_ids, data.title, data.body, AUTHOR
    )


@post("/unanswered/split", status_code=204, summary="Move questions to a group of their own")
async def split_group(request: ApiRequest, data: JSONBody[QuestionIdsBody]) -> None:
    async with request.transaction() as tx:
        await queries.split_questions(tx, data.question_ids)


@post("/unanswered/dismiss", status_code=204, summary="Dismiss questions")
async def dismiss_group(request: ApiRequest, data: JSONBody[QuestionIdsBody]) -> None:
    async with request.transaction() as tx:
        await queries.dismiss_questions(tx, data.question_ids)


@get("/answers/rated-down", summary="Answers rated down and not yet dealt with, newest first")
async def list_rated_down(request: ApiRequest) -> Page[GivenAnswer]:
    async with request.transaction() as tx:
        return Page(await queries.list_rated_down(tx), None)


@get(ANSWER, summary="An answer that a chat gave, with its question")
async def read_answer(
    request: ApiRequest, conversation_id: FromPath[UUID], number: FromPath[int]
) -> GivenAnswer:
    async with request.transaction() as tx:
        return await queries.get_given_answer(tx, conversation_id, number)


@post(f"{ANSWER}/correct", status_code=200, summary="Answer its question with an entry, edited or new")
async def correct_answer(
    request: ApiRequest,
    conversation_id: FromPath[UUID],
    number: FromPath[int],
    data: JSONBody[AnswerCorrection],
) -> CorrectedAnswer:
    return await corrections.correct_answer(
        request.runtime, request.business, conversation_id, number, data, AUTHOR
    )


@post(f"{ANSWER}/dismiss", status_code=204, summary="Dismiss an answer that was rated down")
async def dismiss_answer(request: ApiRequest, conversation_id: FromPath[UUID], number: FromPath[int]) -> None:
    async with request.transaction() as tx:
        await queries.mark_answer_reviewed(tx, conversation_id, number)


@post("/try", status_code=200, opt=NOT_AUDITED, summary="What a new chat would answer, and why")
async def try_out(request: ApiRequest, data: JSONBody[TryQuestionBody]) -> QuestionTrial:
    return await try_question(request.runtime, request.business, data.question)


HANDLERS = [
    list_entries,
    create_entry,
    read_entry,
    edit_entry,
    delete_entry,
    list_versions,
    roll_back_entry,
    list_imports,
    import_file,
    import_website,
    read_import,
    refresh_import,
    publish_drafts,
    remove_import,
    list_unanswered,
    answer_group,
    split_group,
    dismiss_group,
    list_rated_down,
    read_answer,
    correct_answer,
    dismiss_answer,
    try_out,
]
