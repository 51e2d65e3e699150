"""Finds services and their prices in the lines of a web page: tables, lists and cards."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from msgspec import Struct

from deskbell.tenants.services_and_staff import MAX_VISIT_MINUTES

MAX_NAME_LENGTH = 80
MAX_NAME_WORDS = 9

_AMOUNT = r"(?:\d{1,3}(?:[.,'’]\d{3})|\d{1,6})(?:[.,](?:\d\d?|[-–]))?(?![\d%])"
_ANY_CURRENCY = "¤"
_CURRENCY = r"[£$€¥₹¤]|\b(?:EUR|GBP|USD|CAD|AUD|NZD|CHF|SEK|NOK|DKK|PLN|MXN|kr|zł|[Ee]uros?)\b"
_PRICE = re.compile(
    rf"(?:[A-Z]{{1,2}}(?=\$))?({_CURRENCY}) ?({_AMOUNT})|(?<![\d.,])({_AMOUNT}) ?({_CURRENCY})(?! ?\d)"
)
_CENTS_AFTER_SIGN = re.compile(r"(?<=\d)€(\d\d)\b")  # French: 25€50.
_DURATION = re.compile(
    r"(?<![\d.,])(?:(\d(?:[.,]\d\d?)?) ?(?:h|hrs?|hours?|std|stunden?|heures?|horas?)(?![a-z])\.?"
    r"(?: ?(\d\d)(?: ?min[a-z]*\.?)?(?![\d.,]| ?[£$€]))?|(\d{1,3})[ -]?(?:mins?|minut[a-z]+|mn)\b\.?)",
    re.IGNORECASE,
)
_FROM = re.compile(
    r"\b(?:(?:prices? |start\w* )?from|starting at|ab|à partir de|dès|desde)\W*$", re.IGNORECASE
)
_PRICE_LABEL = re.compile(r"\b(?:prices?|cost|preise?|prix|tarifs?|precios?)\b", re.IGNORECASE)
_LABEL = re.compile(
    rf"(?:{_PRICE_LABEL.pattern}|\b(?:duration|time|dauer|durée|duración)\b)(?: ?:|\W*$)", re.IGNORECASE
)
_SENTENCE = re.compile(
    r"\b(?:is|are|costs?|we|you|our|wir|kostet|nous|coûte|cuesta)\b|[!?]|\w{5}\. "
    r"|\b(?:over|under|at|of|for|than|to|only|just)$",
    re.IGNORECASE,
)
_NOT_A_SERVICE = re.compile(
    r"\b(?:deposit|vouchers?|gift|delivery|shipping|postage|cancel\w*|no.shows?|parking|total|subtotal|save"
    r"|basket|cart|\w*gutschein\w*|versand\w*|anzahlung|cadeau|livraison|acompte|regalo|envío)\b",
    re.IGNORECASE,
)
_PUNCTUATION = " |:;,.…·•–—-_/@="


class ListedService(Struct, frozen=True):
    name: str
    price: Decimal | None
    currency: str
    """A code or a symbol, as it was written."""
    minutes: int | None
    is_price_open: bool = False
    """Whether the price is only the lowest: "from £35", or the first of several."""


def parse_amount(text: str) -> Decimal | None:
    """Three digits after a point or comma are thousands."""
    if not (found := re.search(_AMOUNT, text)):
        return None
    cents = re.search(r"[.,](\d\d?)$", found[0])
    whole = re.sub(r"\D", "", found[0][: cents.start() if cents else None])
    return Decimal(f"{whole}.{cents[1] if cents else 0}")


def find_listed_services(lines: Iterable[str]) -> Iterator[ListedService]:
    """Takes lines without Markdown's emphasis. A heading begins with "#", and a table's row with "|"."""
    heading = ""
    section: list[str] = []
    for line in [*_mark_bare_prices(_CENTS_AFTER_SIGN.sub(r",\1 €", each) for each in lines), "#"]:
        price = _PRICE.search(line)
        if not line.startswith("#") or (price and not _name_before(price)):  # A price in large type.
            section.append(line)
            continue
        yield from _read_section(heading, section)
        heading, section = _clean_name(line), [line]


def _read_section(heading: str, lines: Sequence[str]) -> Iterator[ListedService]:
    """A price with no name beside it belongs to a name above: the heading, if it is the only such price."""
    prices = [_PRICE.search(line) for line in lines]
    is_card = _is_name(heading) and sum(not _name_before(each) for each in prices if each) == 1
    title, minutes = "", None
    for line, price in zip(lines, prices, strict=True):
        if not price:
            if not (is_card and title) and _is_name(name := _clean_name(line)) and not line.endswith("."):
                title, minutes = name, None
            minutes = minutes or _parse_minutes(line)
            continue
        before, after = line[: price.start()], line[price.end() :]
        own_name, own_minutes = _name_before(price), _parse_minutes(f"{before} | {after}")
        name = own_name or title or (heading if own_minutes else "")  # "60 minutes: £50", under "Massage".
        if _is_name(name) and not _NOT_A_SERVICE.search(f"{name} {after[:12]}"):
            yield ListedService(
                name,
                parse_amount(price[2] or price[3]),
                (price[1] or price[4]).strip(_ANY_CURRENCY),
                own_minutes or (None if own_name else minutes),
                bool(_FROM.search(before) or _PRICE.search(after) or re.match(r"\+| ?[-–] ?\d+$", after)),
            )
        title, minutes = "", None


def _name_before(price: re.Match[str]) -> str:
    return _clean_name(_FROM.sub("", price.string[: price.start()]))


def _mark_bare_prices(lines: Iterable[str]) -> Iterator[str]:
    """Gives a currency sign to the numbers in a table's "Price" column."""
    column = None
    for line in lines:
        cells = [cell.strip() for cell in line.split("|")] if line.startswith("|") else []
        labelled = (index for index, cell in enumerate(cells) if _PRICE_LABEL.match(cell))
        column = next(labelled, column) if cells else None
        if column is not None and column < len(cells) and re.fullmatch(_AMOUNT, cells[column]):
            cells[column] = _ANY_CURRENCY + cells[column]
            line = " | ".join(cells)
        yield line


def _parse_minutes(text: str) -> int | None:
    if not (found := _DURATION.search(text)):
        return None
    hours, minutes, alone = found.groups("0")
    total = round(float(hours.replace(",", ".")) * 60) + int(minutes) + int(alone)
    return total if 0 < total <= MAX_VISIT_MINUTES else None


def _clean_name(text: str) -> str:
    cells = (_LABEL.sub("", _DURATION.sub("", cell)) for cell in re.split(r"\|| [–—] ", text.lstrip("# ")))
    names = (re.sub(r"\([\W_]*(?:\)|$)", "", cell).strip(_PUNCTUATION) for cell in cells)
    name = " ".join(next(filter(None, names), "").split())
    return re.sub(r"^(?:service|treatment|item|name): ", "", name, flags=re.IGNORECASE)


def _is_name(text: str) -> bool:
    fits = 2 < len(text) <= MAX_NAME_LENGTH and len(text.split()) <= MAX_NAME_WORDS
    return fits and any(map(str.isalpha, text)) and not _SENTENCE.search(text)
