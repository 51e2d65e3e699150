"""Finding a business's people and services by what a file calls them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import TypeVar

from deskbell.infra.errors import BadInput
from deskbell.infra.text import listed
from deskbell.setup.imports.amounts import quoted
from deskbell.tenants.business import Business

T = TypeVar("T")

_BETWEEN = re.compile(r" \+ |[,;|]")


def plain(name: str) -> str:
    return " ".join(
        re.findall(r"\w+|\+", unicodedata.normalize("NFKC", name).casefold().replace("&", " and "))
    )


def _index(*names: Iterable[tuple[str, T]]) -> dict[str, set[T]]:
    """A name from an earlier list hides the same one from a later."""
    index: dict[str, set[T]] = {}
    for pairs in reversed(names):
        level: dict[str, set[T]] = {}
        for name, key in pairs:
            level.setdefault(plain(name), set()).add(key)
        index |= level
    return index


class Names:
    def __init__(self, business: Business) -> None:
        self._people = people = [each.person for each in business.calendars if each.person]
        services = business.services.values()
        self._services = _index(
            ((each.name, str(each.key)) for each in services),
            ((name, str(each.key)) for each in services for name in (each.key, *each.aliases)),
        )
        self._staff = _index(
            ((each.name, str(each.key)) for each in people),
            ((name, str(each.key)) for each in people for name in (each.key, *each.aliases)),
            ((each.name.split()[0], str(each.key)) for each in people),
        )

    def services(self, text: str) -> list[str]:
        return _keys(text, lambda name: self._services.get(plain(name)), "Add it under Services first.")

    def staff(self, text: str | None) -> list[str]:
        """None at all for anyone, and where the business has no staff."""
        if (
            not text
            or not self._people
            or plain(text) in ("any", "anyone", "all", "everyone", "no preference")
        ):
            return []
        known = listed([each.name for each in self._people[:8]], "or")
        return _keys(text, self._person, f"Write {known}, or add them under Staff first.")

    def _person(self, name: str) -> set[str] | None:
        """ "Ana Ruiz" is the person who is known here only as "Ana"."""
        first = plain(name).partition(" ")[0]
        return self._staff.get(plain(name)) or {
            str(each.key) for each in self._people if plain(each.name) == first and not _BETWEEN.search(name)
        }


def _keys(text: str, find: Callable[[str], set[str] | None], advice: str) -> list[str]:
    keys: list[str] = []
    for name in [text] if find(text) else filter(str.strip, _BETWEEN.split(text)):
        if not (found := find(name)):
            raise BadInput(f"We don’t know {quoted(name)}. {advice}")
        if len(found) > 1:
            raise BadInput(f"{quoted(name)} could mean more than one. Write the full name.")
        keys += found
    return keys
