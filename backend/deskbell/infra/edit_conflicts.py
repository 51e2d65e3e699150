"""Optimistic locking: a hash of what a form showed reveals whether someone has changed it since."""

import hashlib
from uuid import NAMESPACE_URL, UUID, uuid5

import msgspec

from deskbell.infra.codec import to_plain
from deskbell.infra.errors import Conflict


class EditConflict(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "Someone changed this after you opened it, so nothing was saved. "
            "Copy what you wrote, load it again, and make your change there."
        )


def compute_revision(value: object) -> str:
    """A short hash of the value."""
    encoded = msgspec.json.encode(to_plain(value), order="sorted")
    return hashlib.blake2b(encoded, digest_size=8).hexdigest()


def check_revision(shown: str | None, current: str) -> None:
    """Call with the record locked. `shown` is the revision that the form had, and None skips the check."""
    if shown not in (None, current):
        raise EditConflict


def idempotency_id(client_id: str, *content: object) -> UUID:
    """An id that is the same when a client sends the same content again, and new if the content differs."""
    return uuid5(NAMESPACE_URL, compute_revision([client_id, *content]))
