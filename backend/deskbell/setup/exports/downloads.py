"""Exports as HTTP responses, for the dashboard and the API alike."""

from typing import Literal

from litestar.response import Stream

from deskbell.infra import clock
from deskbell.infra.web import STREAM_HEADERS, Request, runtime_of
from deskbell.setup.exports.everything import everything
from deskbell.setup.exports.spreadsheets import Sheet, spreadsheet
from deskbell.tenants.auditing import audit_as

Download = Literal[Sheet, "everything"]


def download(request: Request, what: Download) -> Stream:
    database, business = runtime_of(request).database, request.state.business
    if what == "everything":
        content, suffix, kind = everything(database, business), "zip", "application/zip"
    else:
        content, suffix, kind = spreadsheet(database, business, what), "csv", "text/csv"
    audit_as(request, "Download the audit log" if what == "audit" else f"Download {what}")
    name = f"{business.slug}-{what}-{business.today(clock.now())}.{suffix}"
    headers = STREAM_HEADERS | {"Content-Disposition": f'attachment; filename="{name}"'}
    return Stream(content, media_type=kind, headers=headers)
