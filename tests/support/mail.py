"""A real SMTP server, and a fake of Resend on loopback for its real SDK. Both refuse what providers do."""

import asyncio
import email.policy
import re
from contextlib import asynccontextmanager, closing
from email.utils import getaddresses
from uuid import UUID

import pytest
import resend
from aiosmtpd.smtp import SMTP
from litestar import Litestar, Request, Response, post
from litestar.params import JSONBody

from deskbell.jobs.queue import NO_TENANT
from deskbell.mail.jobs import SEND_EMAIL
from tests.support.servers import serving

SENDER, RESEND_KEY = "desk@example.com", "re_test"


def is_one_address(header):
    found = getaddresses([header])
    return len(found) == 1 and "@" in found[0][1] and found[0][1].isascii()


class Mailbox:
    """`refusals` answer the next messages, last first. It refuses `unknown` addresses."""

    def __init__(self):
        self.messages, self.refusals, self.unknown, self.down = [], [], set(), False

    async def handle_MAIL(self, server, session, envelope, address, options):  # noqa: N802
        if self.down:
            return "421 4.3.2 Service not available"
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.unknown:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.refusals:
            return self.refusals.pop()
        if not envelope.smtp_utf8 and not envelope.content.isascii():
            return "550 5.6.7 Non-ASCII content needs SMTPUTF8"
        if re.search(rb"(?<!\r)\n", envelope.content):
            return "550 5.6.11 Bare line feeds are not allowed"
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        headers = dict(message.raw_items())
        if not all(is_one_address(headers.get(name, SENDER)) for name in ("From", "Reply-To")):
            return "550 5.7.1 Messages with a malformed or multiple address header are not accepted"
        self.messages.append((envelope.rcpt_tos, message))
        return "250 OK"


class Resend:
    """`failures` answer the next requests, last first. `quota` is how many it takes in all."""

    def __init__(self):
        self.requests, self.failures, self.accepted, self.quota = [], [], {}, 100

    def refusal(self, authorization, key, data):
        if self.failures:
            status, name = self.failures.pop()
            return status, name, f"{name}!"
        if authorization != f"Bearer {RESEND_KEY}":
            return 400, "validation_error", "API key is invalid"
        if not 1 <= len(key) <= 256:
            return 400, "invalid_idempotency_key", "The key must be between 1-256 chars."
        if self.accepted.get(key, data) != data:
            return 409, "invalid_idempotent_request", "Same idempotency key used with a different payload."
        for field in ("from", "to", "subject"):
            if not data.get(field):
                return 422, "missing_required_field", f"Missing `{field}` field."
        addresses = {"from": data["from"], "to": data["to"][0], "reply_to": data.get("reply_to", SENDER)}
        for field, value in addresses.items():
            if not is_one_address(value):
                return 422, "validation_error", f"Invalid `{field}` field."
        if not data["from"].endswith("@example.com>"):
            return 403, "validation_error", "The domain is not verified."
        if "\n" in data["subject"]:
            return 422, "validation_error", "The `\\n` is not allowed in the `subject` field."
        if not all(
            re.fullmatch(r"[\w-]+", part, re.ASCII) for tag in data.get("tags", ()) for part in tag.values()
        ):
            return 422, "validation_error", "Tags should only contain ASCII letters, numbers, _ or -."
        if key not in self.accepted and len(self.accepted) >= self.quota:
            return 429, "daily_quota_exceeded", "You have reached your daily email sending quota."
        return None


@asynccontextmanager
async def serving_smtp(smtp_utf8=False):
    mailbox = Mailbox()
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(mailbox, hostname="test", enable_SMTPUTF8=smtp_utf8), "127.0.0.1", 0
    )
    mailbox.url = f"smtp://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    with closing(server):
        yield mailbox


@pytest.fixture
async def smtp(configure):
    async with serving_smtp() as mailbox:
        configure(smtp_url=mailbox.url, mail_from=SENDER)
        yield mailbox


@pytest.fixture
async def resend_fake(configure, monkeypatch):
    fake = Resend()

    @post("/emails", status_code=200)
    async def send(request: Request, data: JSONBody[dict]) -> Response:
        key = request.headers["idempotency-key"]
        fake.requests.append((key, data))
        if refusal := fake.refusal(request.headers["authorization"], key, data):
            status, name, message = refusal
            return Response({"statusCode": status, "name": name, "message": message}, status_code=status)
        fake.accepted[key] = data
        return Response({"id": key})

    async with serving(Litestar([send], logging_config=None)) as address:
        monkeypatch.setattr(resend, "api_url", address)
        configure(resend_api_key=RESEND_KEY, mail_from=SENDER)
        yield fake


@pytest.fixture
def mailed_link(app, smtp):
    """`await mailed_link(address)` sends waiting account mail and invitations, and gives the last link."""

    async def link_for(address):
        runtime = app.state.runtime
        async with runtime.database.transaction(None) as tx:
            waiting = await tx.sql.fetch("SELECT id FROM account_emails ORDER BY id")
            jobs = await tx.sql.fetch(
                "SELECT payload FROM pgqueuer WHERE entrypoint = $1 ORDER BY id DESC LIMIT 10",
                SEND_EMAIL.name,
            )
        for (email_id,) in waiting:
            await SEND_EMAIL.run(runtime, NO_TENANT, email_id)
        for (payload,) in reversed(jobs):
            tenant_id, email_id = UUID(bytes=payload[:16]), UUID(bytes=payload[16:])
            async with runtime.database.transaction(tenant_id) as tx:
                invitation = await tx.sql.fetch(
                    "SELECT FROM emails WHERE id = $1 AND kind = 'invitation'", email_id
                )
            if invitation:
                await SEND_EMAIL.run(runtime, tenant_id, email_id)
        last = [message for to, message in smtp.messages if to == [address]][-1]
        return re.search(r"https?://\S+", last.get_body("plain").get_content())[0]

    return link_for
