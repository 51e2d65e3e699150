"""Reads what a page says of the business itself: schema.org markup, phone links and the footer."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from urllib.parse import unquote

from lxml import etree
from w3lib.encoding import html_to_unicode

from deskbell.infra.text import one_line
from deskbell.knowledge.readers.html import parse_html
from deskbell.knowledge.readers.html_text import Element
from deskbell.knowledge.readers.json_ld import read_json_ld
from deskbell.knowledge.readers.website import MAX_LINKS
from deskbell.knowledge.schemas import WebsiteDetails, WebsiteOffer

SchemaNode = dict[str, Any]

MAX_OFFERS = 100
MAX_LINES = 60
MAX_TEXT_LENGTH = 300
MAX_DEPTH = 20

# Their addresses, hours and prices are not the business's own, or not those of a service.
_OTHER_SUBJECTS = re.compile(r"Product\w*|\w*Event|Review|Person|JobPosting|\w*Application|Menu\w*")
_OTHER_PARTIES = {"author", "brand", "areaServed", "memberOf", "parentOrganization", "sponsor", "creator"}
_CATALOGUES = {"makesOffer", "hasOfferCatalog"}
_ADDRESS_PARTS = ("streetAddress", "addressLocality", "addressRegion", "postalCode")
_ISO_DURATION = re.compile(r"PT(?:(\d{1,2})H)?(?:(\d{1,4})M)?(?:0+S)?")
_BLOCKS = ("p", "div", "li", "tr", "dt", "dd", "br", "address", "h1", "h2", "h3", "h4", "h5", "h6")
_FOOTERS = etree.XPath(
    "//footer | //address | //*[@role='contentinfo']"
    " | //*[contains(@class, 'footer') or contains(@id, 'footer')][not(.//h1 or .//main or self::body)]"
)


def read_business_details(data: bytes, content_type: str | None = None) -> WebsiteDetails:
    page = parse_html(html_to_unicode(content_type, data)[1])
    nodes = list(_walk([*read_json_ld(page), *_read_microdata(page)]))
    by_id = {_text(node["@id"]): node for node in nodes if "@id" in node and len(node) > 1}
    addresses = (_format_address(each, by_id) for node in nodes for each in _as_list(node.get("address")))
    offers = (offer for node in nodes for offer in _read_offers(node, by_id))
    return WebsiteDetails(
        offers=list(islice(offers, MAX_OFFERS)),
        hours=next(filter(None, (list(islice(_read_hours(node), MAX_LINES)) for node in nodes)), []),
        address=next(filter(None, addresses), ""),
        phone=next(filter(None, (_text(node.get("telephone")) for node in nodes)), ""),
        linked_phone=next(_read_phone_links(page), ""),
        footer=_read_footer(page),
    )


def merge_business_details(pages: Sequence[WebsiteDetails]) -> WebsiteDetails:
    """The earlier page wins, and the number that most pages link to."""
    offers = dict.fromkeys(offer for page in pages for offer in page.offers)
    links = Counter(page.linked_phone for page in pages if page.linked_phone)
    return WebsiteDetails(
        offers=list(offers)[:MAX_OFFERS],
        hours=next((page.hours for page in pages if page.hours), []),
        address=next((page.address for page in pages if page.address), ""),
        phone=next((page.phone for page in pages if page.phone), ""),
        linked_phone=max(links, key=links.__getitem__, default=""),
        footer=next((page.footer for page in pages if page.footer), []),
    )


def _read_microdata(page: Element) -> list[SchemaNode]:
    """Returns the items in the shape that JSON-LD gives them."""
    items: list[SchemaNode] = []
    pending: list[tuple[Element, SchemaNode]] = [(page, {})]
    while pending:
        tag, parent = pending.pop()
        names = tag.get("itemprop", "").split()[:5]
        item: SchemaNode | None = None if tag.get("itemscope") is None else {"@type": tag.get("itemtype", "")}
        for name in names:
            value = item or tag.get("content") or tag.get("datetime") or tag.get("href") or _inner_text(tag)
            parent.setdefault(name, []).append(value)
        if item and not names:
            items.append(item)
        pending += [(child, item or parent) for child in reversed(tag) if isinstance(child.tag, str)]
    return items


def _walk(value: object, depth: int = 0, *, is_offered: bool = False) -> Iterator[SchemaNode]:
    for node in _as_list(value) if depth < MAX_DEPTH else ():
        if isinstance(node, list):
            yield from _walk(node, depth + 1, is_offered=is_offered)
        elif isinstance(node, dict) and (is_offered or not any(map(_OTHER_SUBJECTS.fullmatch, _types(node)))):
            yield node
            for name, child in node.items():
                if name not in _OTHER_PARTIES:
                    yield from _walk(child, depth + 1, is_offered=is_offered or name in _CATALOGUES)


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _first_node(value: object, by_id: dict[str, SchemaNode]) -> SchemaNode:
    node = next((each for each in _as_list(value) if isinstance(each, dict)), {})
    return by_id.get(_text(node.get("@id")), node)


def _text(value: object) -> str:
    first = next(iter(_as_list(value)), "")
    if isinstance(first, dict):
        first = first.get("@value") or first.get("@id")
    text = one_line(html.unescape(str(first)[:MAX_TEXT_LENGTH])) if isinstance(first, str | int) else ""
    return text.removeprefix("tel:")


def _inner_text(tag: Element) -> str:
    return " ".join(str(each) for each in islice(tag.itertext(), 20))[:MAX_TEXT_LENGTH]


def _types(node: SchemaNode) -> list[str]:
    return [re.split("[/:]", _text(each))[-1] for each in _as_list(node.get("@type"))]


def _format_address(address: object, by_id: dict[str, SchemaNode]) -> str:
    if not isinstance(address, dict):
        lines = address[:MAX_TEXT_LENGTH].splitlines() if isinstance(address, str) else []
        return _text(", ".join(filter(None, (line.strip(" ,") for line in lines))))
    street, town, region, postcode = (_text(_first_node(address, by_id).get(each)) for each in _ADDRESS_PARTS)
    # Where the house number follows the street's name, the postcode comes before the town's.
    if postcode.isdecimal() and not (region and street[:1].isdecimal()):
        parts = [street, f"{postcode} {town}"]
    else:
        parts = [street, town, f"{region} {postcode}"]
    return ", ".join(part.strip(" ,") for part in parts if part.strip())[:MAX_TEXT_LENGTH] if street else ""


def _read_hours(node: SchemaNode) -> Iterator[str]:
    """Yields lines such as "Monday 09:00-17:00"."""
    usual = [
        each
        for each in _as_list(node.get("openingHoursSpecification"))
        if isinstance(each, dict) and "dayOfWeek" in each and not each.get("validThrough")
    ]
    for each in usual:
        days = ", ".join(_text(day).rpartition("/")[2] for day in _as_list(each["dayOfWeek"])[:8])
        opens, closes = (":".join(_text(each.get(edge)).split(":")[:2]) for edge in ("opens", "closes"))
        yield f"{days} {'closed' if opens == closes else f'{opens}-{closes}'}"[:MAX_TEXT_LENGTH]
    if not usual:
        yield from filter(None, map(_text, _as_list(node.get("openingHours"))))


def _read_offers(node: SchemaNode, by_id: dict[str, SchemaNode]) -> Iterator[WebsiteOffer]:
    """An offer may name its service, or a service its offers."""
    types = _types(node)
    if "Offer" in types:
        service, offers = _first_node(node.get("itemOffered"), by_id) or node, [node]
    elif "Service" in types:
        service, offers = node, [_first_node(each, by_id) for each in _as_list(node.get("offers"))] or [{}]
    else:
        return
    for offer in offers:
        terms = offer if "price" in offer else _first_node(offer.get("priceSpecification"), by_id) or offer
        lengths = (
            _text(each.get(field)) for each in (offer, service) for field in ("duration", "timeRequired")
        )
        length = next(filter(None, map(_ISO_DURATION.fullmatch, lengths)), None)
        own_name = _text(offer.get("name")) if len(offers) > 1 else ""
        if name := own_name or _text(service.get("name")) or _text(offer.get("name")):
            yield WebsiteOffer(
                name=name,
                price=_text(terms.get("price", terms.get("minPrice", terms.get("lowPrice")))),
                currency=_text(terms.get("priceCurrency")),
                minutes=int(length[1] or 0) * 60 + int(length[2] or 0) if length else None,
            )


def _read_phone_links(page: Element) -> Iterator[str]:
    for link in islice(page.iter("a"), MAX_LINKS):
        scheme, _, number = link.get("href", "").strip().partition(":")
        if scheme.lower() == "tel":
            label = str(link.xpath("string(preceding::text()[normalize-space()][1])")).strip()[-12:]
            if "fax" not in f"{label} {_inner_text(link)}".lower():
                yield _text(unquote(number).strip("/"))


def _iter_text(footer: Element) -> Iterator[str]:
    """Yields its text, with a line separator around each block."""
    for event, tag in etree.iterwalk(footer, events=("start", "end")):
        yield "\u2028" if tag.tag in _BLOCKS or tag is footer else " " * (tag.tag in ("td", "th", "span"))
        if event == "start" or tag is not footer:
            yield (tag.text if event == "start" else tag.tail) or ""


def _read_footer(page: Element) -> list[str]:
    """Entries leave the footer out, and it is where many sites give their hours and address."""
    etree.strip_elements(page, "script", "style", "svg", "nav", "form", with_tail=False)
    footers = dict.fromkeys(each for each in _as_list(_FOOTERS(page))[:MAX_LINES])
    outermost = (each for each in footers if not any(above in footers for above in each.iterancestors()))
    text = "".join(piece for each in outermost for piece in _iter_text(each))
    lines = [line for each in text.split("\u2028") if 0 < len(line := one_line(each)) <= MAX_TEXT_LENGTH]
    return lines[: 2 * MAX_LINES]
