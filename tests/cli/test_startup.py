"""What commands load, and how they share an embedded database."""

import asyncio
import os
import signal
import subprocess
import sys
from contextlib import suppress

import httpx
import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from platformdirs import user_cache_path

from deskbell.cli.main import build_parser
from deskbell.infra.settings import Settings
from deskbell.understanding.reader import warm_up
from tests.support.databases import DESKBELL, environment_for, run_command
from tests.support.servers import eventually, spare_port

SERVER = {"litestar", "uvicorn", "deskbell.app", "deskbell.api", "deskbell.dashboard"}
DATABASE = {"sqlalchemy", "asyncpg"}
ON_DEMAND = {"openai", "stripe", "alembic", "rattler"}
MODEL = {"onnxruntime", "tokenizers"}


def loaded_by(code):
    listing = f"import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr)); {code}"
    return set(
        subprocess.run(
            [sys.executable, "-c", listing], capture_output=True, check=True, text=True
        ).stderr.split()
    )


def modules_of(parser):
    if runs := parser.get_default("runs"):
        yield runs.partition(":")[0]
    for group in parser._subparsers._group_actions if parser._subparsers else ():
        for command in group.choices.values():
            yield from modules_of(command)


def test_help_loads_next_to_nothing():
    loaded = loaded_by("sys.argv[1:] = ['--help']; from deskbell.cli.main import main; main()")
    ours = {name for name in loaded if name.startswith("deskbell.")}
    assert ours == {"deskbell.cli", "deskbell.cli.main", "deskbell.infra", "deskbell.infra.errors"}
    assert not loaded & (SERVER | DATABASE | MODEL | {"asyncio", "msgspec"})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("modules", "unwanted"),
    [
        (set(modules_of(build_parser())) - {"serve", "demo"}, SERVER | MODEL | ON_DEMAND),
        ({"backup", "doctor"}, {"sqlalchemy"}),
        ({"understand", "calendar"}, DATABASE),
    ],
    ids=["no server", "no tables", "no database"],
)
def test_commands_load_only_what_they_need(modules, unwanted):
    assert not loaded_by("import " + ", ".join(f"deskbell.cli.{each}" for each in modules)) & unwanted


def test_the_reader_reports_to_nobody(tmp_path):
    """ONNX Runtime's telemetry begins by storing an id for the machine."""
    environment = {"HOME": str(tmp_path), "HF_HUB_CACHE": HF_HUB_CACHE, "HF_HUB_OFFLINE": "1"}
    environment["DESKBELL_CACHE_DIR"] = str(user_cache_path("deskbell"))
    warm_up()  # So that it has been downloaded.
    subprocess.run([DESKBELL, "understand"], input=b"", env=environment, check=True)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
async def test_serve_starts_beside_another_command_and_brings_back_its_killed_database(top):
    settings, pid_file = Settings(data_dir=f"{top}/data"), top / "data/postgres/postmaster.pid"
    port = spare_port()

    async def ready_without(killed):
        """Gives the database's process id."""
        await asyncio.sleep(0.2)
        with suppress(httpx.TransportError, OSError, IndexError):
            pid = int(pid_file.read_text().split()[0])
            return pid != killed and (await http.get("/readyz")).is_success and pid

    server = await asyncio.create_subprocess_exec(
        DESKBELL, "serve", f"--port={port}", env=environment_for(settings)
    )
    try:
        link = (await run_command(settings, "login-link", "--operator", "o@example.com")).output.decode()
        async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http:
            first = await eventually(lambda: ready_without(None), seconds=120)
            os.kill(first, signal.SIGKILL)
            await eventually(lambda: ready_without(first), seconds=120)
            signed_in = await http.post(
                httpx.URL(link.strip()).path, headers={"Sec-Fetch-Site": "same-origin"}
            )
            assert signed_in.cookies, signed_in.text
    finally:
        server.terminate()
        await server.wait()
    assert not pid_file.exists()
