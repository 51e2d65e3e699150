"""Middleware that writes the audit log for a whole router. Its guard sets `state.business` and
`state.actor`; the action is the route's `summary`.

The router's guard leaves `state.business` and `state.actor`. The action is the route's `summary`.
"""

import re
from typing import Any

import structlog
from litestar.types import ASGIApp, Message, Receive, Scope, Send
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import delete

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
    """For a route that knows better than its summary and its address. Pass no secret and no message text."""
    connection.state.audit_as = action, record


class _PendingAuditEntry:
    """Pencilled in by the transaction that makes the change, so that a crash cannot part the two.

    Only the response tells whether the request succeeded, and what it made.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection, self._id = connection, new_id()
        self._is_provisional = self._is_final = False

    async def write_provisional(self, tx: Transaction) -> None:
        state = self._connection.state
        if self._is_final or "actor" not in state or "business" not in state:
            return
        if tx.belongs_to(state.business.id) and await tx.has_written():
            self._is_provisional = True
            await self._write(tx, None)

    async def finish(self, status: int, made: str | None = None) -> None:
        """After an error of ours the entry stays, as does what was committed."""
        self._is_final = True
        if status == 500 or (status >= 400 and not self._is_provisional):
            return
        connection = self._connection
        try:
            async with get_runtime(connection).database.transaction(connection.state.business.id) as tx:
                if status < 400:
                    await self._write(tx, made)
                else:
                    await tx.execute(delete(AuditEntry).filter_by(id=self._id))
        except Exception as error:
            # The change has been made, so its author must not be told that it failed.
            route = connection.scope["path_template"]
            log.error("audit entry unfinished", route=route, error=type(error).__name__)

    async def _write(self, tx: Transaction, made: str | None) -> None:
        connection = self._connection
        route, state = connection.route_handler, connection.state
        action, record = state.get("audit_as", (None, None))
        action = (
            action or getattr(route, "summary", None) or route.handler_name.replace("_", " ").capitalize()
        )
        in_address = [
            value for name, value in connection.path_params.items() if name not in ("slug", "token")
        ]
        record = record or next(iter(in_address), made)
        area = _AREA.search(connection.scope["path_template"])
        said = {"action": action, "record": None if record is None else truncate(str(record), 254)}
        entry = AuditEntry(
            tenant_id=tx.tenant_id, id=self._id, actor=state.actor, area=area[1] if area else "", **said
        )
        new = insert(AuditEntry).values(entry.model_dump())
        await tx.execute(new.on_conflict_do_update(index_elements=["tenant_id", "id"], set_=said))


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
    """Of what was just made: the page that the dashboard goes on to, or the `id` that the API returns."""
    headers = dict(start["headers"])
    onward = headers.get(b"location") or headers.get(b"hx-redirect") or b""
    found = re.search(b"(%b)" % _ID, onward) or re.match(b'{"id":"(%b)"' % _ID, first_part.get("body", b""))
    return found[1].decode() if found else None
