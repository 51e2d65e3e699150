"""Detects a proxy that DESKBELL_TRUSTED_PROXIES does not name, whose visitors would share a rate limit."""

from datetime import timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING

import asyncpg
import structlog
from msgspec import Struct

from deskbell.infra.settings import Settings
from deskbell.web.queries import get_proxy_counts, increment_proxy_count

if TYPE_CHECKING:
    from deskbell.database.pool import Database


RETENTION = timedelta(days=1)
MIN_CHATS_FROM_PUBLIC_PROXY = 10
"""Anyone can send the header, so from a public address it takes more than one chat."""

_SILENT = "silent proxy"
_UNNAMED = "unnamed proxy"


class UntrustedProxy(Struct, frozen=True):
    address: IPv4Address | IPv6Address
    is_silent: bool
    """It does not say whom it forwards for."""

    @property
    def min_chats(self) -> int:
        return MIN_CHATS_FROM_PUBLIC_PROXY if self.address.is_global else 1

    @property
    def problem(self) -> str:
        return f"Chats arrive through a proxy at {self.address}, so its visitors share one visitor's caps."

    @property
    def remedy(self) -> str:
        header = "have it send X-Forwarded-For, and " * self.is_silent
        return f"If it is yours, {header}name it in DESKBELL_TRUSTED_PROXIES."


def _detect_proxy(settings: Settings, client: str, forwarded_for: str) -> UntrustedProxy | None:
    """`client` is whom the request counts against, once the named proxies have been looked past."""
    try:
        address = ip_address(client)
    except ValueError:
        return None
    if forwarded_for:
        return None if client in forwarded_for.partition(",")[0] else UntrustedProxy(address, is_silent=False)
    # Deskbell has no TLS of its own, so behind an https address there is always a proxy.
    is_a_proxy = settings.public_url.startswith("https:") and not address.is_global
    return UntrustedProxy(address, is_silent=True) if is_a_proxy else None


async def record_untrusted_proxy(
    database: "Database", settings: Settings, client: str, forwarded_for: str
) -> None:
    """Counts a new chat that came through such a proxy, and logs each proxy once a day."""
    if not (proxy := _detect_proxy(settings, client, forwarded_for)):
        return
    key = f"{_SILENT if proxy.is_silent else _UNNAMED}/{proxy.address}"
    if await increment_proxy_count(database, key, RETENTION) == proxy.min_chats:
        structlog.get_logger().warning("unnamed proxy", problem=proxy.problem, remedy=proxy.remedy)


async def list_untrusted_proxies(sql: asyncpg.Connection, settings: Settings) -> list[UntrustedProxy]:
    """The proxies seen in the last day, less any that have been named since."""
    proxies = []
    for key, chats in (await get_proxy_counts(sql, _SILENT, _UNNAMED)).items():
        kind, _, address = key.partition("/")
        proxy = UntrustedProxy(ip_address(address), is_silent=kind == _SILENT)
        if chats >= proxy.min_chats and (proxy.is_silent or not _is_trusted(settings, proxy)):
            proxies.append(proxy)
    return proxies


def _is_trusted(settings: Settings, proxy: UntrustedProxy) -> bool:
    try:
        return any(proxy.address in ip_network(each.strip()) for each in settings.trusted_proxies.split(","))
    except ValueError:
        return settings.trusted_proxies == "*"
