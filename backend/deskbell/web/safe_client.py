"""The HTTP client for URLs that businesses supply.

Against SSRF, it reaches only the public internet and the operator's allowed networks.
"""

import asyncio
import socket
import ssl
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

import httpx
from msgspec import Struct

from deskbell.infra.errors import BadInput, TooLarge, Unavailable

Network = IPv4Network | IPv6Network

USER_AGENT = "Deskbell"
MAX_RESPONSE_BYTES = 10_000_000
TIMEOUT_SECONDS = 20.0
MAX_REDIRECTS = 5
CONNECT_TIMEOUT_SECONDS = 5.0

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
_BLOCKED_NETWORKS = (
    IPv4Network("192.0.0.0/24"),  # Protocol assignments, most of which older Pythons call global.
    IPv4Network("224.0.0.0/4"),  # Multicast.
    IPv4Network("168.63.129.16/32"),  # Azure's services for its own machines.
)


class HttpResponse(Struct, frozen=True):
    url: str
    status: int
    headers: httpx.Headers
    body: bytes
    redirect: str | None

    @property
    def media_type(self) -> str:
        return str(self.headers.get("content-type", "")).partition(";")[0].strip().lower()


def is_allowed_address(address: IPv4Address | IPv6Address, allowed: Sequence[Network] = ()) -> bool:
    """Whether it is public or in an allowed range. An IPv4 address wrapped in IPv6 is judged as itself."""
    if any(address in network for network in allowed):
        return True
    if isinstance(address, IPv4Address):
        return address.is_global and not any(address in network for network in _BLOCKED_NETWORKS)
    if address in _NAT64:
        return is_allowed_address(IPv4Address(address.packed[-4:]), allowed)
    if wrapped := address.ipv4_mapped or address.sixtofour:
        return is_allowed_address(wrapped, allowed)
    return address in _GLOBAL_UNICAST and address.is_global


def parse_http_url(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL(url)
        has_valid_port = parsed.port is None or 0 < parsed.port < 2**16
        if parsed.scheme in ("http", "https") and parsed.host and has_valid_port:
            return parsed
    raise BadInput(f"{url[:200]!r} is not a web address. One looks like https://example.com/page.")


class SafeHttpClient:
    def __init__(self, allowed_networks: str = "") -> None:
        try:
            self._allowed = [ip_network(each) for each in allowed_networks.replace(",", " ").split()]
        except ValueError as error:
            raise BadInput(f"DESKBELL_ALLOWED_NETWORKS: {error}") from None

    async def fetch(
        self,
        url: str,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        content: bytes | None = None,
        max_bytes: int = MAX_RESPONSE_BYTES,
        seconds: float = TIMEOUT_SECONDS,
        follow_redirects: bool = True,
        agent: str = USER_AGENT,
    ) -> HttpResponse:
        """Returns the response, whatever its status. Only a GET follows redirects, all within `seconds`."""
        first = target = parse_http_url(url)
        try:
            async with asyncio.timeout(seconds):
                for _ in range(MAX_REDIRECTS + 1):
                    # The caller's headers may hold secrets, which are meant for the first server alone.
                    same_server = (target.scheme, target.netloc) == (first.scheme, first.netloc)
                    request = httpx.Request(
                        method, target, headers=headers if same_server else None, content=content
                    )
                    request.headers.setdefault("User-Agent", agent)
                    response = await self._send(request, max_bytes)
                    if not (response.redirect and follow_redirects and method == "GET"):
                        return response
                    target = parse_http_url(response.redirect)
        except TimeoutError:
            raise Unavailable(f"{target.host} did not answer within {seconds:g} seconds.") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, zlib.error) as error:
            cause = str(error) or type(error).__name__
            raise Unavailable(f"{target.host} could not be read: {cause}") from None
        raise Unavailable(f"{first.host} redirects more than {MAX_REDIRECTS} times.")

    async def _send(self, request: httpx.Request, max_bytes: int) -> HttpResponse:
        url = request.url
        request.headers["Accept-Encoding"] = "gzip"
        if url.userinfo:
            request = next(httpx.BasicAuth(url.username, url.password).auth_flow(request))
        async with httpx.AsyncHTTPTransport(verify=_ssl_context()) as transport:
            response = await self._send_to_checked_address(transport, request)
            body = await _read_capped(response, url.host, max_bytes)
        redirect = str(url.join(response.headers["location"])) if response.has_redirect_location else None
        return HttpResponse(str(url), response.status_code, response.headers, body, redirect)

    async def _send_to_checked_address(
        self, transport: httpx.AsyncHTTPTransport, request: httpx.Request
    ) -> httpx.Response:
        """Connects to the very address that was checked, so a second DNS answer cannot change it."""
        url, name = request.url, request.url.raw_host.decode()
        records = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
        resolved = (str(record[4][0]) for record in records)
        addresses = [each for each in resolved if is_allowed_address(ip_address(each), self._allowed)]
        if not addresses:
            raise BadInput(f"{url.host} is a private address, which Deskbell does not call.")
        request.extensions = {"sni_hostname": name, "timeout": {"connect": CONNECT_TIMEOUT_SECONDS}}
        while True:
            request.url = url.copy_with(host=addresses.pop(0))
            try:
                return await transport.handle_async_request(request)
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if not addresses:
                    raise


async def _read_capped(response: httpx.Response, host: str, max_bytes: int) -> bytes:
    # httpx would inflate each chunk whole, and 64 kB of gzip can hold 64 MB.
    encoding = response.headers.get("content-encoding", "identity").lower()
    if encoding in ("br", "zstd", "compress") or "," in encoding:
        raise Unavailable(f"{host} packed its answer as {encoding[:50]}, which was not asked for.")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding in ("gzip", "x-gzip", "deflate") else None
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += inflater.decompress(chunk, max_bytes + 1 - len(body)) if inflater else chunk
        if max(len(body), response.num_bytes_downloaded) > max_bytes:
            raise TooLarge(f"{host} sent more than {max_bytes:,} bytes.")
    if inflater and body and not inflater.eof:
        raise Unavailable(f"{host} broke off its answer.")
    return bytes(body)


@cache
def _ssl_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()
