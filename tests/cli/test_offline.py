"""A real server with no model cached and no hub says so, books by taps, and keeps trying."""

import asyncio
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from msgspec.structs import replace

from deskbell.database.migrations import migrate
from deskbell.knowledge.schemas import parse_content
from deskbell.knowledge.service import create_entry
from deskbell.runtime import open_runtime
from deskbell.understanding.context import ReaderContext
from deskbell.understanding.extractors.contact import extract_contact
from deskbell.understanding.fallback import read_without_tagger
from deskbell.understanding.reader import warm_up
from tests.support.databases import environment_for
from tests.support.servers import eventually, free_socket, spare_port
from tests.support.shop import TRADES_AT_SET_TIMES, Shop

IMPATIENT_SERVER = """
from deskbell.embeddings import loader
loader.RETRY_SECONDS = 0.2
from deskbell.cli.main import main
main()
"""


def put_models_in(folder):
    warm_up()  # So that this machine's own cache has them.
    for model in Path(HF_HUB_CACHE).glob("models--*"):
        (folder / model.name).symlink_to(model)


@pytest.fixture
async def server(new_database, tmp_path):
    settings, urls = await new_database("no_models")
    await migrate(urls)
    port, log, models = spare_port(), tmp_path / "log", tmp_path / "models"
    settings = replace(settings, public_url=f"http://127.0.0.1:{port}")
    models.mkdir()
    with free_socket() as closed, log.open("w") as errors:  # Bound, but not listening.
        hub = {"HF_HUB_CACHE": str(models), "HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        command = (sys.executable, "-c", IMPATIENT_SERVER, "serve", f"--port={port}")
        process = await asyncio.create_subprocess_exec(
            *command, env=environment_for(settings) | hub, stderr=errors
        )
        try:
            async with (
                open_runtime(settings, urls.app) as runtime,
                httpx.AsyncClient(base_url=settings.public_url, timeout=120, trust_env=False) as http,
            ):

                async def is_ready():
                    assert process.returncode is None, log.read_text()
                    with suppress(httpx.TransportError):
                        return (await http.get("/readyz")).is_success

                await eventually(is_ready, seconds=180)
                app = SimpleNamespace(state=SimpleNamespace(runtime=runtime))
                shop = await Shop.open(app, http, {"template": "trades", "services": TRADES_AT_SET_TIMES})
                yield SimpleNamespace(shop=shop, log=log, models=models)
        finally:
            with suppress(ProcessLookupError):
                process.terminate()
            await process.wait()


@pytest.mark.slow
async def test_it_says_so_books_by_taps_gives_safety_advice_and_recovers(server):
    shop, said = server.shop, server.log.read_text()
    assert all(each in said for each in ("models missing", "all-MiniLM", "all-mpnet")), said
    assert "Traceback" not in said

    visitor = await shop.visitor()
    unread = await visitor.say("my husband has collapsed")
    assert all(each in unread.text for each in ("emergency number", "use the buttons")), unread.text
    assert {"book", "human"} <= {*unread.chips}
    await visitor.tap("book", "service:leak")
    await visitor.say("no rush", "14 Elm Road, Leeds LS1 4AP")
    await visitor.tap("skip")
    offer = await visitor.say("Mia Roy", "mia@example.com", "+49 431 555 0199")
    await visitor.tap(offer.times[-1]["id"])
    assert (await visitor.say("yes")).step == "confirm"
    assert "14 Elm Road, Leeds LS1 4AP" in visitor.last.summary.values()
    assert (await visitor.tap("confirm")).step == "done"
    (booking,) = await shop.items("bookings")
    assert all(each in str(booking) for each in ("Mia Roy", "mia@example.com", "0199")), booking

    alarm = await (await shop.visitor()).say("I can smell gas in the kitchen")
    assert ("eave the building" in str(alarm.messages), alarm.status) == (True, "escalated")

    entry = {"title": "Do you give a guarantee?", "body": "All work is guaranteed for a year."}
    assert "still trying to download" in (await shop.admin("POST", "entries", entry)).text
    await create_entry(shop.runtime, await shop.business(), parse_content(entry), "Owner")
    found = await (await shop.visitor()).say("do you give a guarantee?")
    assert "guarantee" in f"{found.text} {found.chips}"

    await asyncio.to_thread(put_models_in, server.models)

    async def has_loaded():
        return "models loaded" in server.log.read_text()

    await eventually(has_loaded, seconds=180)
    assert (await (await shop.visitor()).say("I'd like to book someone for a leaking pipe")).step == "urgency"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Mia Roy", "Mia Roy"),
        ("will young", "will young"),
        ("Hi, I'm Zoë O'Neil-Day.", "Zoë O'Neil-Day"),
        ("my name is Mia Roy and my email is mia@example.com", "Mia Roy"),
        ("Mia Roy mia@example.com 0113 496 0123", "Mia Roy"),
        ("mia@example.com, Mia Roy", "Mia Roy"),
        ("山田 太郎", "山田 太郎"),
        ("Imogen Andrews", "Imogen Andrews"),
        ("my email is mia@example.com", None),
        ("hello", None),
        ("I need a haircut", None),
        ("Is parking free?", None),
    ],
)
def test_a_name_is_read_without_the_model(text, name):
    context = ReaderContext(now=datetime(2027, 3, 8, 10), expecting="contact", awaits="name")
    contact = extract_contact(read_without_tagger(text, context), context)
    assert (contact and contact.name) == name
