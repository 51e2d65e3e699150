"""Knowledge: entries, imports, unanswered questions, and a box to try a question."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeVar
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, FromQuery, QueryParameter
from msgspec import Meta, Struct
from msgspec.structs import asdict

from deskbell.accounts.audit_log import NOT_AUDITED
from deskbell.chat.preview import try_question
from deskbell.dashboard.auth import require_role
from deskbell.dashboard.display import ENTRY_FIELDS
from deskbell.dashboard.forms import FORM_OVERHEAD_BYTES, Form
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.pagination import Page
from deskbell.infra.archives import MAX_FILE_BYTES
from deskbell.infra.errors import BadInput, attach_field
from deskbell.infra.text import pluralize, truncate
from deskbell.knowledge.imports import (
    complete_website_url,
    delete_import,
    import_file,
    import_website,
    publish_drafts,
    refresh_website,
    reschedule_website,
)
from deskbell.knowledge.queries import (
    count_entries,
    dismiss_questions,
    get_entry,
    has_unanswered,
    list_entries,
    list_imports,
    list_versions,
    split_questions,
)
from deskbell.knowledge.readers.upload import FORMATS
from deskbell.knowledge.schemas import (
    MAX_BODY_LENGTH,
    MAX_TITLE_LENGTH,
    Audience,
    EntryContent,
    EntryFilters,
    EntryKind,
    EntryStatus,
    Validation,
    parse_content,
)
from deskbell.knowledge.service import create_entry, delete_entry, edit_entry, roll_back_entry
from deskbell.knowledge.unanswered import answer_questions, list_unanswered

# The longest entry, in a script whose every character takes nine bytes in a form.
MAX_FORM_BYTES = 3_000_000
PAGE_SIZE = 20

T = TypeVar("T")
Offset = Annotated[int, QueryParameter(ge=0)]


class EntryForm(EntryContent, frozen=True, kw_only=True):
    """The page holds every field, so one that is missing has been emptied. These four cannot be."""

    field_labels = ENTRY_FIELDS

    kind: EntryKind
    status: EntryStatus
    audience: Audience
    validation: Validation


class KnowledgeImportForm(Struct, kw_only=True):
    status: Literal["draft", "published"] = "draft"


class FileImportForm(KnowledgeImportForm):
    file: UploadFile


class WebsiteImportForm(KnowledgeImportForm):
    address: str = ""
    refresh_days: int = 0


class ImportScheduleForm(Struct):
    refresh_days: int


class RemoveImportForm(Struct):
    entries: Literal["keep", "delete"]


class QuestionGroupForm(Struct, kw_only=True):
    questions: tuple[Annotated[tuple[UUID, ...], str.split], ...] = ()
    """Each ticked box or hidden field holds the ids of one or more questions."""

    @property
    def question_ids(self) -> list[UUID]:
        if not self.questions:
            raise BadInput("Tick at least one question.")
        return [question_id for ticked in self.questions for question_id in ticked]


class AnswerGroupForm(QuestionGroupForm):
    field_labels = ENTRY_FIELDS

    title: Annotated[str, Meta(max_length=MAX_TITLE_LENGTH)]
    body: Annotated[str, Meta(max_length=MAX_BODY_LENGTH)]


class TryQuestionForm(Struct):
    question: str = ""


def slice_page(items: Sequence[T], offset: int) -> Page[T]:
    end = offset + PAGE_SIZE
    return Page(list(items[offset:end]), str(end) if end < len(items) else None)


@get("/")
async def entries_page(
    request: DashboardRequest,
    search: FromQuery[str] = "",
    show: FromQuery[EntryStatus | Literal["stale", "internal", ""]] = "",
    kind: FromQuery[EntryKind | Literal[""]] = "",
    source: Annotated[UUID | None, QueryParameter(name="import")] = None,
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    filters = EntryFilters(
        status=show if show in ("draft", "published", "unpublished") else None,
        audience="internal" if show == "internal" else None,
        stale=show == "stale",
        kind=kind or None,
        import_id=source,
        search=search,
    )
    async with request.transaction() as tx:
        page = await list_entries(tx, request.today, filters, cursor=cursor)
        counts, unanswered = await count_entries(tx, request.today), await has_unanswered(tx)
    return await request.render(
        "knowledge/list.html",
        page=page,
        cursor=cursor,
        filters=filters,
        is_filtered=filters != EntryFilters(),
        show=show,
        counts=counts,
        unanswered=unanswered,
    )


@get("/new")
async def new_entry_page(request: DashboardRequest, title: FromQuery[str] = "") -> Response[str]:
    return await request.render(
        "knowledge/editor.html", entry=None, content=EntryContent(title=truncate(title, MAX_TITLE_LENGTH))
    )


@post("/new", summary="Write an entry", request_max_body_size=MAX_FORM_BYTES)
async def add_entry(request: DashboardRequest, form: Form[EntryForm]) -> Response[str]:
    content = parse_content(asdict(form))
    await create_entry(request.runtime, request.business, content, request.author)
    return request.done("Entry added.", request.link("knowledge"))


@get("/{entry_id:uuid}")
async def entry_page(request: DashboardRequest, entry_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        entry = await get_entry(tx, entry_id)
    return await request.render("knowledge/editor.html", entry=entry, content=entry.content)


@post("/{entry_id:uuid}", summary="Edit an entry", request_max_body_size=MAX_FORM_BYTES)
async def save_entry(
    request: DashboardRequest, entry_id: FromPath[UUID], version: FromQuery[int], form: Form[EntryForm]
) -> Response[str]:
    changes = asdict(parse_content(asdict(form)))
    await edit_entry(request.runtime, request.business, entry_id, changes, request.author, version=version)
    return request.done("Saved.", request.link("knowledge", entry_id))


@post("/{entry_id:uuid}/review", summary="Mark an entry as reviewed")
async def mark_reviewed(request: DashboardRequest, entry_id: FromPath[UUID]) -> Response[str]:
    changes = {"reviewed_on": request.today}
    await edit_entry(request.runtime, request.business, entry_id, changes, request.author, "Reviewed")
    return request.done("Marked as reviewed today.", request.link("knowledge", entry_id))


@post("/{entry_id:uuid}/delete", summary="Delete an entry")
async def remove_entry(request: DashboardRequest, entry_id: FromPath[UUID]) -> Response[str]:
    await delete_entry(request.runtime, request.business, entry_id)
    return request.done("Entry deleted.", request.link("knowledge"))


@get("/{entry_id:uuid}/versions")
async def versions_page(
    request: DashboardRequest, entry_id: FromPath[UUID], cursor: Offset = 0
) -> Response[str]:
    async with request.transaction() as tx:
        versions = await list_versions(tx, entry_id)
    page = slice_page(list(zip(versions, [*versions[1:], None], strict=True)), cursor)
    return await request.render(
        "knowledge/history.html", entry_id=entry_id, current=versions[0], page=page, cursor=cursor
    )


@post("/{entry_id:uuid}/versions/{number:int}/restore", summary="Go back to an earlier version")
async def restore_version(
    request: DashboardRequest, entry_id: FromPath[UUID], number: FromPath[int]
) -> Response[str]:
    await roll_back_entry(request.runtime, request.business, entry_id, number, request.author)
    return request.done(f"Version {number} is back.", request.link("knowledge", entry_id))


def _redirect_to_imports(request: DashboardRequest, notice: str) -> Response[str]:
    return request.done(notice, request.link("knowledge", "imports"))


@get("/imports")
async def imports_page(request: DashboardRequest, cursor: Offset = 0) -> Response[str]:
    async with request.transaction() as tx:
        page = slice_page(await list_imports(tx), cursor)
    return await request.render(
        "knowledge/imports.html",
        page=page,
        cursor=cursor,
        suffixes=[*FORMATS, ".zip"],
        max_bytes=MAX_FILE_BYTES,
    )


@post("/imports/file", summary="Import a file", request_max_body_size=MAX_FILE_BYTES + FORM_OVERHEAD_BYTES)
async def upload_file(request: DashboardRequest, form: Form[FileImportForm]) -> Response[str]:
    content = await form.file.read()
    async with request.transaction() as tx:
        with attach_field("file"):
            await import_file(
                tx, form.file.filename, content, request.author, as_drafts=form.status == "draft"
            )
    return _redirect_to_imports(request, "We’re reading your file. You can leave this page.")


@post("/imports/website", summary="Import a website")
async def add_website(request: DashboardRequest, form: Form[WebsiteImportForm]) -> Response[str]:
    async with request.transaction() as tx:
        with attach_field("address"):
            url = complete_website_url(form.address)
            await import_website(
                tx, url, request.author, as_drafts=form.status == "draft", refresh_days=form.refresh_days
            )
    return _redirect_to_imports(request, "We’re reading your website. You can leave this page.")


@post("/imports/{import_id:uuid}/refresh", summary="Import a website again")
async def refresh_import(request: DashboardRequest, import_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await refresh_website(tx, import_id, request.author)
    return _redirect_to_imports(request, "We’re reading the website again.")


@post("/imports/{import_id:uuid}/schedule", summary="Change how often a website is read")
async def reschedule_import(
    request: DashboardRequest, import_id: FromPath[UUID], form: Form[ImportScheduleForm]
) -> Response[str]:
    async with request.transaction() as tx:
        await reschedule_website(tx, import_id, request.author, form.refresh_days)
    return _redirect_to_imports(request, "Schedule saved. We’re reading the website again now.")


@post("/imports/{import_id:uuid}/publish", summary="Publish an import's drafts")
async def publish_import(request: DashboardRequest, import_id: FromPath[UUID]) -> Response[str]:
    published = await publish_drafts(request.runtime, request.business, import_id, request.author)
    return _redirect_to_imports(
        request,
        f"Published {pluralize(published, 'draft')}." if published else "There was nothing to publish.",
    )


@post("/imports/{import_id:uuid}/remove", summary="Remove an import")
async def discard_import(
    request: DashboardRequest, import_id: FromPath[UUID], form: Form[RemoveImportForm]
) -> Response[str]:
    await delete_import(request.runtime, request.business, import_id, keep_entries=form.entries == "keep")
    return _redirect_to_imports(request, "Import removed.")


@get("/unanswered")
async def unanswered_page(request: DashboardRequest, cursor: Offset = 0) -> Response[str]:
    page = slice_page(await list_unanswered(request.runtime, request.business), cursor)
    return await request.render("knowledge/unanswered.html", page=page, cursor=cursor)


@post("/unanswered/answer", summary="Answer questions with a new entry")
async def answer_unanswered(request: DashboardRequest, form: Form[AnswerGroupForm]) -> Response[str]:
    await answer_questions(
        request.runtime, request.business, form.question_ids, form.title, form.body, request.author
    )
    notice = "Published. The next visitor who asks will get your answer."
    return request.done(notice, request.link("knowledge", "unanswered"))


@post("/unanswered/split", summary="Take questions out of their group")
async def split_unanswered(request: DashboardRequest, form: Form[QuestionGroupForm]) -> Response[str]:
    async with request.transaction() as tx:
        await split_questions(tx, form.question_ids)
    return request.done("Moved to a group of their own.", request.link("knowledge", "unanswered"))


@post("/unanswered/dismiss", summary="Dismiss questions")
async def dismiss_unanswered(request: DashboardRequest, form: Form[QuestionGroupForm]) -> Response[str]:
    async with request.transaction() as tx:
        await dismiss_questions(tx, form.question_ids)
    return request.done("Dismissed.", request.link("knowledge", "unanswered"))


@get("/try", opt=require_role("staff"))
async def try_page(request: DashboardRequest) -> Response[str]:
    return await request.render("knowledge/try.html", question="", trial=None)


# A write, because it can spend the business's budget for an LLM.
@post("/try", opt=NOT_AUDITED | require_role("staff"))
async def submit_question(request: DashboardRequest, form: Form[TryQuestionForm]) -> Response[str]:
    trial = await try_question(request.runtime, request.business, form.question)
    return await request.render("knowledge/try.html", question=form.question, trial=trial)


router = Router(
    "/knowledge",
    route_handlers=[
        entries_page,
        new_entry_page,
        add_entry,
        entry_page,
        save_entry,
        mark_reviewed,
        remove_entry,
        versions_page,
        restore_version,
        imports_page,
        upload_file,
        add_website,
        refresh_import,
        reschedule_import,
        publish_import,
        discard_import,
        unanswered_page,
        answer_unanswered,
        split_unanswered,
        dismiss_unanswered,
        try_page,
        submit_question,
    ],
)
