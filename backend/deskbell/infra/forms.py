"""Reads what a person filled in, and notices when someone else has changed it meanwhile."""

import hashlib
import re
from typing import TypeVar
from uuid import NAMESPACE_URL, UUID, uuid5

import msgspec

from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.errors import BadInput, Conflict
from deskbell.infra.text import printable
from deskbell.infra.yaml_file import plainly

T = TypeVar("T")


class EditedMeanwhile(Conflict):
    def __init__(self) -> None:
        super().__init__(
            "Someone changed this after you opened it, so nothing was saved. "
            "Copy what you wrote, load it again, and make your change there."
        )


def revision_of(value: object) -> str:
    """The same for as long as the value is."""
    written = msgspec.json.encode(to_plain(value), order="sorted")
    return hashlib.blake2b(written, digest_size=8).hexdigest()


def check_revision(shown: str | None, current: str) -> None:
    """Call with the record locked. `shown` is the revision that the form had, and None skips the check."""
    if shown not in (None, current):
        raise EditedMeanwhile


def sending_id(client_id: str, *written: object) -> UUID:
    """The same when the same thing is sent again. Text that was changed meanwhile is a new message."""
    return uuid5(NAMESPACE_URL, revision_of([client_id, *written]))


def read_fields(values: object, kind: type[T]) -> T:
    """Tidies the text in `values`. A refusal names the field, counting rows from 1."""
    try:
        return from_plain(tidied(values), kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `")
        names = [name or str(int(row) + 1) for name, row in re.findall(r"\.(\w+)|\[(\d+)\]", path)]
        where = " ".join(names + re.findall(r"unknown field `(.+)`", cause))
        if path.startswith("key`"):
            cause = "a name is up to 40 small letters, digits and _, such as export_id"
        raise BadInput(f"{where}: {plainly(cause)}" if where else plainly(cause)) from None


def tidied(value: object) -> object:
    if isinstance(value, dict):
        return {tidied(name): tidied(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [tidied(each) for each in value]
    return printable(value) if isinstance(value, str) else value
