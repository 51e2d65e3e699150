"""Converts Word documents to Markdown."""

import io
from typing import cast
from zipfile import ZipFile

import mammoth  # type: ignore[import-untyped]
from lxml import etree

from deskbell.knowledge.readers.html import Element, convert_html

# The title stands above the headings, so these move down a level.
_STYLES = "\n".join(
    f"p[style-name='{style}'] => h{level}:fresh"
    for level, style in enumerate(["Title", "Heading 1", "Heading 2", "Heading 3", "Heading 4"], 1)
)
_HIDDEN_RUNS = etree.XPath(
    "//w:r[w:rPr/w:vanish[not(@w:val = '0' or @w:val = 'false')]]",
    namespaces={"w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main"},
)


def read_word(data: bytes) -> str:
    """Converts with tracked changes accepted, and without comments, headers, footers and images."""
    converted = mammoth.convert_to_html(
        _remove_hidden_text(data),
        style_map=_STYLES,
        convert_image=lambda _: [],
        include_embedded_style_map=False,
    )
    return convert_html(converted.value)


def _remove_hidden_text(data: bytes) -> io.BytesIO:
    """Removes hidden runs, which mammoth would read though the owner cannot see them."""
    source = ZipFile(io.BytesIO(data))
    file = io.BytesIO()
    with ZipFile(file, "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            if name.endswith(".xml") and b":vanish" in part:
                root = etree.fromstring(part)
                for run in cast(list[Element], _HIDDEN_RUNS(root)):
                    run.clear()
                part = etree.tostring(root)
            copy.writestr(name, part)
    return file
