"""Converts PDF to Markdown. Headings are known by their size, and paragraphs by line spacing."""

import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate

from pypdf import PageObject, PasswordType, PdfReader
from pypdf.errors import LimitReachedError

from deskbell.infra.errors import BadInput, TooLarge
from deskbell.knowledge.readers.figures import lower_raised_cents
from deskbell.knowledge.readers.pdf_layout import PdfLine, extract_lines, join_columns

MAX_PAGES = 2_000
MAX_DRAWING_BYTES = 30_000_000
HEADING_SIZE = 1.12  # Times the size of the body text.
PARAGRAPH_GAP = 1.7  # Times the size of the line.

_LEADER = re.compile(r" ?(?:\. ?){5,}")  # The dots in a table of contents or a price list.


def read_pdf(data: bytes) -> tuple[str, list[int]]:
    """Returns the text as Markdown, and the numbers of the pages that are only images."""
    reader = PdfReader(io.BytesIO(data))
    # A PDF that merely restricts printing or editing opens with the empty password.
    if reader.is_encrypted and reader.decrypt("") == PasswordType.NOT_DECRYPTED:
        raise BadInput("It is encrypted. Save a copy without the password and import that.")
    if len(reader.pages) > MAX_PAGES:
        raise TooLarge(f"It has more than {MAX_PAGES:,} pages. Split it.")
    _check_unpacked_size(reader.pages)
    pages = [extract_lines(page) for page in reader.pages]
    # A scanner may stamp a few words of its own on each image.
    image_pages = [
        number
        for number, (page, lines) in enumerate(zip(reader.pages, pages, strict=True), 1)
        if sum(len(line.text) for line in lines) < 40 and len(page.images)
    ]
    if len(image_pages) > len(pages) / 2 or not any(pages):
        raise BadInput(
            "It is scanned: its pages are pictures, not text. Run text recognition (OCR) on it first."
        )
    lines = [line for page in _remove_headers_and_footers(pages) for line in join_columns(page)]
    return lower_raised_cents("".join(_lines_to_markdown(lines))), image_pages


def _check_unpacked_size(pages: Sequence[PageObject]) -> None:
    sizes = (len(drawing.get_data()) for page in pages if (drawing := page.get_contents()) is not None)
    with suppress(LimitReachedError):  # pypdf's own, on a single stream.
        if all(total <= MAX_DRAWING_BYTES for total in accumulate(sizes)):
            return
    raise TooLarge(f"Its pages unpack to more than {MAX_DRAWING_BYTES // 10**6} MB. Split it.")


def _remove_headers_and_footers(pages: Sequence[Sequence[PdfLine]]) -> Iterator[list[PdfLine]]:
    def pattern(line: PdfLine) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text.strip()), round(line.height)

    def edges(lines: Sequence[PdfLine]) -> list[PdfLine]:
        return [pick(lines, key=lambda line: line.height) for pick in (min, max)] if lines else []

    counts = Counter(each for lines in pages for each in set(map(pattern, edges(lines))))
    repeated = {each for each, count in counts.items() if count >= max(3, 0.8 * len(pages))}
    for lines in pages:
        yield [line for line in lines if len(lines) < 3 or pattern(line) not in repeated]


def _lines_to_markdown(lines: Sequence[PdfLine]) -> Iterator[str]:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__)
    large = sorted((size for size in sizes if size >= body_size * HEADING_SIZE), reverse=True)
    levels = {size: min(level, 5) for level, size in enumerate(large, 1)}
    previous = None
    previous_level = 0
    for line in lines:
        text, leaders = _LEADER.subn(" … ", " ".join(line.text.split()))
        level = (
            0
            if leaders or line.is_row
            else levels.get(line.size, 6 if line.bold and text.endswith("?") else 0)
        )
        text = re.sub(r"^#", r"\\#", text)
        close = previous is not None and 0 <= previous.height - line.height <= PARAGRAPH_GAP * line.size
        if close and level == previous_level:
            yield f" {text}" if level else f"\n{text}"
        else:
            yield f"\n\n{'#' * level} {text}" if level else f"\n\n{text}"
        previous = line
        previous_level = level
