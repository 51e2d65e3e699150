"""Reads the labelled examples. Run on files, it checks their format and counts their labels."""

import re
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from deskbell.understanding.reading import ACTS, CLAUSE_ROLES, CONTEXTS, SPAN_ROLES

DATA = Path(__file__).parent / "data"
VISITOR_CONTEXTS = tuple(each for each in CONTEXTS if each != "copilot")

_MARK = re.compile(r"([\[{])(\w+) |([\]}])")


@dataclass(frozen=True)
class Mark:
    role: str
    start: int
    end: int


@dataclass(frozen=True)
class Example:
    contexts: tuple[str, ...]
    acts: frozenset[str]
    text: str
    clauses: tuple[Mark, ...]
    spans: tuple[Mark, ...]


@dataclass
class Menu:
    title: str
    items: dict[str, tuple[str, str]] = field(default_factory=dict)
    """Each key's name and description."""
    requests: list[tuple[str, frozenset[str]]] = field(default_factory=list)
    """Wordings, each with the keys that would do: none if the menu lacks it."""


@dataclass
class Examples:
    messages: list[Example] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _parse_marks(marked: str) -> tuple[str, tuple[Mark, ...], tuple[Mark, ...]]:
    text, position = "", 0
    opened: dict[str, tuple[str, int]] = {}
    found: dict[str, list[Mark]] = {"[": [], "{": []}
    for mark in _MARK.finditer(marked):
        text, position = text + marked[position : mark.start()], mark.end()
        if bracket := mark[1]:
            if mark[2] not in (CLAUSE_ROLES if bracket == "[" else SPAN_ROLES):
                raise ValueError(f"unknown role {bracket}{mark[2]}")
            if bracket in opened or "{" in opened:
                raise ValueError("nested marks")
            opened[bracket] = mark[2], len(text)
        elif (bracket := "[" if mark[3] == "]" else "{") in opened:
            role, start = opened.pop(bracket)
            found[bracket].append(Mark(role, start, len(text)))
        else:
            raise ValueError(f"stray {mark[3]}")
    if opened:
        raise ValueError("unclosed mark")
    return text + marked[position:], tuple(found["["]), tuple(found["{"])


def _parse_keys(menu: Menu | None, keys: str) -> frozenset[str]:
    named = frozenset(keys.split(",")) - {"-"}
    if not menu or not named <= menu.items.keys():
        raise ValueError(f"{keys} is not on the menu")
    return named


def _parse_message(line: str, contexts: tuple[str, ...], menu: Menu | None) -> Example:
    labels, bar, marked = line.partition(" | ")
    acts = frozenset(each for each in labels.split() if each != "-" and not each.startswith("="))
    if not bar or not contexts:
        raise ValueError("expected `acts | message` under a context")
    if unknown := acts - {*ACTS}:
        raise ValueError(f"unknown act {', '.join(unknown)}")
    text, clauses, spans = _parse_marks(marked.strip())
    for keys in (each[1:] for each in labels.split() if each.startswith("=")):
        wanted = [_parse_keys(menu, each) for each in keys.split("+")]
        named = [text[span.start : span.end] for span in spans if span.role in ("svc", "addsvc")]
        assert menu
        if len(wanted) == 1:
            menu.requests.append((text, wanted[0]))
        elif len(wanted) == len(named):
            menu.requests += zip(named, wanted, strict=True)
    return Example(contexts, acts, text, clauses, spans)


def _parse_contexts(names: list[str]) -> tuple[str, ...]:
    if unknown := {*names} - {"any", *CONTEXTS}:
        raise ValueError(f"unknown context {', '.join(unknown)}")
    return VISITOR_CONTEXTS if "any" in names else tuple(names)


def read_examples(files: Iterable[Path]) -> Examples:
    found = Examples()
    for file in files:
        menu, contexts = None, tuple[str, ...]()
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            parts = [part.strip() for part in line[2:].split("|")]
            try:
                match line[:2]:
                    case "% ":
                        found.menus.append(menu := Menu(line[2:]))
                    case "= " if menu and len(parts) > 1:
                        menu.items[parts[0]] = parts[1], " ".join(parts[2:])
                    case "@ ":
                        contexts = _parse_contexts(line[2:].split())
                    case "~ " if menu:
                        keys = _parse_keys(menu, parts[0])
                        menu.requests += [(each, keys) for each in parts[1:] if each]
                    case _ if line.strip() and not line.startswith("#"):
                        found.messages.append(_parse_message(line, contexts, menu))
            except ValueError as problem:
                found.problems.append(f"{file}:{number}: {problem}")
    return found


if __name__ == "__main__":
    examples = read_examples(map(Path, sys.argv[1:]))
    wordings = sum(len(menu.requests) for menu in examples.menus)
    print(f"{len(examples.messages)} messages, {len(examples.menus)} menus, {wordings} wordings")
    labels = Counter(
        label
        for each in examples.messages
        for label in (*each.acts, *(f"{{{mark.role}}}" for mark in (*each.clauses, *each.spans)))
    )
    print(", ".join(f"{label} {count}" for label, count in labels.most_common()))
    sys.exit("\n".join(examples.problems) or 0)
