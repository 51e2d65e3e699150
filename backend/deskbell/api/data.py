"""The owner's API for moving data in and out, and for deleting it. Mounted under /admin."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from litestar import delete, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.response import Stream
from msgspec import Struct

from deskbell.api.owners import business_of, transaction_for
from deskbell.infra import clock
from deskbell.infra.web import Request, client_of, runtime_of
from deskbell.setup.exports.downloads import Download, download
from deskbell.setup.imports.columns import Kind
from deskbell.setup.imports.importing import run_import
from deskbell.setup.imports.moments import DateOrder
from deskbell.setup.imports.reading import check_size
from deskbell.setup.imports.report import Choices, Emails, ImportReport
from deskbell.setup.privacy.closing import ForBookings, close_account, reopen_account
from deskbell.setup.privacy.erasing import Erasure, erase_booking, erase_chat, erase_contact, preview_erasure
from deskbell.setup.privacy.retention import keep_for, months_kept
from deskbell.tenants.auditing import AUDITED_READ, CHANGES_NOTHING, audit_as

Digest = Annotated[
    str | None, QueryParameter(description="Refuses the import if it differs from that preview")
]


class Retention(Struct, frozen=True, forbid_unknown_fields=True):
    months: int | None
    """Null keeps everything."""


class Closing(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    """The business's, as confirmation."""
    bookings: ForBookings


class Closure(Struct, frozen=True):
    deleted_from: datetime | None


async def _import(
    request: Request, kind: Kind, choices: Choices, *, apply: bool, digest: str | None = None
) -> ImportReport:
    file = bytearray()
    async for chunk in request.stream():
        file += chunk
        check_size(len(file))
    asked = runtime_of(request), business_of(request).id, kind, bytes(file), choices
    return await run_import(*asked, apply=apply, expected=digest, client=client_of(request))


@post(
    "/data/imports/{kind:str}/preview",
    status_code=200,
    request_max_body_size=None,
    opt=CHANGES_NOTHING,
    summary="What importing the request's body would do",
)
async def preview_import(
    request: Request, kind: FromPath[Kind], dates: FromQuery[DateOrder | None] = None
) -> ImportReport:
    return await _import(request, kind, Choices(dates=dates), apply=False)


@post(
    "/data/imports/{kind:str}",
    status_code=200,
    request_max_body_size=None,
    summary="Import a CSV or Excel file",
)
async def apply_import(
    request: Request,
    kind: FromPath[Kind],
    dates: FromQuery[DateOrder | None] = None,
    email: FromQuery[Emails] = "none",
    digest: Digest = None,
) -> ImportReport:
    audit_as(request, f"Import {kind}")
    return await _import(request, kind, Choices(dates=dates, email=email), apply=True, digest=digest)


@get("/data/exports/{what:str}", opt=AUDITED_READ, summary="One list as CSV, or everything as a zip")
async def export(request: Request, what: FromPath[Download]) -> Stream:
    return download(request, what)


@get("/contacts/{contact_id:uuid}/erasure", summary="What erasing a contact would involve")
async def erasure(request: Request, contact_id: FromPath[UUID]) -> Erasure:
    async with transaction_for(request) as tx:
        return await preview_erasure(tx, business_of(request), contact_id, clock.now())


@delete("/contacts/{contact_id:uuid}", summary="Erase a contact")
async def erase(
    request: Request,
    contact_id: FromPath[UUID],
    namesakes: FromQuery[list[UUID] | None] = None,
    chats: FromQuery[list[UUID] | None] = None,
) -> None:
    async with transaction_for(request) as tx:
        await erase_contact(tx, business_of(request), contact_id, clock.now(), namesakes or (), chats or ())


@delete("/conversations/{conversation_id:uuid}", summary="Erase a chat")
async def erase_one_chat(request: Request, conversation_id: FromPath[UUID]) -> None:
    async with transaction_for(request) as tx:
        await erase_chat(tx, business_of(request), conversation_id, clock.now())


@delete("/bookings/{booking_id:uuid}", summary="Erase a booking")
async def erase_one_booking(request: Request, booking_id: FromPath[UUID]) -> None:
    async with transaction_for(request) as tx:
        await erase_booking(tx, business_of(request), booking_id, clock.now())


@get("/data/retention", summary="How long records are kept")
async def retention(request: Request) -> Retention:
    async with transaction_for(request) as tx:
        return Retention(await months_kept(tx))


@put("/data/retention", summary="Change how long records are kept")
async def change_retention(request: Request, data: JSONBody[Retention]) -> Retention:
    async with transaction_for(request) as tx:
        await keep_for(tx, data.months)
    audit_as(request, record=f"{data.months} months" if data.months else "For ever")
    return data


@get("/data/closure", summary="When the account will be deleted, if it is closed")
async def closure(request: Request) -> Closure:
    return Closure(business_of(request).deleted_from)


@post("/data/closure", status_code=200, summary="Close the account")
async def close(request: Request, data: JSONBody[Closing]) -> Closure:
    return Closure(await close_account(runtime_of(request), business_of(request), data.name, data.bookings))


@delete("/data/closure", summary="Reopen the account")
async def reopen(request: Request) -> None:
    async with transaction_for(request) as tx:
        await reopen_account(tx)


HANDLERS = [
    *(preview_import, apply_import, export, erasure, erase, erase_one_chat, erase_one_booking),
    *(retention, change_retention, closure, close, reopen),
]
