"""Converts a web page to Markdown, without its navigation and footers."""

import re
from collections.abc import Mapping

from html_to_markdown import ConversionOptions, PreprocessingOptions, convert
from lxml import etree
from msgspec import Struct
from w3lib.encoding import html_to_unicode

from deskbell.infra.errors import TooLarge
from deskbell.knowledge.readers.figures import lower_raised_cents
from deskbell.knowledge.readers.html_tables import rewrite_tables
from deskbell.knowledge.readers.html_text import (
    HEADINGS,
    Element,
    element_text,
    inline_styles,
    replace_content,
    reveal_email_addresses,
    rewrite_styled_text,
)
from deskbell.knowledge.readers.json_ld import find_questions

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
# lxml parses these, but refuses to write them back.
_CONTROL_CHARACTER = re.compile(
    r"(?i)[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
    r"|&#0*(1\d|2\d|3[01]|\d|6553[45])(?!\d);?|&#x0*(1?[\da-f]|fff[ef])(?![\da-f]);?"
)
_ONE_AMOUNT = re.compile(r"[$£€]\|\d|.*\d\|[.,]")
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
    page = parse_html(html_to_unicode(content_type, data)[1])
    meta = {tag.get("name", "").lower(): tag.get("content", "") for tag in page.iter("meta")}
    links = [link.get("href", "") for link in page.iterfind(".//a[@href]")]
    base = next((tag.get("href", "") for tag in page.iter("base")), "")
    title = " ".join(page.findtext("head/title", "").split())
    questions = find_questions(page)

    inline_styles(page)
    _remove_boilerplate(page)
    reveal_email_addresses(page)
    main = [tag for tag in page.iter() if tag.tag == "main" or tag.get("role") == "main"]
    content = main[0] if len(main) == 1 and element_text(main[0]) else page
    if len(top := list(content.iter("h1"))) == 1:
        title = element_text(top[0]) or title
    _add_unseen_answers(content, questions)
    return WebPage(_element_to_markdown(content), title[:200], meta, links, base)


def convert_html(html: str) -> str:
    return _element_to_markdown(parse_html(html))


def parse_html(html: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # Browsers read on after these closing tags, and this parser would not.
    page = etree.fromstring(
        re.sub(r"(?i)</(body|html)>", "", _CONTROL_CHARACTER.sub(" ", html)).encode(), parser
    )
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


def _add_unseen_answers(content: Element, questions: Mapping[str, str]) -> None:
    """Adds the answers that only a script would show. Where the page has its own answer, that one holds."""
    if not questions:
        return
    shown = _letters(content)
    parsed = [(parse_html(question), parse_html(answer)) for question, answer in questions.items()]
    asked = tuple(_letters(question) for question, _ in parsed)
    following = [shown.rpartition(each)[2] for each in asked if each and each in shown]
    shows_no_answers = any(not text or text.startswith(asked) for text in following)
    added = {}
    for letters, (question, answer) in zip(asked, parsed, strict=True):
        if letters not in shown or (shows_no_answers and _letters(answer) not in shown):
            added[element_text(question)] = answer
    for tag in list(content.iter(*HEADINGS, "summary", "dt", "button")):
        if element_text(tag) in added:
            replace_content(tag, "")
    for title, answer in added.items():
        _remove_boilerplate(answer)
        for tag in answer.iter("html", "body"):
            tag.tag = "div"
        etree.SubElement(content, "h2").text = title
        content.append(answer)


def _letters(tag: Element) -> str:
    return re.sub(r"\W", "", element_text(tag).casefold())


def _element_to_markdown(content: Element) -> str:
    rewrite_styled_text(content)
    for tag in content.iter("summary", "dt", "button", "p"):
        if _is_question_heading(tag):
            tag.tag = "h6"
    for tag in content.iter("span", "a"):
        if (before := tag.getprevious()) is not None and _are_set_apart(before, tag):
            before.tail = before.tail or " "
    rewrite_tables(content)
    etree.strip_tags(content, "a", "del", "s", "strike", "ins")
    html = etree.tostring(content, method="html", encoding="unicode", with_tail=False)
    return lower_raised_cents(convert(html, _CONVERSION_OPTIONS).content or "")


def _are_set_apart(before: Element, tag: Element) -> bool:
    """Whether styles part them: "Haircut" and "35" must not become one word, though "£" and "35" do."""
    if not tag.get("class") or before.tag != tag.tag:
        return False
    return not _ONE_AMOUNT.fullmatch(f"{element_text(before)[-20:]}|{element_text(tag)[:1]}")


def _is_question_heading(tag: Element) -> bool:
    """Whether it is a question that acts as a heading: it folds its answer, or is all bold."""
    if tag.tag == "button" and tag.get("aria-expanded") is None and tag.get("aria-controls") is None:
        return False
    text = element_text(tag)
    if not text.endswith("?") or [*tag.iterancestors(*HEADINGS, "td", "th"), *tag.iter(*HEADINGS)]:
        return False
    bold = "".join(element_text(each) for each in tag.iter("strong", "b"))
    return tag.tag != "p" or bold.replace(" ", "") == text.replace(" ", "")
