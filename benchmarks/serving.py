"""A real server on loopback, and a plain client for it."""

import asyncio
import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path

from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.service import apply_blueprint
from deskbell.database.migrations import migrate
from deskbell.database.startup import open_database
from deskbell.infra.logs import configure_logs
from deskbell.infra.settings import Settings, load_settings
from deskbell.infra.yaml_file import YamlFile
from deskbell.runtime import open_runtime

START_SECONDS = 120
SERVE = (Path(sys.executable).with_name("deskbell"), "serve", "--host", "127.0.0.1")


@asynccontextmanager
async def new_database():
    """Yields a runtime, and the address of the database for its owner."""
    with tempfile.TemporaryDirectory() as folder:
        await asyncio.to_thread(Path(folder).chmod, 0o755)  # under root, the database runs as another user
        settings = Settings(data_dir=f"{folder}/data", cache_dir=load_settings().cache_dir)
        with open_database(settings) as urls:
            await migrate(urls)
            async with open_runtime(settings, urls.app) as runtime:
                yield runtime, urls.owner


def run_on_a_new_database(main):
    async def run():
        async with new_database() as (runtime, _):
            await main(runtime)

    configure_logs()
    asyncio.run(run())


async def open_business(runtime, slug, **more):
    settings = {"slug": slug, "name": "Sample", "timezone": "UTC", "owner_email": "owner@example.com"} | more
    file = YamlFile("sample.yaml", json.dumps(settings).encode())
    return await apply_blueprint(runtime.database, read_blueprint(file, Path()))


@contextmanager
def serving(settings, command=SERVE, **environment):
    """Yields a connection to a server that is ready, with the server's `pid`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host, port = probe.getsockname()
    # Nothing of the operator's own set-up, such as a database or a language model, may be used.
    environment = (
        {name: value for name, value in os.environ.items() if not name.startswith(("DESKBELL_", "OPENAI_"))}
        | {
            "DESKBELL_DATA_DIR": str(settings.data_dir),
            "DESKBELL_CACHE_DIR": settings.cache_dir or "",
            "DESKBELL_RATE_LIMITS": "off",
        }
        | environment
    )
    with (
        subprocess.Popen(
            [*command, "--port", str(port)], env=environment, stdout=subprocess.DEVNULL
        ) as server,
        closing(http.client.HTTPConnection(host, port, timeout=60)) as connection,
    ):
        try:
            wait_until_ready(server, connection)
            connection.pid = server.pid
            yield connection
        finally:
            server.terminate()


def wait_until_ready(server, connection):
    for _ in range(START_SECONDS):
        if server.poll() is not None:
            sys.exit("The server stopped before it was ready.")
        with suppress(OSError), closing(connection):
            connection.request("GET", "/readyz")
            if connection.getresponse().status == 200:
                return
        time.sleep(1)
    sys.exit(f"The server was not ready within {START_SECONDS} seconds.")


def post(connection, path, body, token=None):
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})
    connection.request("POST", path, json.dumps(body).encode(), headers)
    response = connection.getresponse()
    reply = json.loads(response.read())
    if response.status >= 300:
        sys.exit(f"{path} answered {response.status}: {reply}")
    return reply


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)
