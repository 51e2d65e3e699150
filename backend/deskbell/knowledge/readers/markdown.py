"""Reads Markdown and splits it into entries. Every other kind of document is converted to it first."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from markdown_it import MarkdownIt
from msgspec import Struct

from deskbell.infra.errors import BadInput, TooLarge
from deskbell.infra.yaml_file import YamlFile
from deskbell.knowledge.readers.fields import field_for_name, read_fields
from deskbell.knowledge.readers.figures import lower_raised_cents, remove_struck_prices
from deskbell.knowledge.readers.findings import ImportFindings, NoTextError, ParsedEntry, check_import_size
from deskbell.knowledge.schemas import MAX_TITLE_LENGTH, Tier, normalize_text, parse_content

MAX_UNSPLIT_LENGTH = 2_000  # Text longer than this is split at its headings.
MAX_PART_LENGTH = 20_000  # Text with no headings is cut into parts of at most this.
MAX_FRONT_MATTER_LENGTH = 100_000

_BLOCK_PARSER = MarkdownIt("commonmark", {"html": False}).disable("inline")
_INLINE_PARSER = MarkdownIt("commonmark", {"html": False})
_PART = re.compile(
    rf".{{1,{MAX_PART_LENGTH}}}(?:\n|\Z)|.{{1,{MAX_PART_LENGTH}}}\s|.{{1,{MAX_PART_LENGTH}}}", re.DOTALL
)
_HIDING_FIELD = re.compile(
    r"\W*(audience|visibility|status|draft)\W*[:=]\W*(internal|staff|private|draft|unpublished|true)\W*",
    re.IGNORECASE,
)
_SPLIT_KINDS = ("overview", "feature", "faq", "troubleshooting", "operations", "glossary")
_FRONT_MATTER = re.compile(r"---\n(.*?)^(?:---|\.\.\.)$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


class DocumentHeading(Struct, frozen=True):
    level: int
    text: str
    first_line: int
    next_line: int


class DocumentSection(Struct, frozen=True):
    path: tuple[str, ...]
    text: str


def add_document(
    name: str, markdown: str, findings: ImportFindings, fields: Mapping[str, Any], tier: Tier = "broad"
) -> None:
    """Adds a document as one entry, or a long one as an entry for each section, all with its fields."""
    check_import_size(size=len(markdown))
    lines = normalize_text(markdown).split("\n")
    shared = {"source": name, "kind": "overview", **findings.hidden, **fields}
    if "audience" not in fields:
        _check_no_stray_front_matter(lines)
    document = shared.pop("id", name)
    title, headings, start = _extract_title(shared.pop("title", ""), _find_headings(lines))
    title = title or re.sub(r"[-_]+", " ", PurePosixPath(name).stem).strip() or name
    # A procedure or a known issue makes sense only whole.
    max_length = MAX_UNSPLIT_LENGTH if shared["kind"] in _SPLIT_KINDS else MAX_PART_LENGTH
    sections = list(_split_sections(lines, headings, start, len(lines), (), max_length))
    if not sections and not {"questions", "remedy"} & shared.keys():
        raise NoTextError("It has no text.")
    for section in sections or [DocumentSection((), "")]:
        heading = " – ".join(section.path)
        own_title = section.path[-1] if heading.endswith("?") else " – ".join([title, *section.path[-2:]])
        content = parse_content(shared | {"title": own_title[-MAX_TITLE_LENGTH:], "body": section.text})
        findings.add(ParsedEntry(findings.unique_key(document, heading, section.text), content, tier))
        shared.pop("questions", None)


def _check_no_stray_front_matter(lines: Sequence[str]) -> None:
    """Rejects a hiding field in the text: front matter with mistyped fences would be published."""
    for line in lines[:20]:
        if _HIDING_FIELD.fullmatch(line[:80]):
            raise BadInput(
                f"{line!r} would hide nothing there. It belongs in a Markdown file's front matter."
            )


def _find_headings(lines: Sequence[str]) -> list[DocumentHeading]:
    return [
        DocumentHeading(int(token.tag[1]), text, *token.map)
        for token, inline in pairwise(_BLOCK_PARSER.parse("\n".join(lines)))
        if token.type == "heading_open" and token.level == 0 and token.map
        if len(inline.content) <= MAX_TITLE_LENGTH  # Any longer, it is a paragraph in large type.
        if (text := _strip_markup(inline.content))
    ]


def _strip_markup(text: str) -> str:
    tokens = _INLINE_PARSER.parseInline(text)[0].children or []
    return " ".join("".join(" " if each.tag == "br" else each.content for each in tokens).split())


def _extract_title(given: str, headings: list[DocumentHeading]) -> tuple[str, list[DocumentHeading], int]:
    """Returns the title, the other headings and the body's first line. A top first heading is a title."""
    match headings:
        case [DocumentHeading(first_line=0) as first, *others] if given in ("", first.text):
            if all(other.level > first.level for other in others):
                return first.text, others, first.next_line
    return given, headings, 0


def _split_sections(
    lines: Sequence[str],
    headings: Sequence[DocumentHeading],
    start: int,
    end: int,
    path: tuple[str, ...],
    max_length: int,
) -> Iterator[DocumentSection]:
    text = "\n".join(lines[start:end]).strip()
    # Questions as headings are a list of answers, however short.
    if not headings or (len(text) <= max_length and sum(each.text.endswith("?") for each in headings) < 2):
        for number, part in enumerate(_PART.findall(text)):
            yield DocumentSection((*path, f"part {number + 1}") if number else path, part)
        return
    top = min(heading.level for heading in headings)
    cuts = [index for index, heading in enumerate(headings) if heading.level == top]
    yield from _split_sections(
        lines, headings[: cuts[0]], start, headings[cuts[0]].first_line, path, max_length
    )
    for cut, following in pairwise([*cuts, len(headings)]):
        heading = headings[cut]
        stop = headings[following].first_line if following < len(headings) else end
        inner = _split_sections(
            lines, headings[cut + 1 : following], heading.next_line, stop, (*path, heading.text), max_length
        )
        # A heading with nothing under it may be all there is to say: "Closed on Mondays".
        yield from list(inner) or [DocumentSection((*path, heading.text), heading.text)]


def read_markdown(name: str, text: str, findings: ImportFindings, tier: Tier) -> None:
    front_matter, body = _split_front_matter(normalize_text(text))
    if body.strip():  # A `description` is then a summary of the text, and not the text.
        front_matter = {name: value for name, value in front_matter.items() if field_for_name(name) != "body"}
    fields = read_fields(front_matter)
    markdown = fields.pop("body", _COMMENT.sub("", body))
    add_document(name, lower_raised_cents(remove_struck_prices(markdown)), findings, fields, tier)


def _split_front_matter(text: str) -> tuple[dict[str, object], str]:
    if text.startswith("+++\n"):
        raise BadInput("Its front matter is TOML. Write it as YAML, between two lines of ---.")
    if not (found := _FRONT_MATTER.match(text)):
        if re.match(r"---\n+[\w -]+:", text):
            raise BadInput("Its front matter is never closed. End it with a line of ---.")
        return {}, text
    if len(found[1]) > MAX_FRONT_MATTER_LENGTH:
        raise TooLarge(f"Its front matter is longer than {MAX_FRONT_MATTER_LENGTH:,} characters.")
    # With its opening line, so that errors count lines as the file does.
    fields = YamlFile("front matter", f"---\n{found[1]}".encode()).values or {}
    # Anything but fields is text between two rules.
    return (fields, text[found.end() :]) if isinstance(fields, dict) else ({}, text)
