"""A real SMTP server, and a fake of Resend on loopback for its real SDK."""

import asyncio
import email.policy
import re
from contextlib import asynccontextmanager, closing
from types import SimpleNamespace

import pytest
import resend
from aiosmtpd.smtp import SMTP
from litestar import Litestar, Request, Response, post
from litestar.params import JSONBody

from deskbell.infra.jobs import NO_TENANT
from deskbell.mail.sending import SEND_EMAIL
from tests.support.serving import serving


class Mailbox:
    def __init__(self):
        self.messages, self.refusals = [], []

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.refusals:
            return self.refusals.pop()
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.messages.append((envelope.rcpt_tos, message))
        return "250 OK"


@asynccontextmanager
async def serving_smtp():
    mailbox = Mailbox()
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(mailbox, hostname="test"), "127.0.0.1", 0
    )
    mailbox.url = f"smtp://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    with closing(server):
        yield mailbox


@pytest.fixture
async def smtp(configure):
    async with serving_smtp() as mailbox:
        configure(smtp_url=mailbox.url, mail_from="desk@example.com")
        yield mailbox


@pytest.fixture
async def resend_fake(configure, monkeypatch):
    fake = SimpleNamespace(requests=[], failures=[])

    @post("/emails", status_code=200)
    async def send(request: Request, data: JSONBody[dict]) -> Response:
        fake.requests.append((request.headers["idempotency-key"], data))
        if fake.failures:
            status, name = fake.failures.pop()
            return Response({"statusCode": status, "name": name, "message": f"{name}!"}, status_code=status)
        return Response({"id": "1"})

    async with serving(Litestar([send], logging_config=None)) as address:
        monkeypatch.setattr(resend, "api_url", address)
        configure(resend_api_key="re_test")
        yield fake


@pytest.fixture
def mailed_link(app, smtp):
    """`await mailed_link(address)` sends the account mail that waits, and gives the last one's link."""

    async def link_for(address):
        runtime = app.state.runtime
        async with runtime.database.transaction(None) as tx:
            waiting = await tx.sql.fetch("SELECT id FROM account_emails ORDER BY id")
        for (email_id,) in waiting:
            await SEND_EMAIL.run(runtime, NO_TENANT, email_id)
        last = [message for to, message in smtp.messages if to == [address]][-1]
        return re.search(r"https?://\S+", last.get_body("plain").get_content())[0]

    return link_for
