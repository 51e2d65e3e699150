"""Converts Word documents to Markdown."""

import io
from zipfile import ZipFile

import mammoth  # type: ignore[import-untyped]
from lxml import etree

from deskbell.knowledge.readers.html import convert_html
from deskbell.knowledge.readers.html_text import Element

# The title stands above the headings, so these move down a level.
_STYLES = "\n".join(
    f"p[style-name='{style}'] => h{level}:fresh"
    for level, style in enumerate(["Title", "Heading 1", "Heading 2", "Heading 3", "Heading 4"], 1)
)
_MISREAD_TAGS = (b":vanish", b":dstrike", b":position", b":txbxContent")


def read_word(data: bytes) -> str:
    """Converts with tracked changes accepted, and without comments, headers, footers and images."""
    converted = mammoth.convert_to_html(
        _prepare_document(data),
        style_map=_STYLES,
        convert_image=lambda _: [],
        include_embedded_style_map=False,
    )
    return convert_html(converted.value)


def _prepare_document(data: bytes) -> io.BytesIO:
    """Rewrites what mammoth would read otherwise than the owner sees it."""
    source = ZipFile(io.BytesIO(data))
    file = io.BytesIO()
    with ZipFile(file, "w") as copy:
        for name in source.namelist():
            part = source.read(name)
            if name.endswith(".xml") and any(tag in part for tag in _MISREAD_TAGS):
                root = etree.fromstring(part)
                _rewrite_runs(root)
                _unwrap_text_boxes(root)
                part = etree.tostring(root)
            copy.writestr(name, part)
    return file


def _rewrite_runs(root: Element) -> None:
    """Removes hidden runs, and spells other ways of striking out and raising text as mammoth knows them."""
    for run in list(root.iter("{*}r")):
        for setting in run.findall("{*}rPr/*"):
            name = etree.QName(setting)
            prefix = f"{{{name.namespace}}}"
            value = setting.get(f"{prefix}val", "")
            if value in ("0", "false"):
                continue
            if name.localname == "vanish":
                run.clear()
            elif name.localname == "dstrike":
                setting.tag = f"{prefix}strike"
            elif name.localname == "position" and not value.startswith("-"):
                setting.tag = f"{prefix}vertAlign"
                setting.set(f"{prefix}val", "superscript")


def _unwrap_text_boxes(root: Element) -> None:
    """Moves the text of each box after the paragraph that it is anchored to."""
    # Word saves a box twice, the second time for older programs.
    for versions in list(root.iter("{*}AlternateContent")):
        for copy in [each for each in versions if each.find(".//{*}txbxContent") is not None][1:]:
            copy.clear()
    for box in reversed(list(root.iter("{*}txbxContent"))):
        is_deleted = next(box.iterancestors("{*}del", "{*}moveFrom"), None) is not None
        if not is_deleted and (anchor := next(box.iterancestors("{*}p"), None)) is not None:
            for block in reversed(box):
                anchor.addnext(block)
