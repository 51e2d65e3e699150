"""Caches, saves and edits helpdesk settings and secrets. An edit of outdated settings is refused."""

import re
from typing import Literal
from uuid import UUID

from cachetools import LRUCache
from msgspec.structs import replace

from deskbell.database.transaction import Transaction
from deskbell.helpdesk.queries import load_helpdesk, upsert_helpdesk
from deskbell.helpdesk.runbook import Runbook
from deskbell.helpdesk.settings import (
    ConfidenceBand,
    Helpdesk,
    HttpTool,
    NeedsPersonRule,
    Product,
    validate_helpdesk,
)
from deskbell.infra.codec import to_plain
from deskbell.infra.edit_conflicts import EditConflict, compute_revision
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.validation import parse_fields
from deskbell.infra.yaml_file import KeyPath, YamlFile
from deskbell.tenants.business import Business
from deskbell.tenants.queries import begin_settings_change, delete_secret
from deskbell.tenants.secrets import ensure_signing_secret, find_secret, set_secret
from deskbell.tenants.service import MAX_CACHED_BUSINESSES
from deskbell.tenants.visitor_identity import IDENTITY_SECRET
from deskbell.web.safe_client import parse_http_url

PRODUCT_SECRET = "product"
MAX_HEADER_LENGTH = 4000

SecretName = Literal["signing", "identity"]
HelpdeskSection = Literal["products", "bands", "needs_a_person", "tools", "runbooks"]
HelpdeskItem = Product | ConfidenceBand | NeedsPersonRule | HttpTool | Runbook

_cache: LRUCache[UUID, tuple[int, Helpdesk]] = LRUCache(MAX_CACHED_BUSINESSES)

_SECRETS: dict[SecretName, str] = {"signing": PRODUCT_SECRET, "identity": IDENTITY_SECRET}
_SECTION_LABELS = {
    "products": "Product",
    "bands": "Confidence band",
    "needs_a_person": "Case that needs a person",
    "tools": "Tool",
    "runbooks": "Runbook",
}


def authorization_secret_name(key: str) -> str:
    """The name of the secret that is sent to a tool as its Authorization header."""
    return f"tool {key}"


async def set_authorization(tx: Transaction, settings: Settings, key: str, header: str | None) -> None:
    """Sets a tool's Authorization header, or removes it. Only the tool's own request reads it back."""
    if not (await load_helpdesk(tx)).tool(key):
        raise NotFound("There is no such tool.")
    header = header and header.strip()
    if header is not None and not re.fullmatch(rf"[ -~]{{1,{MAX_HEADER_LENGTH}}}", header):
        raise BadInput(
            f"The Authorization header must be one line of 1 to {MAX_HEADER_LENGTH:,} ASCII characters."
        )
    await set_secret(tx, settings, authorization_secret_name(key), header)


async def has_authorization(tx: Transaction, settings: Settings, key: str) -> bool:
    return await find_secret(tx, settings, authorization_secret_name(key)) is not None


async def reveal_secret(tx: Transaction, settings: Settings, name: SecretName) -> str:
    return await ensure_signing_secret(tx, settings, _SECRETS[name])


async def rotate_secret(tx: Transaction, settings: Settings, name: SecretName) -> str:
    """Replaces the secret. The old one stops working at once."""
    await set_secret(tx, settings, _SECRETS[name], None)
    return await reveal_secret(tx, settings, name)


def _tool_origin(tool: HttpTool) -> tuple[str, bytes]:
    address = parse_http_url(tool.url)
    return address.scheme, address.netloc


async def get_cached_helpdesk(tx: Transaction, business: Business) -> Helpdesk:
    cached = _cache.get(business.id)
    if not cached or cached[0] != business.settings_version:
        cached = _cache[business.id] = business.settings_version, await load_helpdesk(tx)
    return cached[1]


async def save_helpdesk(tx: Transaction, helpdesk: Helpdesk) -> None:
    """Validates and saves the settings. An open case keeps its runbook, but uses the new tools."""
    for problem, path in validate_helpdesk(helpdesk):
        where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in path)
        raise BadInput(f"{where}: {problem}")
    await begin_settings_change(tx)
    for tool in (await load_helpdesk(tx)).tools:
        # Otherwise a secret that cannot be read could be had by pointing its tool at another server.
        if not (updated := helpdesk.tool(tool.key)) or _tool_origin(updated) != _tool_origin(tool):
            await delete_secret(tx, authorization_secret_name(tool.key))
    await upsert_helpdesk(tx, helpdesk)


async def _lock_helpdesk(tx: Transaction) -> Helpdesk:
    await begin_settings_change(tx)
    return await load_helpdesk(tx)


async def replace_helpdesk(tx: Transaction, revision: str, new: Helpdesk) -> None:
    if revision != compute_revision(await _lock_helpdesk(tx)):
        raise EditConflict
    await _validate_and_save(tx, new)


async def set_helpdesk_enabled(tx: Transaction, *, enabled: bool) -> None:
    await save_helpdesk(tx, replace(await _lock_helpdesk(tx), enabled=enabled))


async def save_item(
    tx: Transaction,
    section: HelpdeskSection,
    revision: str | None,
    item: HelpdeskItem | None,
    file: YamlFile | None = None,
) -> None:
    """Replaces the item with this `revision`, or appends one. An `item` of None removes it.

    Others' changes to other items are kept. If the item came from a `file`, an error names its line.
    """
    old = await _lock_helpdesk(tx)
    items = list(getattr(old, section))
    revisions = [compute_revision(each) for each in items]
    if revision and revision not in revisions:
        raise EditConflict
    index = revisions.index(revision) if revision else len(items)
    items[index : index + 1] = [item] if item else []
    # Read again, because only reading checks the limits on how many there may be.
    new = parse_fields(to_plain(replace(old, **{section: tuple(items)})), Helpdesk)
    for problem, path in validate_helpdesk(new):
        if file and path[:2] in ((section, index), (section,)):
            raise file.error(problem, *(path[2:] if path[1:] else ["key"]))
        if not item and path[0] != section:
            raise BadInput(f"{_describe_location(new, path)} still uses this. Change that first.")
    await _validate_and_save(tx, new)


async def _validate_and_save(tx: Transaction, new: Helpdesk) -> None:
    for problem, path in validate_helpdesk(new):
        raise BadInput(f"{_describe_location(new, path)}: {problem}")
    await save_helpdesk(tx, new)


def _describe_location(helpdesk: Helpdesk, path: KeyPath) -> str:
    section, *indexes = (each for each in path if each != "steps")
    if not indexes:
        return f"{_SECTION_LABELS[str(section)]}s"
    name = getattr(getattr(helpdesk, str(section))[indexes[0]], "name", None)
    step = f", step {int(indexes[1]) + 1}" if indexes[1:] else ""
    return f"{_SECTION_LABELS[str(section)]} {f'“{name}”' if name else int(indexes[0]) + 1}{step}"


def get_runbook(helpdesk: Helpdesk, key: str) -> Runbook:
    if found := next((each for each in helpdesk.runbooks if each.key == key), None):
        return found
    raise NotFound("There is no such runbook.")
