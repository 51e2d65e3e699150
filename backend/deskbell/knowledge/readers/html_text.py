"""Rewrites HTML whose bare text would mislead: struck-out words, raised digits and obscured addresses."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import cast

from cssselect import HTMLTranslator, SelectorError
from lxml import etree

from deskbell.knowledge.readers.figures import classify_cell, raise_digits, remove_old_price_label

Element = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LINE_BREAKS = {"br", "p", "div", "li", "dt", "dd", "td", "th", *HEADINGS}
MAX_STYLE_SELECTORS = 100

_STRUCK_STYLE = re.compile(r"text-decoration(-line)?\s*:[^;]{0,100}line-through", re.IGNORECASE)
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*(super|top|text-top)", re.IGNORECASE)
# The style sheets that a page links to are not fetched, so the usual class names stand in for them.
_STRUCK_CLASS = re.compile(r"(^|\s)(text-decoration-|text-|is-)?(line-through|strike-?through)(\s|$)")
_OLD_PRICE_CLASS = re.compile(
    r"(?i)(?<![a-z])((old|was|original|compare([-_]?at)?)[-_]*price|price[-_]*(old|was|compare))(?![a-z])"
)
_CENTS_CLASS = re.compile(r"(?i)(?<![a-z])(cents?|pence|decimals?|fraction(al)?|sup(er(script)?)?)(?![a-z])")
_SCREEN_READER_CLASS = re.compile("screen-reader|sr-only|visually-hidden")


def element_text(tag: Element) -> str:
    return " ".join(etree.tostring(tag, method="text", encoding="unicode", with_tail=False).split())


def replace_content(tag: Element, text: str) -> None:
    del tag[:]
    tag.text = text


def reveal_email_addresses(page: Element) -> None:
    """Decodes the addresses that Cloudflare replaces with "[email protected]"."""
    for tag in page.findall(".//*[@data-cfemail]"):
        replace_content(tag, _decode_address(tag.get("data-cfemail", "")))
    for link in page.findall(".//a[@href]"):
        address = _decode_address(link.get("href", "").partition("/cdn-cgi/l/email-protection#")[2])
        if address and "@" not in (text := element_text(link)):
            is_label = text and text != "[email protected]"
            replace_content(link, f"{text} ({address})" if is_label else address)


def _decode_address(encoded: str) -> str:
    """The first byte is the key that the others are XORed with."""
    with suppress(ValueError):
        key, *others = bytes.fromhex(encoded)
        address = bytes(each ^ key for each in others).decode().partition("?")[0]
        if "@" in address and address.isprintable():
            return address
    return ""


def inline_styles(page: Element) -> None:
    """Copies the rules that strike out or raise text from the page's style sheets to its elements."""
    for selector, declaration in islice(_find_style_rules(page), MAX_STYLE_SELECTORS):
        with suppress(SelectorError, etree.XPathError, ValueError):
            for tag in cast(list[Element], page.xpath(HTMLTranslator().css_to_xpath(selector))):
                tag.set("style", f"{declaration};{tag.get('style', '')}")


def _find_style_rules(page: Element) -> Iterator[tuple[str, str]]:
    for sheet in page.iter("style"):
        for rule in re.sub(r"(?s)/\*.*?(\*/|\Z)", "", sheet.text or "").split("}"):
            selectors, _, declarations = rule.rpartition("{")
            if found := _STRUCK_STYLE.search(declarations) or _RAISED_STYLE.search(declarations):
                for selector in selectors.rpartition(";")[2].split(","):
                    if "." in selector or "#" in selector:  # Resets align every element to the top.
                        yield selector, found[0]


def rewrite_styled_text(content: Element) -> None:
    """Removes struck-out text, and writes raised digits as superscripts, next to the number before them."""
    # The last text so far: an element, and whether the text is in it or after it.
    last: tuple[Element, str] | None = None
    for event, tag in list(etree.iterwalk(content, events=("start", "end"))):
        # Shops set whole amounts and cents side by side as blocks, and name them so.
        if event == "start" and tag.tag in LINE_BREAKS and not _CENTS_CLASS.search(tag.get("class", "")):
            last = None
        if event == "start" and tag is not content:
            before = getattr(*last) if last else ""
            after = _rewrite_element(tag, before)
            if last and after != before:
                setattr(*last, after)
        place = "text" if event == "start" else "tail"
        if (getattr(tag, place) or "").strip():
            last = tag, place


def _rewrite_element(tag: Element, before: str) -> str:
    """Rewrites one element, and returns what the text before it should now be."""
    if _is_struck(tag):
        before = remove_old_price_label(before, element_text(tag))
        _blank(tag)
        for sibling in islice(tag.itersiblings(), 3):  # Shops repeat both prices for screen readers.
            if _SCREEN_READER_CLASS.search(sibling.get("class", "")) and tag.get("aria-hidden"):
                _blank(sibling)
        return before
    is_raised = tag.tag == "sup" or "super" in tag.get("style", "")
    # In "£45 <small>60</small> min", the small number belongs to the word after it.
    starts_phrase = before[-1:].isspace() and (tag.tail or "").lstrip()[:1].isalpha()
    may_be_cents = (
        (tag.tag == "small" and not starts_phrase)
        or _CENTS_CLASS.search(tag.get("class", ""))
        or (tag.tag == "span" and _RAISED_STYLE.search(tag.get("style", "")))
    )
    if is_raised or may_be_cents:
        text = element_text(tag)
        follows_number = re.search(r"(\d[.,]?|\d\s?[$£€]|^[.,])$", before.strip()[-3:])
        if follows_number and re.fullmatch(r"[.,]?\d\d\s?[$£€]?\*?", text):
            _blank(tag)
            return before.rstrip() + raise_digits(text)
        if is_raised and text[:1].isdecimal():
            replace_content(tag, raise_digits(text))
    return before


def _is_struck(tag: Element) -> bool:
    names = tag.get("class", "")
    return bool(
        tag.tag in ("del", "s", "strike")
        or _STRUCK_STYLE.search(tag.get("style", ""))
        or _STRUCK_CLASS.search(names)
        # The same name is given to a heading between two rules.
        or ("strike" in names.split() and classify_cell(element_text(tag)) in ("price", "number"))
        or (_OLD_PRICE_CLASS.search(names) and _is_beside_new_price(tag))
    )


def _is_beside_new_price(tag: Element) -> bool:
    """Some themes call the price "original" even where there is no other."""
    text = element_text(tag)
    neighbours = [tag.tail or "", *(element_text(each) for each in _neighbours(tag))]
    is_one_figure = classify_cell(text) != "text" and len(re.findall(r"\d[\d.,]*", text)) == 1
    return is_one_figure and any(classify_cell(each) == "price" for each in neighbours)


def _neighbours(tag: Element) -> list[Element]:
    return [each for each in (tag.getprevious(), tag.getnext()) if each is not None]


def _blank(tag: Element) -> None:
    for each in tag.iter():
        each.text = None
        if each is not tag:
            each.tail = None
