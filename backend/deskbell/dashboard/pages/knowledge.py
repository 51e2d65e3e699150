"""Knowledge: entries, imports, unanswered questions, and a box to try a question."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, FromQuery, MultipartBody, QueryParameter, URLEncodedBody
from msgspec import Struct
from msgspec.structs import asdict

from deskbell.accounts.audit_log import NOT_AUDITED
from deskbell.chat.question_trial import try_question
from deskbell.dashboard.auth import require_role
from deskbell.dashboard.display import ENTRY_FIELDS
from deskbell.dashboard.forms import FORM_OVERHEAD_BYTES
from deskbell.dashboard.pagination import Offset, paginate_list
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.archives import MAX_FILE_BYTES
from deskbell.infra.errors import BadInput
from deskbell.infra.text import pluralize, truncate
from deskbell.knowledge.imports import (
    delete_import,
    import_file,
    import_website,
    publish_drafts,
    refresh_website,
)
from deskbell.knowledge.queries import (
    count_entries,
    dismiss_questions,
    get_entry,
    get_import,
    has_unanswered,
    list_entries,
    list_imports,
    list_versions,
)
from deskbell.knowledge.readers.upload import FORMATS
from deskbell.knowledge.schemas import (
    MAX_TITLE_LENGTH,
    EntryContent,
    EntryFilters,
    EntryKind,
    EntryStatus,
    parse_content,
)
from deskbell.knowledge.service import create_entry, delete_entry, edit_entry, roll_back_entry
from deskbell.knowledge.unanswered import answer_questions, list_unanswered

# The longest entry, in a script whose every character takes nine bytes in a form.
MAX_FORM_BYTES = 3_000_000


def _parse_entry_form(form: Mapping[str, Any]) -> EntryContent:
    """The form holds every field, so one that is missing has been emptied."""
    fields = {name: form.get(name, "") for name in EntryContent.__struct_fields__}
    fields["questions"] = str(fields["questions"]).splitlines()
    for name in ("effective_on", "reviewed_on"):
        fields[name] = fields[name] or None
    with _reword_entry_errors():
        return parse_content(fields)


@contextmanager
def _reword_entry_errors() -> Iterator[None]:
    """Rewords "title: Expected `str` of length <= 500" and its like, with the field's label."""
    try:
        yield
    except BadInput as error:
        name, _, cause = str(error).partition(": ")
        if not (label := ENTRY_FIELDS.get(name.partition("[")[0])):
            raise
        if longest := re.search(r"<= (\d+)", cause):
            unit = "lines" if "array" in cause else "characters a line" if "[" in name else "characters"
            raise BadInput(f"“{label}” can have at most {int(longest[1]):,} {unit}.") from None
        raise BadInput(f"Please fill in “{label}”." if ">= 1" in cause else f"“{label}”: {cause}") from None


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


@post("/new", summary="Write an entry")
async def add_entry(request: DashboardRequest) -> Response[str]:
    content = _parse_entry_form(await request.form())
    await create_entry(request.runtime, request.business, content, request.author)
    return request.done("Entry added.", request.link("knowledge"))


@get("/{entry_id:uuid}")
async def entry_page(request: DashboardRequest, entry_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        entry = await get_entry(tx, entry_id)
    return await request.render("knowledge/editor.html", entry=entry, content=entry.content)


@post("/{entry_id:uuid}", summary="Edit an entry")
async def save_entry(
    request: DashboardRequest, entry_id: FromPath[UUID], version: FromQuery[int]
) -> Response[str]:
    changes = asdict(_parse_entry_form(await request.form()))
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
    page = paginate_list(list(zip(versions, [*versions[1:], None], strict=True)), cursor)
    return await request.render(
        "knowledge/history.html", entry_id=entry_id, current=versions[0], page=page, cursor=cursor
    )


@post("/{entry_id:uuid}/versions/{number:int}/restore", summary="Go back to an earlier version")
async def restore_version(
    request: DashboardRequest, entry_id: FromPath[UUID], number: FromPath[int]
) -> Response[str]:
    await roll_back_entry(request.runtime, request.business, entry_id, number, request.author)
    return request.done(f"Version {number} is back.", request.link("knowledge", entry_id))


_entries_router = Router(
    "/",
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
    ],
    request_max_body_size=MAX_FORM_BYTES,
)


class KnowledgeImportForm(Struct, kw_only=True):
    status: Literal["draft", "published"] = "draft"


class FileImportForm(KnowledgeImportForm):
    file: UploadFile


class WebsiteImportForm(KnowledgeImportForm):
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


class ImportScheduleForm(Struct):
    refresh_days: int


class RemoveImportForm(Struct):
    entries: Literal["keep", "delete"]


def _redirect_to_imports(request: DashboardRequest, notice: str) -> Response[str]:
    return request.done(notice, request.link("knowledge", "imports"))


@get("/")
async def imports_page(request: DashboardRequest, cursor: Offset = 0) -> Response[str]:
    async with request.transaction() as tx:
        page = paginate_list(await list_imports(tx), cursor)
    return await request.render(
        "knowledge/imports.html",
        page=page,
        cursor=cursor,
        suffixes=[*FORMATS, ".zip"],
        max_bytes=MAX_FILE_BYTES,
    )


@post("/file", summary="Import a file", request_max_body_size=MAX_FILE_BYTES + FORM_OVERHEAD_BYTES)
async def upload_file(request: DashboardRequest, data: MultipartBody[FileImportForm]) -> Response[str]:
    content = await data.file.read()
    async with request.transaction() as tx:
        await import_file(tx, data.file.filename, content, request.author, as_drafts=data.status == "draft")
    return _redirect_to_imports(request, "We’re reading your file. You can leave this page.")


@post("/website", summary="Import a website")
async def add_website(request: DashboardRequest, data: URLEncodedBody[WebsiteImportForm]) -> Response[str]:
    async with request.transaction() as tx:
        await import_website(
            tx, data.url, request.author, as_drafts=data.status == "draft", refresh_days=data.refresh_days
        )
    return _redirect_to_imports(request, "We’re reading your website. You can leave this page.")


@post("/{import_id:uuid}/refresh", summary="Import a website again")
async def refresh_import(request: DashboardRequest, import_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await refresh_website(tx, import_id, request.author)
    return _redirect_to_imports(request, "We’re reading the website again.")


@post("/{import_id:uuid}/schedule", summary="Change how often a website is read")
async def reschedule_import(
    request: DashboardRequest, import_id: FromPath[UUID], data: URLEncodedBody[ImportScheduleForm]
) -> Response[str]:
    async with request.transaction() as tx:
        if not (site := await get_import(tx, import_id)).url:
            raise BadInput("Only a website can have a schedule.")
        await import_website(
            tx, site.url, request.author, as_drafts=site.as_drafts, refresh_days=data.refresh_days
        )
    return _redirect_to_imports(request, "Schedule saved. We’re reading the website again now.")


@post("/{import_id:uuid}/publish", summary="Publish an import's drafts")
async def publish_import(request: DashboardRequest, import_id: FromPath[UUID]) -> Response[str]:
    published = await publish_drafts(request.runtime, request.business, import_id, request.author)
    return _redirect_to_imports(
        request,
        f"Published {pluralize(published, 'draft')}." if published else "There was nothing to publish.",
    )


@post("/{import_id:uuid}/remove", summary="Remove an import")
async def discard_import(
    request: DashboardRequest, import_id: FromPath[UUID], data: URLEncodedBody[RemoveImportForm]
) -> Response[str]:
    await delete_import(request.runtime, request.business, import_id, keep_entries=data.entries == "keep")
    return _redirect_to_imports(request, "Import removed.")


_imports_router = Router(
    "/imports",
    route_handlers=[
        imports_page,
        upload_file,
        add_website,
        refresh_import,
        reschedule_import,
        publish_import,
        discard_import,
    ],
)


class QuestionGroupForm(Struct):
    questions: str
    """Their ids, with spaces between."""

    @property
    def question_ids(self) -> list[UUID]:
        try:
            return [UUID(each) for each in self.questions.split()]
        except ValueError:
            raise BadInput("Those are not questions from this page. Reload it and try again.") from None


class AnswerGroupForm(QuestionGroupForm):
    title: str = ""
    body: str = ""


@get("/")
async def unanswered_page(request: DashboardRequest, cursor: Offset = 0) -> Response[str]:
    page = paginate_list(await list_unanswered(request.runtime, request.business), cursor)
    return await request.render("knowledge/unanswered.html", page=page, cursor=cursor)


@post("/answer", summary="Answer questions with a new entry")
async def answer_unanswered(
    request: DashboardRequest, data: URLEncodedBody[AnswerGroupForm]
) -> Response[str]:
    with _reword_entry_errors():
        await answer_questions(
            request.runtime, request.business, data.question_ids, data.title, data.body, request.author
        )
    notice = "Published. The next visitor who asks will get your answer."
    return request.done(notice, request.link("knowledge", "unanswered"))


@post("/dismiss", summary="Dismiss questions")
async def dismiss_unanswered(
    request: DashboardRequest, data: URLEncodedBody[QuestionGroupForm]
) -> Response[str]:
    async with request.transaction() as tx:
        await dismiss_questions(tx, data.question_ids)
    return request.done("Dismissed.", request.link("knowledge", "unanswered"))


_unanswered_router = Router(
    "/unanswered", route_handlers=[unanswered_page, answer_unanswered, dismiss_unanswered]
)


class TryQuestionForm(Struct):
    question: str = ""


@get("/")
async def try_page(request: DashboardRequest) -> Response[str]:
    return await request.render("knowledge/try.html", question="", trial=None)


# A write, because it can spend the business's budget for a language model.
@post("/", opt=NOT_AUDITED)
async def submit_question(request: DashboardRequest, data: URLEncodedBody[TryQuestionForm]) -> Response[str]:
    trial = await try_question(request.runtime, request.business, data.question)
    return await request.render("knowledge/try.html", question=data.question, trial=trial)


_try_router = Router("/try", route_handlers=[try_page, submit_question], opt=require_role("staff"))

router = Router(
    "/knowledge", route_handlers=[_entries_router, _imports_router, _try_router, _unanswered_router]
)
