"""Detects a reverse proxy that DESKBELL_TRUSTED_PROXIES does not name, whose visitors would all share one
rate limit.
"""

from datetime import timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING

import asyncpg
import structlog
from msgspec import Struct

from deskbell.infra import clock
from deskbell.infra.settings import Settings

if TYPE_CHECKING:
    from deskbell.database.pool import Database


RETENTION = timedelta(days=1)
MIN_CHATS_FROM_PUBLIC_PROXY = 10
"""Anyone can send the header, so from a public address it takes more than one chat."""

_SILENT, _UNNAMED = "silent proxy", "unnamed proxy"
# Kept with the rate counts, which also lapse. Here, because `doctor` runs in another process.
_RECORD_PROXY = """
    INSERT INTO rate_counts AS counted (key, count, resets_at) VALUES ($1, 1, $2)
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN counted.resets_at > $3 THEN counted.count + 1 ELSE 1 END,
        resets_at = CASE WHEN counted.resets_at > $3 THEN counted.resets_at ELSE $2 END
    RETURNING count
"""
_LIST_PROXIES = (
    "SELECT key, count FROM rate_counts WHERE key LIKE ANY($1) AND resets_at > $2 ORDER BY count DESC"
)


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
    """For a new chat: unlike a health check, it comes from a visitor. Logs each proxy once a day."""
    if not (proxy := _detect_proxy(settings, client, forwarded_for)):
        return
    key = f"{_SILENT if proxy.is_silent else _UNNAMED}/{proxy.address}"
    counted = await database.fetch_global_row(_RECORD_PROXY, key, clock.now() + RETENTION, clock.now())
    if counted and counted["count"] == proxy.min_chats:
        structlog.get_logger().warning("unnamed proxy", problem=proxy.problem, remedy=proxy.remedy)


async def list_untrusted_proxies(sql: asyncpg.Connection, settings: Settings) -> list[UntrustedProxy]:
    """Those of the last day, less any that have been named since."""
    found = []
    for key, chats in await sql.fetch(_LIST_PROXIES, [f"{_SILENT}/%", f"{_UNNAMED}/%"], clock.now()):
        kind, _, address = key.partition("/")
        proxy = UntrustedProxy(ip_address(address), is_silent=kind == _SILENT)
        if chats >= proxy.min_chats and (proxy.is_silent or not _is_trusted(settings, proxy)):
            found.append(proxy)
    return found


def _is_trusted(settings: Settings, proxy: UntrustedProxy) -> bool:
    try:
        return any(proxy.address in ip_network(each.strip()) for each in settings.trusted_proxies.split(","))
    except ValueError:
        return settings.trusted_proxies == "*"
