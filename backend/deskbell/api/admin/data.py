"""/admin/data: imports, exports, retention and closing the account."""

from datetime import datetime
from typing import Annotated

from litestar import delete, get, post, put
from litestar.params import FromPath, FromQuery, JSONBody, QueryParameter
from litestar.response import Stream
from msgspec import Struct

from deskbell.accounts.audit_log import AUDITED_READ, NOT_AUDITED, set_audit_details
from deskbell.api.request import ApiRequest
from deskbell.exports.schemas import ExportKind
from deskbell.exports.service import download_response
from deskbell.imports.reader import check_import_size
from deskbell.imports.schemas import DateOrder, ImportEmails, ImportKind, ImportOptions, ImportReport
from deskbell.imports.service import run_import
from deskbell.privacy.account_closure import close_account, reopen_account
from deskbell.privacy.queries import get_retention_months
from deskbell.privacy.retention import set_retention_months
from deskbell.privacy.schemas import UpcomingBookingsAction

DigestParam = Annotated[
    str | None, QueryParameter(description="Refuses the import if it differs from that preview")
]


class RetentionPeriod(Struct, frozen=True, forbid_unknown_fields=True):
    months: int | None
    """Null keeps everything."""


class CloseAccountBody(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    """The business's, as confirmation."""
    bookings: UpcomingBookingsAction


class AccountClosure(Struct, frozen=True):
    deleted_from: datetime | None


async def _import_upload(
    request: ApiRequest, kind: ImportKind, options: ImportOptions, *, apply: bool, digest: str | None = None
) -> ImportReport:
    file = await request.read_upload(check_import_size)
    return await run_import(
        request.runtime,
        request.business.id,
        kind,
        file,
        options,
        apply=apply,
        expected=digest,
        client=request.client_key,
    )


@post(
    "/data/imports/{kind:str}/preview",
    status_code=200,
    request_max_body_size=None,
    opt=NOT_AUDITED,
    summary="What importing the request's body would do",
)
async def preview_import(
    request: ApiRequest, kind: FromPath[ImportKind], dates: FromQuery[DateOrder | None] = None
) -> ImportReport:
    return await _import_upload(request, kind, ImportOptions(dates=dates), apply=False)


@post(
    "/data/imports/{kind:str}",
    status_code=200,
    request_max_body_size=None,
    summary="Import a CSV or Excel file",
)
async def apply_import(
    request: ApiRequest,
    kind: FromPath[ImportKind],
    dates: FromQuery[DateOrder | None] = None,
    email: FromQuery[ImportEmails] = "none",
    digest: DigestParam = None,
) -> ImportReport:
    set_audit_details(request, f"Import {kind}")
    return await _import_upload(
        request, kind, ImportOptions(dates=dates, email=email), apply=True, digest=digest
    )


@get("/data/exports/{what:str}", opt=AUDITED_READ, summary="One list as CSV, or everything as a zip")
async def export(request: ApiRequest, what: FromPath[ExportKind]) -> Stream:
    return download_response(request, what)


@get("/data/retention", summary="How long records are kept")
async def retention(request: ApiRequest) -> RetentionPeriod:
    async with request.transaction() as tx:
        return RetentionPeriod(await get_retention_months(tx))


@put("/data/retention", summary="Change how long records are kept")
async def change_retention(request: ApiRequest, data: JSONBody[RetentionPeriod]) -> RetentionPeriod:
    async with request.transaction() as tx:
        await set_retention_months(tx, data.months)
    set_audit_details(request, record=f"{data.months} months" if data.months else "For ever")
    return data


@get("/data/closure", summary="When the account will be deleted, if it is closed")
async def closure(request: ApiRequest) -> AccountClosure:
    return AccountClosure(request.business.deleted_from)


@post("/data/closure", status_code=200, summary="Close the account")
async def close(request: ApiRequest, data: JSONBody[CloseAccountBody]) -> AccountClosure:
    return AccountClosure(await close_account(request.runtime, request.business, data.name, data.bookings))


@delete("/data/closure", summary="Reopen the account")
async def reopen(request: ApiRequest) -> None:
    async with request.transaction() as tx:
        await reopen_account(tx)


HANDLERS = [preview_import, apply_import, export, retention, change_retention, closure, close, reopen]
