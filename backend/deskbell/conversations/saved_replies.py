"""The team's saved replies, and the placeholders that are filled in when one is used."""

import re
from uuid import UUID

from msgspec.structs import replace

from deskbell.conversations import queries
from deskbell.conversations.schemas import Conversation, NewSavedReply, SavedReply
from deskbell.conversations.service import clean_text
from deskbell.conversations.tables import SavedReplyRow
from deskbell.database.locks import lock_key
from deskbell.database.transaction import Transaction
from deskbell.infra.edit_conflicts import check_revision, compute_revision
from deskbell.infra.errors import BadInput, Conflict, TooLarge, attach_field
from deskbell.infra.settings import Settings
from deskbell.infra.text import join_words, one_line, truncate
from deskbell.tenants.business import Business

MAX_SAVED_REPLIES = 200

PLACEHOLDERS = {
    "name": "the visitor’s name",
    "first_name": "their first name",
    "my_name": "your name",
    "business": "the business’s name",
}
# With the comma and space before it, which go if there is nothing to fill in: "Thanks, {name}!" is "Thanks!".
_PLACEHOLDER = re.compile(r"(?P<before>,? ?)\{(?P<key>\w+)\}")


def saved_reply_revision(reply: SavedReply | SavedReplyRow) -> str:
    return compute_revision([reply.title, reply.text])


async def save_reply(
    tx: Transaction,
    settings: Settings,
    new: NewSavedReply,
    reply_id: UUID | None = None,
    revision: str | None = None,
) -> SavedReply:
    """Creates a saved reply or, given an id, replaces that one."""
    await lock_key(tx, f"saved replies {tx.tenant_id}")
    row = SavedReplyRow(tenant_id=tx.tenant_id, title="", text="")
    if reply_id:
        row = await queries.get_saved_reply(tx, reply_id)
    check_revision(revision, saved_reply_revision(row))
    if not (title := one_line(new.title)):
        raise BadInput("A saved reply needs a title.", field="title")
    with attach_field("text"):
        text = clean_text(settings, new.text, "reply")
        _check_placeholders(text)
    others = [each for each in await queries.list_saved_replies(tx) if each.id != row.id]
    if any(each.title.casefold() == title.casefold() for each in others):
        raise Conflict(f"There is already a saved reply called “{title}”.")
    if len(others) >= MAX_SAVED_REPLIES:
        raise TooLarge(f"There can be at most {MAX_SAVED_REPLIES} saved replies. Remove an old one first.")
    await tx.save(row.sqlmodel_update({"title": title, "text": text}))
    tx.notify(tx.tenant_id)
    return SavedReply(row.id, title, text)


def _check_placeholders(text: str) -> None:
    for found in _PLACEHOLDER.finditer(text):
        if found["key"] not in PLACEHOLDERS:
            known = join_words([f"{{{key}}}" for key in PLACEHOLDERS], "or")
            raise BadInput(f"{{{truncate(found['key'], 40)}}} is not a placeholder. Use {known}.")


async def list_replies_for(
    tx: Transaction, business: Business, conversation: Conversation, staff_name: str | None
) -> list[SavedReply]:
    """The saved replies as they would be sent in this conversation, by someone of this name."""
    name = one_line(conversation.name or "")
    values = {
        "name": name,
        "first_name": name.partition(" ")[0],
        "my_name": staff_name or business.profile.name,
        "business": business.profile.name,
    }
    replies = await queries.list_saved_replies(tx)
    return [replace(each, text=fill_placeholders(each.text, values)) for each in replies]


def fill_placeholders(text: str, values: dict[str, str]) -> str:
    def fill(found: re.Match[str]) -> str:
        value = values.get(found["key"])
        return found["before"] + value if value else ""

    filled = _PLACEHOLDER.sub(fill, text)
    return filled.lstrip(", ") if _PLACEHOLDER.match(text) else filled
