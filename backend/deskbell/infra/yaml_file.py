"""Reads a YAML file into a struct, with errors that name the line."""

import json
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

import msgspec
import yaml
from yaml._yaml import CParser
from yaml.composer import Composer
from yaml.resolver import Resolver

from deskbell.infra.codec import from_plain
from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.text import strip_unprintable
from deskbell.infra.validation import humanize_validation_error

T = TypeVar("T")
KeyPath = tuple[str | int, ...]

MAX_BYTES = 2_000_000
MAX_DEPTH = 20
MAX_VALUES = 200_000

# Text copied from a web page or a word processor has these, which look like spaces but are letters to YAML.
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_SYNTAX = re.compile(
    r"""
      ^[\s-]*+(?:(?:[\w.-]++|"[^"]*+"|'[^']*+')\s*+:\s*+)?  # The indentation, dashes and key
    | [\[{,]\s*+(?:\w++:\s*+)?                              # The same within brackets
    | (?<!\s)\s++(?:$|[\]}]|\#\s)
    """,
    re.VERBOSE,
)


def _replace_odd_spaces(content: bytes) -> bytes:
    """Makes plain spaces of the no-break spaces in the syntax. Those within text, as in "5 €", stay."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError:
        return content
    lines = (
        _SYNTAX.sub(lambda found: _ODD_SPACE.sub(" ", found[0]), line) if _ODD_SPACE.search(line) else line
        for line in text.splitlines(keepends=True)
    )
    return "".join(lines).encode()


class _Loader(Composer, CParser, Resolver):
    """Parses in C, and builds in Python: that can stop at a limit, and deep nesting cannot crash it."""

    def __init__(self, content: bytes, count: Callable[[], None]) -> None:
        CParser.__init__(self, content)
        Composer.__init__(self)
        Resolver.__init__(self)
        self._count = count

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        if index is not None:  # Not a key.
            self._count()
        return super().compose_node(parent, index)


class YamlFile:
    """Scalars stay text until the struct gives them a type: plain YAML reads 10:00 as 600 and 0431 as 281."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self._lines: dict[KeyPath, int] = {}
        self._characters = 0
        values_parsed = count()
        if len(content) > MAX_BYTES:
            raise TooLarge(f"{name} is larger than {MAX_BYTES // 1_000_000} MB")
        try:
            root = _Loader(
                _replace_odd_spaces(content), lambda: self._check_count(next(values_parsed))
            ).get_single_node()
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise BadInput(f"{name}, line {line}: this is not valid YAML: {error.problem}") from None
        except yaml.YAMLError:
            raise BadInput(f"{name} is not plain text: save it as UTF-8") from None
        except RecursionError:
            raise BadInput(f"{name} is nested more than {MAX_DEPTH} deep") from None
        if root is None:
            raise BadInput(f"{name} is empty")
        self.values = self._convert_node(root, (), root.start_mark.line)

    @classmethod
    def from_path(cls, path: Path) -> "YamlFile":
        try:
            with path.open("rb") as file:
                return cls(path.name, file.read(MAX_BYTES + 1))
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from None

    def read(self, kind: type[T], *place: str) -> T:
        """Converts the whole file, or the part of it under these keys, to `kind`."""
        values = self.values
        for key in place:
            values = values[key] if isinstance(values, dict) else None
        try:
            return from_plain(values, kind)
        except msgspec.ValidationError as error:
            message, separator, path = str(error).rpartition(" - at `")
            if not separator:
                message, path = path, ""
            inner = [key or int(index) for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path)]
            inner += re.findall(r"unknown field `(.+)`", message)
            raise self.error(humanize_validation_error(message), *place, *inner) from None

    def error(self, message: str, *place: str | int) -> BadInput:
        line = next(self._lines[place[:n]] for n in range(len(place), -1, -1) if place[:n] in self._lines)
        field = next((f"{key}: " for key in reversed(place) if isinstance(key, str)), "")
        return BadInput(f"{self.name}, line {line + 1}: {field}{message}")

    def _check_count(self, values: int) -> None:
        if values > MAX_VALUES:
            raise TooLarge(f"{self.name} has more than {MAX_VALUES:,} values")

    def _read_scalar(self, node: yaml.ScalarNode) -> str:
        self._characters += len(node.value)
        if self._characters > MAX_BYTES:
            raise TooLarge(
                f"{self.name} is larger than {MAX_BYTES // 1_000_000} MB once its aliases are filled in"
            )
        return strip_unprintable(node.value)

    def _convert_node(self, node: yaml.Node, place: KeyPath, line: int) -> object:
        self._lines[place] = line
        if len(place) > MAX_DEPTH:
            raise self.error(f"nested more than {MAX_DEPTH} deep", *place)
        self._check_count(len(self._lines))
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else self._read_scalar(node)
        if isinstance(node, yaml.SequenceNode):
            return [
                self._convert_node(item, (*place, n), item.start_mark.line)
                for n, item in enumerate(node.value)
            ]
        mapping: dict[str, object] = {}
        for key, value in node.value:
            name = self._read_scalar(key) if isinstance(key, yaml.ScalarNode) else "?"
            repeated = name in mapping
            mapping[name] = self._convert_node(value, (*place, name), key.start_mark.line)
            if repeated:
                raise self.error("given twice", *place, name)
        return mapping
