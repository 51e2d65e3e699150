"""Create, edit, roll back and delete entries. A change is searchable, or hidden, when its call returns.

These open their own transactions, because embedding comes between reading and writing. `author` is whom the
audit trail names.
"""

from collections.abc import Mapping
from datetime import date
from typing import Any
from uuid import UUID

from msgspec.structs import asdict

from deskbell.database.transaction import Transaction
from deskbell.infra.errors import Conflict, NotFound
from deskbell.knowledge import queries
from deskbell.knowledge.queries import NO_SUCH_ENTRY, get_entry, knowledge_transaction, save_entries
from deskbell.knowledge.schemas import Entry, EntryContent, is_visible, parse_content
from deskbell.knowledge.vectors import embed_content
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business


async def create_entry(
    runtime: Runtime, business: Business, content: EntryContent, author: str, reason: str = "Created"
) -> Entry:
    """Embeds and saves a new entry. `parse_content` makes the content from a form's fields."""
    async with runtime.database.transaction(business.id) as tx:
        await queries.check_capacity(tx, 1, content.size)
    entry = Entry(content=content)
    embedded = await embed_content(runtime.knowledge_embedder, content)
    async with knowledge_transaction(runtime.database, business.id) as tx:
        await save_entries(tx, [entry], {entry.id: embedded}, author, reason)
    return entry


async def edit_entry(
    runtime: Runtime,
    business: Business,
    entry_id: UUID,
    changes: Mapping[str, Any],
    author: str,
    reason: str = "Edited",
    version: int | None = None,
) -> Entry:
    """Sets the fields named in `changes`, such as `{"status": "published"}` or `{"reviewed_on": today}`.

    Given the `version` that the user was looking at, it raises Conflict if there has been another since.
    """
    async with runtime.database.transaction(business.id) as tx:
        entry = await get_entry_at_version(tx, entry_id, version)
        earlier = (await queries.load_vectors(tx, [entry_id])).get((entry_id, entry.version))
    content = parse_content({**asdict(entry.content), **changes})
    if content == entry.content:
        return entry
    embedded = await embed_content(runtime.knowledge_embedder, content, earlier)
    async with knowledge_transaction(runtime.database, business.id) as tx:
        edited = (await get_entry_at_version(tx, entry_id, entry.version)).edited(content)
        await save_entries(tx, [edited], {entry_id: embedded}, author, reason)
    return edited


async def roll_back_entry(
    runtime: Runtime, business: Business, entry_id: UUID, number: int, author: str
) -> Entry:
    """Saves the content of version `number` as a new version, its status and audience included."""
    async with runtime.database.transaction(business.id) as tx:
        old = await queries.get_version(tx, entry_id, number)
    reason = f"Rolled back to version {number}"
    return await edit_entry(runtime, business, entry_id, asdict(old.content), author, reason)


async def delete_entry(runtime: Runtime, business: Business, entry_id: UUID) -> None:
    """Deletes an entry with its versions. Importing its source again does not bring it back."""
    async with knowledge_transaction(runtime.database, business.id) as tx:
        await queries.delete_entry(tx, await get_entry(tx, entry_id))


async def get_entry_at_version(tx: Transaction, entry_id: UUID, version: int | None) -> Entry:
    entry = await get_entry(tx, entry_id)
    if version not in (None, entry.version):
        raise Conflict("This entry was changed in the meantime. Look at its new version, then save again.")
    return entry


async def get_visible_entry(tx: Transaction, entry_id: UUID, today: date) -> Entry:
    """Gets an entry for a visitor, to whom a hidden one is missing. Show only its title, text and URL."""
    entry = await get_entry(tx, entry_id)
    if not is_visible(entry.content, today):
        raise NotFound(NO_SUCH_ENTRY)
    return entry
