"""Cutting a document into entries. Every kind of document is turned into Markdown and comes here."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from markdown_it import MarkdownIt
from msgspec import Struct

from deskbell.infra.errors import BadInput
from deskbell.knowledge.entry import MAX_TITLE, Tier, parse_content, tidy_text
from deskbell.knowledge.readers.found import Findings, Found, NoText, check_room

LONG = 2_000  # Text longer than this is split at its headings.
PART = 20_000  # Text with no headings is cut into parts of at most this.

_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable("inline")
_INLINE = MarkdownIt("commonmark", {"html": False})
_PART = re.compile(rf".{{1,{PART}}}(?:\n|\Z)|.{{1,{PART}}}\s|.{{1,{PART}}}", re.DOTALL)
_HIDING_FIELD = re.compile(
    r"\W*(audience|visibility|status|draft)\W*[:=]\W*(internal|staff|private|draft|unpublished|true)\W*",
    re.IGNORECASE,
)
_SPLIT_KINDS = ("overview", "feature", "faq", "troubleshooting", "operations", "glossary")


class Heading(Struct, frozen=True):
    level: int
    text: str
    first_line: int
    next_line: int


class Section(Struct, frozen=True):
    path: tuple[str, ...]
    text: str


def add_document(
    name: str, markdown: str, findings: Findings, fields: Mapping[str, Any], tier: Tier = "broad"
) -> None:
    """One entry, or one for each section of a long document. All of them get the document's fields."""
    check_room(size=len(markdown))
    lines = tidy_text(markdown).split("\n")
    shared = {"source": name, "kind": "overview", **findings.hidden, **fields}
    if "audience" not in fields:
        _refuse_fields_in_text(lines)
    document = shared.pop("id", name)
    title, headings, start = _title(shared.pop("title", ""), _headings(lines))
    title = title or re.sub(r"[-_]+", " ", PurePosixPath(name).stem).strip() or name
    # A procedure or a known issue makes sense only whole.
    long = LONG if shared["kind"] in _SPLIT_KINDS else PART
    sections = list(_split(lines, headings, start, len(lines), (), long))
    if not sections and not {"questions", "remedy"} & shared.keys():
        raise NoText("It has no text.")
    for section in sections or [Section((), "")]:
        heading = " – ".join(section.path)
        own_title = section.path[-1] if heading.endswith("?") else " – ".join([title, *section.path[-2:]])
        content = parse_content(shared | {"title": own_title[-MAX_TITLE:], "body": section.text})
        findings.add(Found(findings.key_for(document, heading, section.text), content, tier))
        shared.pop("questions", None)


def _refuse_fields_in_text(lines: Sequence[str]) -> None:
    """Front matter with a slip in its fences is text, and would be published."""
    for line in lines[:20]:
        if _HIDING_FIELD.fullmatch(line[:80]):
            raise BadInput(
                f"{line!r} would hide nothing there. It belongs in a Markdown file's front matter."
            )


def _headings(lines: Sequence[str]) -> list[Heading]:
    return [
        Heading(int(token.tag[1]), text, *token.map)
        for token, inline in pairwise(_BLOCKS.parse("\n".join(lines)))
        if token.type == "heading_open" and token.level == 0 and token.map
        if len(inline.content) <= MAX_TITLE  # Any longer, it is a paragraph in large type.
        if (text := _without_markup(inline.content))
    ]


def _without_markup(text: str) -> str:
    tokens = _INLINE.parseInline(text)[0].children or []
    return " ".join("".join(" " if each.tag == "br" else each.content for each in tokens).split())


def _title(given: str, headings: list[Heading]) -> tuple[str, list[Heading], int]:
    """The title, the headings under it and the line after it. A first heading above all others is one."""
    match headings:
        case [Heading(first_line=0) as first, *others] if given in ("", first.text):
            if all(other.level > first.level for other in others):
                return first.text, others, first.next_line
    return given, headings, 0


def _split(
    lines: Sequence[str], headings: Sequence[Heading], start: int, end: int, path: tuple[str, ...], long: int
) -> Iterator[Section]:
    text = "\n".join(lines[start:end]).strip()
    # Questions as headings are a list of answers, however short.
    if not headings or (len(text) <= long and sum(each.text.endswith("?") for each in headings) < 2):
        for number, part in enumerate(_PART.findall(text)):
            yield Section((*path, f"part {number + 1}") if number else path, part)
        return
    top = min(heading.level for heading in headings)
    cuts = [index for index, heading in enumerate(headings) if heading.level == top]
    yield from _split(lines, headings[: cuts[0]], start, headings[cuts[0]].first_line, path, long)
    for cut, following in pairwise([*cuts, len(headings)]):
        heading = headings[cut]
        stop = headings[following].first_line if following < len(headings) else end
        inner = _split(
            lines, headings[cut + 1 : following], heading.next_line, stop, (*path, heading.text), long
        )
        # A heading with nothing under it may be all there is to say: "Closed on Mondays".
        yield from list(inner) or [Section((*path, heading.text), heading.text)]
