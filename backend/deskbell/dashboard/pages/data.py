"""Moving data in and out, how long it is kept, erasing, and closing the account."""

from typing import Literal
from uuid import UUID

from litestar import Response, Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, FromQuery, MultipartBody, URLEncodedBody
from litestar.response import Stream
from msgspec import Struct

from deskbell.contacts.listing import get_contact
from deskbell.dashboard.guards import ring
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.knowledge.imports import FORM_OVERHEAD_BYTES
from deskbell.infra import clock
from deskbell.infra.web import client_of
from deskbell.setup.exports.downloads import download
from deskbell.setup.exports.spreadsheets import Sheet
from deskbell.setup.imports.bookings import MOST_BOOKINGS
from deskbell.setup.imports.columns import COLUMNS, Kind
from deskbell.setup.imports.importing import run_import
from deskbell.setup.imports.moments import DateOrder
from deskbell.setup.imports.reading import MAX_BYTES
from deskbell.setup.imports.report import Choices, Emails, ImportReport
from deskbell.setup.privacy.closing import GRACE, ForBookings, close_account, count_to_come, reopen_account
from deskbell.setup.privacy.erasing import erase_booking, erase_chat, erase_contact, preview_erasure
from deskbell.setup.privacy.retention import keep_for, months_kept
from deskbell.tenants.auditing import AUDITED_READ, CHANGES_NOTHING, audit_as

_OWNER = ring("owner")
_LARGEST = MAX_BYTES + FORM_OVERHEAD_BYTES


class ImportForm(Struct, kw_only=True):
    kind: Kind
    file: UploadFile
    dates: DateOrder | Literal["unsure"] = "unsure"
    email: Emails = "none"
    digest: str | None = None


class Period(Struct):
    months: int


class Erasing(Struct):
    """A form sends one ticked box as a single value."""

    namesakes: list[UUID] | UUID = []
    chats: list[UUID] | UUID = []


class Closing(Struct):
    name: str = ""
    bookings: ForBookings = "keep"


@get("/data")
async def overview(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        months = await months_kept(tx)
    return await request.page("data/overview.html", months=months)


@get("/data/spreadsheet", opt=AUDITED_READ)
async def spreadsheet(request: OfficeRequest, of: FromQuery[Sheet] = "contacts") -> Stream:
    return download(request, of)


@get("/data/everything", opt=AUDITED_READ | _OWNER)
async def everything(request: OfficeRequest) -> Stream:
    return download(request, "everything")


@get("/data/import")
async def import_page(request: OfficeRequest, kind: FromQuery[Kind] = "contacts") -> Response[str]:
    return await _import_page(request, kind, None)


async def _import_page(request: OfficeRequest, kind: Kind, report: ImportReport | None) -> Response[str]:
    limits = {"max_bytes": MAX_BYTES, "most_bookings": MOST_BOOKINGS}
    return await request.page("data/import.html", kind=kind, report=report, columns=COLUMNS[kind], **limits)


async def _run(request: OfficeRequest, form: ImportForm, *, apply: bool) -> Response[str]:
    choices = Choices(dates=None if form.dates == "unsure" else form.dates, email=form.email)
    asked = request.runtime, request.business.id, form.kind, await form.file.read(), choices
    report = await run_import(*asked, apply=apply, expected=form.digest, client=client_of(request))
    return await _import_page(request, form.kind, report)


@post("/data/import/check", request_max_body_size=_LARGEST, opt=CHANGES_NOTHING)
async def check_file(request: OfficeRequest, data: MultipartBody[ImportForm]) -> Response[str]:
    return await _run(request, data, apply=False)


@post("/data/import", request_max_body_size=_LARGEST)
async def import_file(request: OfficeRequest, data: MultipartBody[ImportForm]) -> Response[str]:
    audit_as(request, f"Import {data.kind}")
    return await _run(request, data, apply=True)


@post("/data/retention", summary="Change how long records are kept", opt=_OWNER)
async def change_retention(request: OfficeRequest, data: URLEncodedBody[Period]) -> Response[str]:
    async with request.transaction() as tx:
        await keep_for(tx, data.months or None)
    audit_as(request, record=f"{data.months} months" if data.months else "For ever")
    notice = "Saved. Older records are deleted each night." if data.months else "Everything is kept."
    return request.done(notice, request.link("data"))


@get("/data/close", opt=_OWNER)
async def ask_to_close(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        to_come = await count_to_come(tx, clock.now())
    return await request.page("data/close.html", to_come=to_come, days=GRACE.days)


@post("/data/close", summary="Close the account", opt=_OWNER)
async def close(request: OfficeRequest, data: URLEncodedBody[Closing]) -> Response[str]:
    await close_account(request.runtime, request.business, data.name, data.bookings)
    return request.done("Your account is closed.", request.link("data"))


@post("/data/reopen", summary="Reopen the account", opt=_OWNER)
async def reopen(request: OfficeRequest) -> Response[str]:
    async with request.transaction() as tx:
        await reopen_account(tx)
    return request.done("Your account is open again.", request.link("data"))


@get("/contacts/{contact_id:uuid}/erase")
async def ask_to_erase(request: OfficeRequest, contact_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        contact = await get_contact(tx, contact_id)
        erasure = await preview_erasure(tx, request.business, contact_id, clock.now())
    return await request.page("data/erase.html", contact=contact, erasure=erasure)


@post("/contacts/{contact_id:uuid}/erase", summary="Erase a contact")
async def erase(
    request: OfficeRequest, contact_id: FromPath[UUID], data: URLEncodedBody[Erasing]
) -> Response[str]:
    namesakes, chats = (each if isinstance(each, list) else [each] for each in (data.namesakes, data.chats))
    async with request.transaction() as tx:
        await erase_contact(tx, request.business, contact_id, clock.now(), namesakes, chats)
    return request.done("That person has been erased.", request.link("contacts"))


@post("/inbox/{chat_id:uuid}/erase", summary="Erase a chat")
async def erase_one_chat(request: OfficeRequest, chat_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await erase_chat(tx, request.business, chat_id, clock.now())
    return request.done("That chat has been erased.", request.link("inbox"))


@post("/bookings/{booking_id:uuid}/erase", summary="Erase a booking")
async def erase_one_booking(request: OfficeRequest, booking_id: FromPath[UUID]) -> Response[str]:
    async with request.transaction() as tx:
        await erase_booking(tx, request.business, booking_id, clock.now())
    return request.done("That booking has been erased.", request.link("bookings", booking_id))


router = Router(
    "/",
    route_handlers=[
        *(overview, spreadsheet, everything, import_page, check_file, import_file),
        *(change_retention, ask_to_close, close, reopen, ask_to_erase, erase),
        *(erase_one_chat, erase_one_booking),
    ],
)
