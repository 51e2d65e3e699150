"""A web server on loopback that says exactly what a test tells it to, well formed or not."""

import asyncio
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    drips: bool = False  # Sends a byte now and then, for ever.


def redirect(address):
    return Reply(status=302, headers={"Location": address})


@dataclass
class Server:
    pages: dict = field(default_factory=dict)  # A Reply, or HTML, for each path.
    url: str = ""
    connections: int = 0
    paths: list = field(default_factory=list)
    headers: list = field(default_factory=list)

    async def answer(self, reader, writer):
        self.connections += 1
        with suppress(OSError, asyncio.IncompleteReadError):
            request, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            self.paths.append(request.split()[1])
            self.headers.append(
                {name.lower(): value for name, value in (each.split(": ", 1) for each in lines)}
            )
            await reader.readexactly(int(self.headers[-1].get("content-length", 0)))
            page = self.pages.get(self.paths[-1], Reply(status=404))
            await self._send(writer, page if isinstance(page, Reply) else Reply(page))
        writer.close()

    async def _send(self, writer, reply):
        headers = {"Content-Type": "text/html", "Connection": "close"} | reply.headers
        head = [
            f"HTTP/1.1 {reply.status} Reply",
            *(f"{name}: {value}" for name, value in headers.items()),
            "",
            "",
        ]
        writer.write("\r\n".join(head).encode())
        writer.write(reply.body.encode() if isinstance(reply.body, str) else reply.body)
        await writer.drain()
        while reply.drips:
            await asyncio.sleep(0.02)
            writer.write(b".")
            await writer.drain()


@asynccontextmanager
async def serving(host="127.0.0.1", tls=None):
    server = Server()
    async with await asyncio.start_server(server.answer, host, 0, ssl=tls) as listening:
        server.url = f"{'https' if tls else 'http'}://{host}:{listening.sockets[0].getsockname()[1]}"
        yield server
