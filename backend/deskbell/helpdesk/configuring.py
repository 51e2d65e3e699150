"""Loading and saving a business's helpdesk settings."""

from uuid import UUID

from cachetools import LRUCache
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import select

from deskbell.helpdesk.checking import problems
from deskbell.helpdesk.settings import Helpdesk, HttpTool
from deskbell.helpdesk.tables import HelpdeskRow
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.outbound import web_address
from deskbell.tenants.business import MOST_CACHED, Business, begin_settings_change
from deskbell.tenants.secrets import remove_secret

_cached: LRUCache[UUID, tuple[int, Helpdesk]] = LRUCache(MOST_CACHED)


def authorization_secret(key: str) -> str:
    """The name of the secret that is sent to a tool as its Authorization header."""
    return f"tool {key}"


def _server(tool: HttpTool) -> tuple[str, bytes]:
    address = web_address(tool.url)
    return address.scheme, address.netloc


async def load_helpdesk(tx: Transaction) -> Helpdesk:
    return await tx.first(select(HelpdeskRow.helpdesk)) or Helpdesk()


async def helpdesk_of(tx: Transaction, business: Business) -> Helpdesk:
    """From memory, while the business's settings are unchanged."""
    held = _cached.get(business.id)
    if not held or held[0] != business.settings_version:
        held = _cached[business.id] = business.settings_version, await load_helpdesk(tx)
    return held[1]


async def save_helpdesk(tx: Transaction, helpdesk: Helpdesk) -> None:
    """A case under way keeps its runbook as it was, but its tools are always today's."""
    for problem, place in problems(helpdesk):
        where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in place)
        raise BadInput(f"{where}: {problem}")
    await begin_settings_change(tx)
    for tool in (await load_helpdesk(tx)).tools:
        # Otherwise a secret that cannot be read could be had by pointing its tool at another server.
        if not (now := helpdesk.tool(tool.key)) or _server(now) != _server(tool):
            await remove_secret(tx, authorization_secret(tool.key))
    upsert = insert(HelpdeskRow).values(tenant_id=tx.tenant_id, helpdesk=helpdesk)
    await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id"], set_={"helpdesk": helpdesk}))
