"""The assistant's lines, from `lines/`. They hold placeholders, and a template can reword them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import yaml
from babel.lists import format_list

from deskbell.conversations.schemas import Chip
from deskbell.infra.text import join_words
from deskbell.tenants.labels import Language

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@cache
def stock_lines(language: Language = "en") -> dict[str, str]:
    files = Path(__file__).with_name("lines").glob(f"{language}/*.yaml")
    return {
        key: line for file in files for key, line in yaml.load(file.read_bytes(), yaml.CBaseLoader).items()
    }


def wording_error(key: str, line: str) -> str | None:
    """Why a template cannot use this line, if it cannot."""
    if key not in stock_lines() or key.startswith(("mail_", "link_")):
        return "there is no such line to reword"
    known = {"business", *_PLACEHOLDER.findall(stock_lines()[key])}
    if unknown := set(_PLACEHOLDER.findall(line)) - known:
        return f"{{{min(unknown)}}} is not one of its placeholders: {', '.join(sorted(known))}"
    return None


class Wording:
    def __init__(self, business_name: str, reworded: Mapping[str, str], language: Language = "en") -> None:
        self.language = language
        self._business_name = business_name
        self._reworded = reworded

    def __call__(self, key: str, /, **values: object) -> str:
        values["business"] = self._business_name
        line = self._reworded.get(key) or stock_lines(self.language).get(key) or stock_lines()[key]
        return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), line)

    def chip(self, id_: str, worded_as: str | None = None, *, primary: bool = False) -> Chip:
        """A chip labelled with the line `chip_<id>`, or `chip_<worded_as>`."""
        return Chip(id_, self(f"chip_{worded_as or id_.replace(':', '_')}"), primary=primary)

    def format_list(self, items: Sequence[str], last: Literal["and", "or"] = "and") -> str:
        if self.language == "en":
            return join_words(items, last)
        return format_list(items, "or" if last == "or" else "standard", self.language)
