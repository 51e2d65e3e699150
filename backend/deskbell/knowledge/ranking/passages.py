"""Splits an entry into passages, and into the units that are embedded and searched."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from deskbell.knowledge.readers.figures import remove_old_price_label

MAX_PASSAGE_CHARS = 600
# Half a list misleads, so a list may run longer. So may a single sentence.
MAX_LIST_CHARS = 1500
# A paragraph shorter than this says too little alone, so the next one joins it.
MIN_PASSAGE_CHARS = 200
# Shorter lines ("Learn more", "Step 2") match too many questions when they stand alone.
MIN_SENTENCE_WORDS = 3
# More than the embedding model reads.
MAX_OVERVIEW_CHARS = 1500

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Za-z0-9]\.)(?<!\b(?:Dr|Mr|Ms|St|No)\.)(?<!\bMrs\.)(?<!^\d\d\.) (?=[^a-z])"
    r"|(?<=[。！？])(?=.)"
)
_WRAPPED_LINE = re.compile(r"\n(?=[a-z])")

UnitKind = Literal["title", "phrasing", "passage", "sentence", "overview"]


class EntryPassage(Struct, frozen=True):
    heading: str
    text: str


class _MarkdownBlock(Struct, frozen=True):
    heading: str
    text: str
    continues: bool  # A list item or table row belongs with what introduces it.


def split_passages(body: str) -> list[EntryPassage]:
    """Splits a body at paragraphs, or at sentences where those are too long, and at every heading."""
    passages: list[EntryPassage] = []
    for block in _parse_blocks(body):
        follows_colon = bool(passages) and passages[-1].text.endswith(":")
        is_list = block.continues or ":\n" in block.text or follows_colon
        max_length = MAX_LIST_CHARS if is_list else MAX_PASSAGE_CHARS
        for text in _split_to_fit(block.text, max_length):
            fits = passages and len(passages[-1].text) + len(text) < max_length
            if fits and _should_join(passages[-1], block, text):
                text = f"{passages.pop().text}\n{text}"
            passages.append(EntryPassage(block.heading, text))
    return passages


def plain_text(markdown: str) -> str:
    return "\n".join(block.text for block in _parse_blocks(markdown)) if markdown else ""


def split_sentences(text: str) -> list[str]:
    return [sentence for line in text.splitlines() for sentence in _SENTENCE_END.split(line)]


def _should_join(passage: EntryPassage, block: _MarkdownBlock, text: str) -> bool:
    if passage.heading != block.heading:
        return False
    if block.continues or passage.text.endswith((":", "?")):
        return True
    opens_with_question = text.partition("\n")[0].endswith("?")
    return len(passage.text) < MIN_PASSAGE_CHARS and not opens_with_question


def _split_to_fit(text: str, max_length: int) -> Iterator[str]:
    piece = ""
    for line in text.splitlines():
        gap = "\n"
        for sentence in split_sentences(line):
            for part in textwrap.wrap(sentence, MAX_LIST_CHARS, break_on_hyphens=False):
                if piece and len(piece) + len(part) >= max_length:
                    yield piece
                    piece = ""
                piece += gap + part if piece else part
                gap = " "
    if piece:
        yield piece


def _parse_blocks(body: str) -> Iterator[_MarkdownBlock]:
    heading = ""
    marker = ""
    columns: list[str] = []
    cells: list[str] = []
    tokens = _MARKDOWN.parse(body)
    for opener, token in zip([None, *tokens], tokens, strict=False):
        match opener and opener.type, token.type:
            case "heading_open", "inline":
                heading = _inline_text(token)[:MAX_PASSAGE_CHARS]
            case "th_open" | "td_open", "inline":
                cells.append(_inline_text(token))
            case "th_close", "tr_close":
                columns = cells
                cells = []
            case _, "tr_close":
                yield _MarkdownBlock(heading, _format_table_row(columns, cells), continues=True)
                cells = []
            case _, "list_item_open":
                marker = f"{token.info}. " if token.info else "• "
            case _, "inline":
                yield _MarkdownBlock(heading, marker + _inline_text(token), continues=bool(marker))
                marker = ""
            case _, "fence" | "code_block":
                yield _MarkdownBlock(heading, token.content, continues=True)


def _format_table_row(columns: Sequence[str], cells: Sequence[str]) -> str:
    pairs = zip(columns, cells, strict=True)
    return ", ".join(f"{column}: {cell}" if column else cell for column, cell in pairs if cell)


def _inline_text(inline: Token) -> str:
    text = _WRAPPED_LINE.sub(" ", "".join(_inline_fragments(_remove_struck_text(inline.children or []))))
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _remove_struck_text(inline: Sequence[Token]) -> list[Token]:
    """Plain text would say what is struck out as if it still held."""
    kept: list[Token] = []
    starts: list[int] = []
    for token in inline:
        if token.type == "s_open":
            starts.append(len(kept))
        elif token.type == "s_close":
            start = starts.pop()
            struck = "".join(each.content for each in kept[start:])
            del kept[start:]
            if kept:
                kept[-1].content = remove_old_price_label(kept[-1].content, struck)
        else:
            kept.append(token)
    return kept


def _inline_fragments(inline: Sequence[Token]) -> Iterator[str]:
    url = ""
    for token in inline:
        if token.type == "link_open":
            url = str(token.attrs["href"])
        elif token.type == "link_close":
            # "Fill in this form" is no answer without the form's URL.
            if token.markup != "autolink" and url.startswith(("https://", "http://")):
                yield f" ({url})"
        elif token.type != "image":
            yield "\n" if token.type.endswith("break") else token.content


class SearchUnit(Struct, frozen=True):
    kind: UnitKind
    text: str  # What is embedded.
    passage: str = ""  # What is shown as the answer. Only passage units have it.


def split_units(title: str, body: str, phrasings: Sequence[str] = ()) -> list[SearchUnit]:
    """Splits an entry into its title, phrasings, each passage with its sentences, and last an overview."""
    units = [SearchUnit("title", title)]
    units += [
        SearchUnit("phrasing", text) for text in dict.fromkeys(phrasings) if text.strip() and text != title
    ]
    for passage in split_passages(body):
        context = dict.fromkeys(filter(None, [title, passage.heading]))
        units.append(SearchUnit("passage", "\n".join([*context, passage.text]), passage.text))
        sentences = dict.fromkeys([passage.heading, *split_sentences(passage.text)])
        units += [
            SearchUnit("sentence", text) for text in sentences if len(text.split()) >= MIN_SENTENCE_WORDS
        ]
    overview = "\n".join(unit.passage or unit.text for unit in units if unit.kind != "sentence")
    return [*units, SearchUnit("overview", overview[:MAX_OVERVIEW_CHARS])]
