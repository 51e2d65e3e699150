"""Two servers and a worker on a PostgreSQL of their own, each started again whenever it dies."""

import asyncio
import os
import secrets
import signal
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx

from deskbell.database.embedded import APP_ROLE, OWNER_ROLE, Cluster
from deskbell.database.migrations import migrate
from deskbell.database.startup import CONDA_PACKAGES, MAJOR_VERSION, DatabaseUrls
from deskbell.infra.conda import fetch_programs
from deskbell.infra.paths import cache_dir
from deskbell.infra.settings import load_settings
from tests.support.servers import eventually, spare_port

SHUTDOWNS = {"fast": signal.SIGINT, "immediate": signal.SIGQUIT}
SERVERS = ("server 1", "server 2")


class Installation:
    def __init__(self, folder, smtp_url):
        folder.chmod(0o755)  # under root, the database runs as another user
        self.cluster, self.log = Cluster(folder / "postgres"), folder / "deskbell.log"
        self.urls = DatabaseUrls(self.cluster.url(APP_ROLE), self.cluster.url(OWNER_ROLE))
        self.ports = {name: spare_port() for name in SERVERS}
        self.addresses = [f"http://127.0.0.1:{port}" for port in self.ports.values()]
        self._programs = fetch_programs(
            cache_dir(load_settings()) / f"postgresql-{MAJOR_VERSION}", CONDA_PACKAGES
        )
        self._processes = {}
        self._environment = os.environ | {
            "DESKBELL_DATA_DIR": str(folder / "data"),
            "DESKBELL_DATABASE_URL": self.urls.app,
            "DESKBELL_SECRET": secrets.token_hex(32),
            "DESKBELL_PUBLIC_URL": self.addresses[0],
            "DESKBELL_SMTP_URL": smtp_url,
            "DESKBELL_RESEND_API_KEY": "",
            "DESKBELL_MAIL_PER_SECOND": "1000",
            "DESKBELL_RATE_LIMITS": "off",
            "DESKBELL_JOB_LEASE_SECONDS": "5",
        }

    @asynccontextmanager
    async def running(self):
        commands = {name: ("serve", "--port", str(port)) for name, port in self.ports.items()}
        keepers = []
        try:
            await asyncio.to_thread(self.cluster.start, self._programs)
            await migrate(self.urls)
            for name, command in (commands | {"worker": ("worker",)}).items():
                keepers.append(asyncio.create_task(self._keep_alive(name, command)))
            await self.ready(*SERVERS)
            yield self
        finally:
            for keeper in keepers:
                keeper.cancel()
            await asyncio.gather(*keepers, return_exceptions=True)
            await asyncio.to_thread(self.cluster.stop)

    async def _keep_alive(self, name, command):
        program = Path(sys.executable).with_name("deskbell")
        with self.log.open("ab") as log:
            while True:
                process = self._processes[name] = await asyncio.create_subprocess_exec(
                    program, *command, env=self._environment, stdout=log, stderr=log
                )
                try:
                    await process.wait()
                finally:
                    with suppress(ProcessLookupError):
                        process.kill()

    async def ready(self, *servers):
        async def answer():
            with suppress(httpx.TransportError):
                urls = [f"http://127.0.0.1:{self.ports[name]}/readyz" for name in servers]
                return all([(await client.get(url)).is_success for url in urls])
            return await asyncio.sleep(0.1)

        async with httpx.AsyncClient(trust_env=False) as client:
            await eventually(answer, seconds=300)

    async def suffer(self, fault):
        """Takes the name of a process to kill, or of a way to restart the database."""
        if fault in SHUTDOWNS:
            await asyncio.to_thread(self._restart_database, SHUTDOWNS[fault])
        else:
            with suppress(ProcessLookupError):
                self._processes[fault].kill()

    def _restart_database(self, how):
        os.kill(int((self.cluster.folder / "postmaster.pid").read_text().split()[0]), how)
        while self.cluster.is_running():
            pass
        self.cluster.start(self._programs)
