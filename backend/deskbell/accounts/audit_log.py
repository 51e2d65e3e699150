"""Middleware that writes the audit log for a whole router, so that no route can forget to.

The router's guard sets `state.business` and `state.actor`. The action is the route's `summary`.
"""

import re
from typing import Any

import structlog
from litestar.types import ASGIApp, Message, Receive, Scope, Send

from deskbell.accounts.queries import delete_audit_entry, upsert_audit_entry
from deskbell.accounts.tables import AuditEntry
from deskbell.database.pool import before_commit
from deskbell.database.transaction import Transaction
from deskbell.infra.ids import new_id
from deskbell.infra.text import truncate
from deskbell.web.requests import Connection, get_runtime, is_write_request

NOT_AUDITED = {"audited": False}
"""The `opt` of a POST that only reads, such as a preview."""
AUDITED_READ = {"audited": True}
"""The `opt` of a GET that should leave a trace, such as an export."""

_ID = rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_AREA = re.compile(r"\{slug[^}]*\}(?:/admin)?/([^/]*)")

log = structlog.get_logger()


def set_audit_details(connection: Connection, action: str | None = None, record: object = None) -> None:
    """Overrides the request's action or record in the audit log. Pass no secret and no message text."""
    connection.state.audit_as = action, record


class _PendingAuditEntry:
    """An entry written provisionally in the change's own transaction, so that a crash cannot lose it.

    Only the response tells whether the request succeeded, and what it created.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._id = new_id()
        self._is_provisional = self._is_final = False

    async def write_provisional(self, tx: Transaction) -> None:
        state = self._connection.state
        if self._is_final or "actor" not in state or "business" not in state:
            return
        if tx.belongs_to(state.business.id) and await tx.has_written():
            self._is_provisional = True
            await self._write(tx, None)

    async def finish(self, status: int, created_id: str | None = None) -> None:
        """Completes the entry, or deletes it if the request was rejected. After a 500 it stays as it is."""
        self._is_final = True
        if status == 500 or (status >= 400 and not self._is_provisional):
            return
        connection = self._connection
        try:
            async with get_runtime(connection).database.transaction(connection.state.business.id) as tx:
                if status < 400:
                    await self._write(tx, created_id)
                else:
                    await delete_audit_entry(tx, self._id)
        except Exception as error:
            # The change has been made, so its author must not be told that it failed.
            route = connection.scope["path_template"]
            log.error("audit entry unfinished", route=route, error=type(error).__name__)

    async def _write(self, tx: Transaction, created_id: str | None) -> None:
        connection = self._connection
        route = connection.route_handler
        action, record = connection.state.get("audit_as", (None, None))
        summary = getattr(route, "summary", None) or route.handler_name.replace("_", " ").capitalize()
        in_path = (value for name, value in connection.path_params.items() if name not in ("slug", "token"))
        record = record or next(in_path, created_id)
        area = _AREA.search(connection.scope["path_template"])
        entry = AuditEntry(
            tenant_id=tx.tenant_id,
            id=self._id,
            actor=connection.state.actor,
            action=action or summary,
            area=area[1] if area else "",
            record=None if record is None else truncate(str(record), 254),
        )
        await upsert_audit_entry(tx, entry)


def audit_middleware(app: ASGIApp) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        connection = Connection(scope)
        if not connection.route_handler.opt.get("audited", is_write_request(connection)):
            return await app(scope, receive, send)
        entry = _PendingAuditEntry(connection)
        held: list[Any] = []

        async def record_then_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                return held.append(message)
            if held:
                start = held.pop()
                await entry.finish(start["status"], _find_created_id(start, message))
                await send(start)
            return await send(message)

        with before_commit(entry.write_provisional):
            return await app(scope, receive, record_then_send)

    return serve


def _find_created_id(start: Any, first_part: Any) -> str | None:
    """Finds a new record's id in the dashboard's redirect, or at the start of the API's response."""
    headers = dict(start["headers"])
    target = headers.get(b"location") or headers.get(b"hx-redirect") or b""
    found = re.search(b"(%b)" % _ID, target) or re.match(b'{"id":"(%b)"' % _ID, first_part.get("body", b""))
    return found[1].decode() if found else None
