"""Stands before any loopback server, HTTP or SMTP, and spoils the requests that a test names."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress
from urllib.parse import urlsplit

FAULTS = ["hang", 429, 500, "drop"]
"""A drop lets the server do the work, and hangs up in place of its answer."""


class Proxy:
    def __init__(self, upstream):
        self._port, self._fault, self._marker = urlsplit(upstream).port, None, b""
        self._writers = []
        self.spoilt = 0
        self.on_hang = lambda: None

    def spoil(self, fault, marker=b""):
        """From now on, whatever a client sends that holds `marker`."""
        self._fault, self._marker = fault, marker

    def mend(self):
        # On a busy machine, a short deadline can pass before the request has left.
        assert self.spoilt or self._fault == "hang", "nothing met the fault"
        self._fault = None

    def hang_up(self):
        for writer in self._writers:
            writer.close()

    async def serve(self, reader, writer):
        answers, upstream = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers.append(writer)
        fault = None

        async def answer():
            with closing(writer), suppress(OSError):
                while (chunk := await answers.read(2**20)) and fault != "drop":
                    writer.write(chunk)
                if fault not in (None, "drop"):
                    await writer.wait_closed()

        answering = asyncio.create_task(answer())
        with closing(upstream), closing(writer), suppress(OSError):
            while chunk := await reader.read(2**20):
                if not fault and self._fault and self._marker in chunk:
                    fault, self.spoilt = self._fault, self.spoilt + 1
                    if fault == "hang":
                        self.on_hang()
                    elif isinstance(fault, int):
                        writer.write(
                            b"HTTP/1.1 %d No\r\ncontent-length: 2\r\nconnection: close\r\n\r\nNo" % fault
                        )
                if fault in (None, "drop"):
                    upstream.write(chunk)
        await answering


@asynccontextmanager
async def proxy_for(upstream):
    """Its `url` is the upstream's, but for the port."""
    proxy = Proxy(upstream)
    with closing(await asyncio.start_server(proxy.serve, "127.0.0.1", 0)) as server:
        proxy.url = upstream.replace(f":{urlsplit(upstream).port}", f":{server.sockets[0].getsockname()[1]}")
        try:
            yield proxy
        finally:
            proxy.hang_up()
