"""Your data: imports, exports, retention, erasure and closing the account."""

from typing import Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, FromQuery
from litestar.response import Stream
from msgspec import Struct

from deskbell.accounts.audit_log import AUDITED_READ, NOT_AUDITED, set_audit_details
from deskbell.contacts.queries import get_contact
from deskbell.dashboard.auth import require_role
from deskbell.dashboard.forms import FORM_OVERHEAD_BYTES, Form
from deskbell.dashboard.request import DashboardRequest
from deskbell.exports.schemas import ExportSheet
from deskbell.exports.service import download_response
from deskbell.imports.booking_import import MAX_IMPORTED_BOOKINGS
from deskbell.imports.reader import IMPORT_COLUMNS, MAX_IMPORT_BYTES
from deskbell.imports.schemas import DateOrder, ImportEmails, ImportKind, ImportOptions, ImportReport
from deskbell.imports.service import run_import
from deskbell.infra import clock
from deskbell.infra.errors import attach_field
from deskbell.privacy.account_closure import GRACE_PERIOD, close_account, reopen_account
from deskbell.privacy.erasure import erase_booking, erase_contact, erase_conversation, preview_erasure
from deskbell.privacy.queries import count_upcoming_bookings, get_retention_months
from deskbell.privacy.retention import set_retention_months
from deskbell.privacy.schemas import UpcomingBookingsAction
from deskbell.web.requests import get_client_key

_OWNER_ONLY = require_role("owner")
_MAX_FORM_BYTES = MAX_IMPORT_BYTES + FORM_OVERHEAD_BYTES


class ImportForm(Struct, kw_only=True):
    kind: ImportKind
    file: UploadFile
    dates: DateOrder | Literal["unsure"] = "unsure"
    email: ImportEmails = "none"
    digest: str | None = None


class RetentionForm(Struct):
    months: int


class EraseContactForm(Struct):
    namesakes: tuple[UUID, ...] = ()
    chats: tuple[UUID, ...] = ()


class CloseAccountForm(Struct):
    name: str = ""
    bookings: UpcomingBookingsAction = "keep"


@get("/data")
async def data_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        months = await get_retention_months(tx)
    return await request.render("data/overview.html", months=months)


@get("/data/spreadsheet", summary="Spreadsheet", opt=AUDITED_READ)
async def export_spreadsheet(request: DashboardRequest, of: FromQuery[ExportSheet] = "contacts") -> Stream:
    return download_response(request, of)


@get("/data/everything", summary="Everything", opt=AUDITED_READ | _OWNER_ONLY)
async def export_everything(request: DashboardRequest) -> Stream:
    return download_response(request, "everything")


@get("/data/import")
async def import_page(request: DashboardRequest, kind: FromQuery[ImportKind] = "contacts") -> Response[str]:
    return await _render_import(request, kind, None)


async def _render_import(
    request: DashboardRequest, kind: ImportKind, report: ImportReport | None
) -> Response[str]:
    return await request.render(
        "data/import.html",
        kind=kind,
        report=report,
        columns=IMPORT_COLUMNS[kind],
        max_bytes=MAX_IMPORT_BYTES,
        max_bookings=MAX_IMPORTED_BOOKINGS,
    )


async def _import_upload(request: DashboardRequest, form: ImportForm, *, apply: bool) -> Response[str]:
    options = ImportOptions(dates=None if form.dates == "unsure" else form.dates, email=form.email)
    report = await run_import(
        request.runtime,
        request.business.id,
        form.kind,
        await form.file.read(),
        options,
        apply=apply,
        expected=form.digest,
        client=get_client_key(request),
    )
    return await _render_import(request, form.kind, report)


@post("/data/import/check", request_max_body_size=_MAX_FORM_BYTES, opt=NOT_AUDITED)
async def check_file(request: DashboardRequest, form: Form[ImportForm]) -> Response[str]:
    return await _import_upload(request, form, apply=False)


@post("/data/import", request_max_body_size=_MAX_FORM_BYTES)
async def import_file(request: DashboardRequest, form: Form[ImportForm]) -> Response[str]:
    set_audit_details(request, f"Import {form.kind}")
    return await _import_upload(request, form, apply=True)


@post("/data/retention", summary="Change how long records are kept", opt=_OWNER_ONLY)
async def change_retention(request: DashboardRequest, form: Form[RetentionForm]) -> Response[str]:
    async with request.transaction() as tx:
        await set_retention_months(tx, form.months or None)
    set_audit_details(request, record=f"{form.months} months" if form.months else "For ever")
    notice = "Saved. Older records are deleted each night." if form.months else "Everything is kept."
    return request.done(notice, request.link("data"))


@get("/data/close", opt=_OWNER_ONLY)
async def close_page(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        to_come = await count_upcoming_bookings(tx, clock.now())
    return await request.render("data/close.html", to_come=to_come, days=GRACE_PERIOD.days)


@post("/data/close", summary="Close the account", opt=_OWNER_ONLY)
async def close(request: DashboardRequest, form: Form[CloseAccountForm]) -> Response[str]:
    with attach_field("name"):
        await close_account(request.runtime, request.business, form.name, form.bookings)
    return request.done("Your account is closed.", request.link("data"))


@post("/data/reopen", summary="Reopen the account", opt=_OWNER_ONLY)
async def reopen(request: DashboardRequest) -> Response[str]:
    async with request.transaction() as tx:
        await reopen_account(tx)
    return request.done("Your account is open again.", request.link("data"))


@get("/contacts/{contact_id:uuid}/erase")
async def erase_page(request: DashboardRequest, contact_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        contact = await get_contact(tx, contact_id)
        erasure = await preview_erasure(tx, request.business, contact_id, clock.now())
    return await request.render("data/erase.html", contact=contact, erasure=erasure)


@post("/contacts/{contact_id:uuid}/erase", summary="Erase a contact")
async def erase_one_contact(
    request: DashboardRequest, contact_id: FromPath[UUID], form: Form[EraseContactForm]
) -> Response[str]:
    async with request.transaction() as tx:
        await erase_contact(tx, request.business, contact_id, clock.now(), form.namesakes, form.chats)
    return request.done("That person has been erased.", request.link("contacts"))


@post("/inbox/{chat_id:uuid}/erase", summary="Erase a chat")
async def erase_one_conversation(request: DashboardRequest, chat_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await erase_conversation(tx, request.business, chat_id, clock.now())
    return request.done("That chat has been erased.", request.link("inbox"))


@post("/bookings/{booking_id:uuid}/erase", summary="Erase a booking")
async def erase_one_booking(request: DashboardRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await erase_booking(tx, request.business, booking_id, clock.now())
    return request.done("That booking has been erased.", request.link("bookings", booking_id))


router = Router(
    "/",
    route_handlers=[
        data_page,
        export_spreadsheet,
        export_everything,
        import_page,
        check_file,
        import_file,
        change_retention,
        close_page,
        close,
        reopen,
        erase_page,
        erase_one_contact,
        erase_one_conversation,
        erase_one_booking,
    ],
)
