"""/admin/audit: who changed what."""

from uuid import UUID

from litestar import get
from litestar.params import FromQuery

from deskbell.accounts.queries import list_audit_entries
from deskbell.accounts.schemas import ListedAuditEntry
from deskbell.api.request import ApiRequest, PageSize
from deskbell.database.pagination import DEFAULT_PAGE_SIZE, Page


@get("/audit", summary="Who changed what, newest first")
async def changes(
    request: ApiRequest,
    record: FromQuery[UUID | None] = None,
    search: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
    limit: PageSize = DEFAULT_PAGE_SIZE,
) -> Page[ListedAuditEntry]:
    async with request.transaction() as tx:
        return await list_audit_entries(
            tx, str(record) if record else None, search=search, cursor=cursor, limit=limit
        )


HANDLERS = [changes]
