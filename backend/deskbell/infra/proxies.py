"""Notices a proxy that DESKBELL_TRUSTED_PROXIES does not name. Its visitors all share one visitor's caps."""

from datetime import timedelta
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import TYPE_CHECKING

import asyncpg
import structlog
from msgspec import Struct

from deskbell.infra import clock
from deskbell.infra.settings import Settings

if TYPE_CHECKING:
    from deskbell.infra.database import Database

REMEMBERED_FOR = timedelta(days=1)
MIN_CHATS_FROM_A_PUBLIC_PROXY = 10
"""Anyone can send the header, so from a public address it takes more than one chat."""

_SILENT, _UNNAMED = "silent proxy", "unnamed proxy"
# Kept with the rate counts, which also lapse. Here, because `doctor` runs in another process.
_NOTE = """
    INSERT INTO rate_counts AS counted (key, count, resets_at) VALUES ($1, 1, $2)
    ON CONFLICT (key) DO UPDATE SET
        count = CASE WHEN counted.resets_at > $3 THEN counted.count + 1 ELSE 1 END,
        resets_at = CASE WHEN counted.resets_at > $3 THEN counted.resets_at ELSE $2 END
    RETURNING count
"""
_NOTED = "SELECT key, count FROM rate_counts WHERE key LIKE ANY($1) AND resets_at > $2 ORDER BY count DESC"


class Proxy(Struct, frozen=True):
    address: IPv4Address | IPv6Address
    is_silent: bool
    """It does not say whom it forwards for."""

    @property
    def min_chats(self) -> int:
        return MIN_CHATS_FROM_A_PUBLIC_PROXY if self.address.is_global else 1

    @property
    def problem(self) -> str:
        return f"Chats arrive through a proxy at {self.address}, so its visitors share one visitor's caps."

    @property
    def remedy(self) -> str:
        header = "have it send X-Forwarded-For, and " * self.is_silent
        return f"If it is yours, {header}name it in DESKBELL_TRUSTED_PROXIES."


def _proxy_of(settings: Settings, client: str, forwarded_for: str) -> Proxy | None:
    """`client` is whom the request counts against, once the named proxies have been looked past."""
    try:
        address = ip_address(client)
    except ValueError:
        return None
    if forwarded_for:
        return None if client in forwarded_for.partition(",")[0] else Proxy(address, is_silent=False)
    # Deskbell has no TLS of its own, so behind an https address there is always a proxy.
    is_a_proxy = settings.public_url.startswith("https:") and not address.is_global
    return Proxy(address, is_silent=True) if is_a_proxy else None


async def notice_proxy(database: "Database", settings: Settings, client: str, forwarded_for: str) -> None:
    """For a new chat: unlike a health check, it comes from a visitor. Logs each proxy once a day."""
    if not (proxy := _proxy_of(settings, client, forwarded_for)):
        return
    key = f"{_SILENT if proxy.is_silent else _UNNAMED}/{proxy.address}"
    counted = await database.lookup(_NOTE, key, clock.now() + REMEMBERED_FOR, clock.now())
    if counted and counted["count"] == proxy.min_chats:
        structlog.get_logger().warning("unnamed proxy", problem=proxy.problem, remedy=proxy.remedy)


async def noticed_proxies(sql: asyncpg.Connection, settings: Settings) -> list[Proxy]:
    """Those of the last day, less any that have been named since."""
    found = []
    for key, chats in await sql.fetch(_NOTED, [f"{_SILENT}/%", f"{_UNNAMED}/%"], clock.now()):
        kind, _, address = key.partition("/")
        proxy = Proxy(ip_address(address), is_silent=kind == _SILENT)
        if chats >= proxy.min_chats and (proxy.is_silent or not _is_named(settings, proxy)):
            found.append(proxy)
    return found


def _is_named(settings: Settings, proxy: Proxy) -> bool:
    try:
        return any(proxy.address in ip_network(each.strip()) for each in settings.trusted_proxies.split(","))
    except ValueError:
        return settings.trusted_proxies == "*"
