"""Converts a web page to Markdown, without its navigation and footers."""

import re
from collections.abc import Mapping

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from lxml import etree
from msgspec import Struct
from w3lib.encoding import html_to_unicode

from deskbell.infra.errors import TooLarge

Element = etree._Element

MAX_PAGE_BYTES = 5_000_000

_HEAD_CONTENT = {"title", "base", "link", "meta", "script", "style", "noscript", "noframes", "template"}
_NEVER_TEXT = {"head", "script", "style", "noscript", "template", "svg", "img", "picture", "video", "audio"}
_CONTROLS = {"iframe", "select", "input", "textarea", "dialog"}
_BOILERPLATE_ROLES = {"navigation", "contentinfo", "banner", "search", "dialog"}
_BOILERPLATE_NAME = re.compile(
    r"(site-|main-|page-|top-)?(nav|navbar|navigation|footer|breadcrumbs?)|(main|site|nav|mobile)-menu"
    r"|skip-link|cookie-?(banner|notice|consent|bar)",
    re.IGNORECASE,
)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_TABLE_PARTS = ("tbody", "tr", "tr/*", "*/tr", "*/tr/*")
_CONVERSION_OPTIONS = ConversionOptions(
    bullets="-",
    compact_tables=True,
    extract_metadata=False,
    hidden_content="reachable",
    highlight_style="none",
    newline_style="backslash",
    preprocessing=PreprocessingOptions(enabled=False),
)


class WebPage(Struct, frozen=True):
    markdown: str
    title: str
    meta: Mapping[str, str]
    links: list[str]
    base: str


def read_page(data: bytes, content_type: str | None = None) -> WebPage:
    """Parses a page, keeping all of its text but navigation and footers, even collapsed answers."""
    if len(data) > MAX_PAGE_BYTES:
        raise TooLarge(f"It is larger than {MAX_PAGE_BYTES // 10**6} MB, the limit for a web page.")
    page = _parse_html(html_to_unicode(content_type, data)[1])
    meta = {tag.get("name", "").lower(): tag.get("content", "") for tag in page.iter("meta")}
    links = [link.get("href", "") for link in page.iterfind(".//a[@href]")]
    base = next((tag.get("href", "") for tag in page.iter("base")), "")
    title = " ".join(page.findtext("head/title", "").split())

    _remove_boilerplate(page)
    main = [tag for tag in page.iter() if tag.tag == "main" or tag.get("role") == "main"]
    content = main[0] if len(main) == 1 and _element_text(main[0]) else page
    if len(top := list(content.iter("h1"))) == 1:
        title = _element_text(top[0]) or title
    return WebPage(_element_to_markdown(content), title[:200], meta, links, base)


def convert_html(html: str) -> str:
    return _element_to_markdown(_parse_html(html))


def _parse_html(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # Browsers read on after these closing tags, and this parser would not.
    page = etree.fromstring(re.sub(r"(?i)</(body|html)>", "", html).encode(), parser)
    # The parser stops at that depth, and returns what came before as if it were everything.
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise TooLarge("Its elements are nested more than 256 deep.")
    if page is None:
        return etree.Element("html")
    # With no <body> to end the head, this parser keeps <main>, <article> and other newer elements in it.
    for head in page.findall("head"):
        for tag in reversed([tag for tag in head if tag.tag not in _HEAD_CONTENT]):
            head.addnext(tag)
    return page


def _remove_boilerplate(page: Element) -> None:
    # Themes put names such as "page-footer" on wrappers of the whole page, too.
    essential = {page, *page.iter("body")}
    for tag in page.iter("main", "h1"):
        essential.update([tag, *tag.iterancestors()])
    for tag in page.iter():
        if tag.tag in _NEVER_TEXT or tag.tag in _CONTROLS or (tag not in essential and _is_boilerplate(tag)):
            tag.tag = "dropped"
    etree.strip_elements(page, "dropped", with_tail=False)


def _is_boilerplate(tag: Element) -> bool:
    names = f"{tag.get('class', '')} {tag.get('id', '')}".split()
    return (
        tag.tag in ("nav", "footer")
        or tag.get("role") in _BOILERPLATE_ROLES
        or any(map(_BOILERPLATE_NAME.fullmatch, names))
    )


def _element_to_markdown(content: Element) -> str:
    for tag in content.iter("summary", "dt", "button", "p"):
        if _is_question_heading(tag):
            tag.tag = "h6"
    for table in list(content.iter("table")):
        # A table that holds headings or tables lays out the page, and is no grid of data.
        if next(table.iterdescendants("table", *_HEADINGS), None) is not None:
            for tag in [table, *(each for path in _TABLE_PARTS for each in table.iterfind(path))]:
                tag.tag = "div"
    for tag in content.iter("span", "a"):
        # Styles set these apart: "Haircut" and "35" must not become one word.
        if tag.get("class") and (before := tag.getprevious()) is not None and before.tag == tag.tag:
            before.tail = before.tail or " "
    etree.strip_tags(content, "a")
    html = etree.tostring(content, method="html", encoding="unicode", with_tail=False)
    return convert(html, _CONVERSION_OPTIONS).content or ""


def _is_question_heading(tag: Element) -> bool:
    """Whether it is a question that acts as a heading: it folds its answer, or is all bold."""
    if tag.tag == "button" and tag.get("aria-expanded") is None and tag.get("aria-controls") is None:
        return False
    text = _element_text(tag)
    if not text.endswith("?") or [*tag.iterancestors(*_HEADINGS, "td", "th"), *tag.iter(*_HEADINGS)]:
        return False
    bold = "".join(_element_text(each) for each in tag.iter("strong", "b"))
    return tag.tag != "p" or bold.replace(" ", "") == text.replace(" ", "")


def _element_text(tag: Element) -> str:
    return " ".join(etree.tostring(tag, method="text", encoding="unicode", with_tail=False).split())
