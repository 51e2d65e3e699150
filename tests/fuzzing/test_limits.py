"""Each limit refuses before the memory is spent: a real server, allowed 300 MB more than it has at rest.

It runs jobs, so it has its own database, and is given no address but a fake's.
"""

import asyncio
import os
import re
import resource
import sys
from contextlib import nullcontext, suppress
from pathlib import Path

import httpx
import pytest
from msgspec.structs import replace

from deskbell.app import create_app
from deskbell.database.migrations import migrate
from deskbell.runtime import open_runtime
from tests.fuzzing import bombs
from tests.support.dashboard import TRADES, Owner, new_client
from tests.support.databases import DESKBELL, environment_for
from tests.support.loopback import Reply
from tests.support.servers import eventually, spare_port
from tests.support.shop import Shop, checked

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux caps another process's memory")

ROOM = 300 * bombs.MEGABYTE
PLAIN_FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
async def capped(new_database):
    settings, urls = await new_database("capped")
    await migrate(urls)
    port = spare_port()
    local = {"public_url": f"http://127.0.0.1:{port}", "allowed_networks": "127.0.0.1/32"}
    settings = replace(settings, rate_limits="off", **local)
    usual = {name for name in os.environ if name.startswith(("DESKBELL_", "OPENAI_"))} - {
        "DESKBELL_CACHE_DIR"
    }
    environment = {name: each for name, each in environment_for(settings).items() if name not in usual}
    command = (DESKBELL, "serve", "--host", "127.0.0.1", "--port", str(port))
    server = await asyncio.create_subprocess_exec(*command, env=environment)
    try:
        async with open_runtime(settings, urls.app) as runtime, new_client(runtime) as http:

            async def is_ready():
                assert server.returncode is None
                with suppress(httpx.TransportError):
                    return (await http.get("/readyz")).is_success

            await eventually(is_ready, seconds=180)
            app, http.timeout = create_app(lambda: nullcontext(runtime)), 120
            app.state.runtime = runtime
            shop = await Shop.open(app, http, TRADES)
            owner = await Owner(shop, http).sign_in()
            status = await asyncio.to_thread(Path(f"/proc/{server.pid}/status").read_text)
            at_rest = 1024 * int(re.search(r"VmData:\s+(\d+)", status)[1])
            resource.prlimit(server.pid, resource.RLIMIT_DATA, (at_rest + ROOM, resource.RLIM_INFINITY))
            yield owner
            assert await is_ready()
    finally:
        server.terminate()
        await server.wait()


async def as_owner(shop, path, content):
    headers = {"Authorization": f"Bearer {shop.key}"}
    return await shop.http.post(f"{shop.base}/admin/{path}", content=content, headers=headers)


async def without_end(shop, start, piece):
    """Sends until the server answers or hangs up, and at most 400 MB. Returns the answer."""
    reader, writer = await asyncio.open_connection("127.0.0.1", shop.http.base_url.port)
    answer = asyncio.create_task(reader.read(10_000))
    writer.write(start.encode())
    try:
        for _ in range(400_000_000 // len(piece)):
            if answer.done():
                return answer.result()
            writer.write(piece)
            await writer.drain()
            await asyncio.sleep(0)
    except ConnectionError:
        return b"hung up"
    finally:
        answer.cancel()
        writer.transport.abort()
    pytest.fail("The server kept reading.")


async def test_a_body_with_no_length_is_cut_off_at_its_routes_limit(capped):
    shop, chunk = capped.shop, b"10000\r\n" + b"a" * 0x10000 + b"\r\n"
    visitor, key = await shop.visitor(), f"Authorization: Bearer {shop.key}"
    token, form = (
        f"Authorization: {visitor.headers['Authorization']}",
        f"Content-Type: {PLAIN_FORM['Content-Type']}",
    )
    for path, header in {
        f"{shop.base}/conversations": key,
        f"{shop.base}/events": key,
        f"{shop.base}/admin/imports/file?name=a.csv": key,
        f"{shop.base}/admin/data/imports/contacts": key,
        f"{visitor.path}/photos?client_id=a": token,
        "/dashboard/sign-in": form,
        "/stripe/plans": form,
        "/hooks/resend": form,
    }.items():
        start = f"POST {path} HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n{header}\r\n\r\n"
        assert (await without_end(shop, start, chunk)).startswith(b"HTTP/1.1 413"), path


@pytest.mark.parametrize(
    ("start", "piece"),
    [
        ("GET /", b"a"),
        ("GET / HTTP/1.1\r\nCookie: ", b"a"),
        ("GET / HTTP/1.1\r\n", b"a: b\r\n"),
        ("POST /hooks/resend HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n", b"a: b\r\n"),
    ],
)
async def test_an_address_or_headers_without_end_are_cut_off(capped, start, piece):
    assert (await without_end(capped.shop, start, piece * 10_000)).startswith((b"HTTP/1.1 400", b"hung up"))


async def test_long_headers_are_told_their_limit(capped):
    assert (await capped.client.get("/healthz", headers={"A": "a" * 60_000})).is_success
    assert "at most 64 kB" in (await capped.client.get("/healthz", headers={"A": "a" * 65_000})).text


async def test_deep_json_and_endless_forms_are_refused(capped):
    for path in ("bookings", "settings/services"):
        assert (await as_owner(capped.shop, path, b'{"a":' + b"[" * 900_000)).status_code == 400
    upload = capped.address("knowledge/imports/file")
    response = await capped.client.post(upload, content=b"ab=cd&" * 8_000_000, headers=PLAIN_FORM)
    assert "at most 5,000 fields" in response.text
    response = await capped.post(upload, files=[("file", ("a.csv", b"a"))] * 1001)
    assert response.status_code in (400, 413)


@pytest.mark.parametrize("refusal", bombs.YAML)
async def test_yaml_that_unfolds_is_refused(capped, refusal):
    assert refusal in (await capped.post("assistant/yaml", {"yaml": bombs.YAML[refusal]})).text


async def test_too_many_pixels_are_refused_and_large_photos_take_turns(capped):
    visitor = await capped.shop.visitor()

    def send(photo):
        return visitor.request("POST", "/photos?client_id=a", content=photo)

    for photo in (
        bombs.png(9000),
        bombs.png(60_000),
        bombs.jpeg(60_000),
        bombs.jpeg(13_000, progressive=True),
    ):
        assert "too large to open" in (await send(photo)).text
    responses = await asyncio.gather(*(send(bombs.png(4200)) for _ in range(4)))
    assert all(each.status_code < 500 for each in responses)


async def error_of(shop, started):
    async def ended():
        found = checked(await shop.admin("GET", f"imports/{checked(started)['id']}"))
        return found["state"] in ("failed", "done") and found

    return str(await eventually(ended, seconds=120))


@pytest.mark.parametrize(
    ("name", "make", "refusal"),
    [
        ("a.zip", lambda: bombs.zip_of("a.md", 3000, 3000 * bombs.MEGABYTE), "unpacks to more"),
        ("lying.zip", lambda: bombs.zip_of("a.md", 3000, 10), "damaged"),
        ("lying.docx", lambda: bombs.zip_of("word/document.xml", 3000, 10), "damaged"),
        ("a.docx", lambda: bombs.office("docx"), "unpacks to more"),
        ("a.xlsx", lambda: bombs.office("xlsx"), "unpacks to more"),
        ("a.pdf", lambda: bombs.pdf_of(3000), "unpack to more"),
    ],
)
async def test_a_packed_file_is_refused(capped, name, make, refusal):
    started = await as_owner(capped.shop, f"imports/file?name={name}", make())
    assert refusal in await error_of(capped.shop, started)


async def test_a_packed_spreadsheet_of_contacts_is_refused(capped):
    response = await as_owner(capped.shop, "data/imports/contacts/preview", bombs.office("xlsx"))
    assert "unpacks to more" in response.text


@pytest.mark.parametrize(("encoding", "refusal"), [("gzip", "sent more than"), ("br", "packed its answer")])
async def test_a_packed_answer_is_refused(capped, elsewhere, encoding, refusal):
    shop, address = capped.shop, f"{elsewhere.url}/{encoding}"
    elsewhere.pages[f"/{encoding}"] = Reply(bombs.gzipped(3000), headers={"Content-Encoding": encoding})
    assert refusal in await error_of(shop, await shop.admin("POST", "imports/website", {"url": address}))
    (person,) = await shop.items("calendars")
    assert (await shop.admin("POST", f"calendars/{person['id']}/ical", {"address": address})).is_client_error
