"""Idempotency for forms: a repeated `client_id` changes nothing, and gets the first response.

`ui.form` gives each form a `client_id`, which the script replaces after each success. The first transaction
that writes also claims that id, so neither a crash nor a race can save a form twice.
"""

import asyncio
import base64
import hashlib
import hmac
from contextlib import suppress
from typing import Any

import msgspec
import structlog
from cryptography.fernet import Fernet
from litestar.datastructures import UploadFile
from litestar.types import ASGIApp, Receive, Scope, Send

from deskbell.dashboard.auth import SESSION_COOKIE
from deskbell.dashboard.rendering import is_htmx
from deskbell.database.pool import CONNECTION_ERRORS, before_commit
from deskbell.database.transaction import Transaction
from deskbell.form_submissions import queries
from deskbell.infra.errors import AppError, Conflict
from deskbell.infra.ids import new_id
from deskbell.web.requests import Connection, Request, get_runtime, is_write_request

MAX_WAIT_SECONDS = 10.0
POLL_SECONDS = 0.1

ASGIMessages = list[Any]
"""A response, as ASGI sends it."""

log = structlog.get_logger()


class DuplicateSubmission(Conflict):
    kind = "/problems/already-sent"

    def __init__(self, outcome: str = "and may have been saved") -> None:
        super().__init__(f"You sent this a moment ago, {outcome}. Check before you send it again.")


class _Submission:
    def __init__(self, request: Request, client_id: str, content: bytes) -> None:
        # Without the script nothing replaces the id, so going back and changing a field makes a new form.
        variant = b"" if is_htmx(request) else content
        sender = [request.cookies.get(SESSION_COOKIE), client_id, request.url.path, variant]
        secret = hashlib.sha256(msgspec.json.encode(sender)).digest()
        self._database = get_runtime(request).database
        self._claim = queries.SubmissionClaim(
            key=hmac.digest(secret, b"key", "sha256"),
            request_id=new_id(),
            content_digest=hmac.digest(secret, b"content" + content, "sha256"),
        )
        # A response can hold a new API key or a customer's name. The secret is stored nowhere.
        self._cipher = Fernet(base64.urlsafe_b64encode(hmac.digest(secret, b"response", "sha256")))
        self.was_new = False
        self.earlier_response: ASGIMessages | None = None

    async def claim(self, tx: Transaction) -> None:
        if await tx.has_written() and not await queries.claim_submission(tx, self._claim):
            raise DuplicateSubmission

    async def release(self) -> None:
        await queries.delete_submission(self._database, self._claim)

    async def store(self, response: ASGIMessages) -> None:
        encrypted = self._cipher.encrypt(msgspec.msgpack.encode(response))
        await queries.save_response(self._database, self._claim, encrypted)

    async def raise_if_duplicate(self) -> None:
        """Waits for an earlier request that is still being answered, and keeps its response."""
        for _ in range(round(MAX_WAIT_SECONDS / POLL_SECONDS)):
            if not (earlier := await queries.find_earlier_submission(self._database, self._claim)):
                return
            content_digest, encrypted = earlier
            if content_digest != self._claim.content_digest:
                raise DuplicateSubmission("and it arrived without your latest changes")
            if encrypted:
                self.earlier_response = msgspec.msgpack.decode(self._cipher.decrypt(encrypted))
                break
            await asyncio.sleep(POLL_SECONDS)
        raise DuplicateSubmission


async def _digest_form(request: Request) -> bytes:
    """Not the body's digest: a multipart body has a new boundary each time."""
    fields: list[object] = [request.url.query]
    # Sorted, because `multi_items` gives the names in an order that differs between processes.
    for name, value in sorted((await request.form()).multi_items(), key=lambda field: field[0]):
        if isinstance(value, UploadFile):
            fields.append((name, value.filename, hashlib.sha256(await value.read()).digest()))
            await value.seek(0)
        else:
            fields.append((name, value))
    return hashlib.sha256(ascii(fields).encode()).digest()


async def reject_duplicate_submission(request: Request) -> None:
    """Runs after the guards, so a repeat needs the same rights as the first time."""
    if is_write_request(request) and (client_id := (await request.form()).get("client_id")):
        submission = _Submission(request, ascii(client_id), await _digest_form(request))
        request.state.submission = submission
        await submission.raise_if_duplicate()
        submission.was_new = True


async def _finish(submission: _Submission, error: Exception | None, response: ASGIMessages) -> ASGIMessages:
    """Returns what to send. After a failure of ours the claim stays, as does what was committed."""
    status = response[0]["status"]
    if status < 400:
        await submission.store(response)
    elif status < 500 or isinstance(error, AppError):
        await submission.release()
        if submission.was_new:  # It may have been refused only because its twin was quicker.
            with suppress(DuplicateSubmission):
                await submission.raise_if_duplicate()
    return submission.earlier_response or response


def idempotent(app: ASGIApp) -> ASGIApp:
    """Goes outside the audit log, which thus sees a repeat as refused, and notes it only once."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        connection = Connection(scope)
        if not is_write_request(connection):
            return await app(scope, receive, send)
        response: ASGIMessages = []

        async def claim(tx: Transaction) -> None:
            if (submission := connection.state.get("submission")) and not response:
                await submission.claim(tx)

        async def hold(message: Any) -> None:
            response.append(message)

        with before_commit(claim):
            await app(scope, receive, hold)
        if submission := connection.state.get("submission"):
            try:
                response = await _finish(submission, connection.state.get("error"), response)
            except CONNECTION_ERRORS as error:
                log.warning("form submission unfinished", error=type(error).__name__)
        for message in response:
            await send(message)
        return None

    return serve
