"""Recognises prices, times and other figures in a document's text, whatever its format."""

import re
from typing import Literal

CellKind = Literal["price", "time", "number", "placeholder", "text"]

CURRENCY = r"(?:[$£€¥₹₩₪₺₽]|(?<![A-Za-z])(?:USD|GBP|EUR|CHF|CAD|AUD|NZD|MXN|kr|zł|Kč)(?![A-Za-z]))"
PRICE = rf"(?:{CURRENCY} ?\d(?:[\d.,]{{0,12}}\d)?|\d[\d.,]{{0,12}}-? ?{CURRENCY})"
MAX_FIGURE_WORDS = 3  # Besides its numbers, as in "from £5 per head".

_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE = str.maketrans("0123456789", _RAISED_DIGITS)
_LOWER = str.maketrans(_RAISED_DIGITS, "0123456789")
_RAISED_CENTS = re.compile(
    rf"(?:(?P<before>[$£€])\s?)?(?<![\d.,])(?P<whole>\d{{1,3}}(?:[.,]\d{{3}})+|\d+)(?P<point>[.,])?"
    rf"(?P<between>\s?[$£€])?(?P<cents>[{_RAISED_DIGITS}]{{2}})(?![{_RAISED_DIGITS}])(?=(?P<after>\s?€)?)"
)
_OLD_PRICE_LABEL = r"(?i:\b(?:was|rrp|(?:an)?statt|uvp|vorher|antes|avant|au lieu de|instead of):? ?)"
_TRAILING_LABEL = re.compile(rf"{_OLD_PRICE_LABEL}\s*$")
_STRUCK_TEXT = re.compile(rf"{_OLD_PRICE_LABEL}?~~(?P<text>[^~\s][^~\n]*)~~ ?")
_TIME = re.compile(r"(?i)\d[:h]\d\d|\d ?(?:[ap]\.?m\b|uhr\b)|\d ?h? ?[-–] ?\d\d? ?h?$")
_PLACEHOLDER = re.compile(
    r"(?i)\W*(|free|closed|poa|tb[acd]|n/a|varies|included|no charge|complimentary"
    r"|(price )?on request|by appointment( only)?"
    r"|gratis|gratuit|kostenlos|geschlossen|ruhetag|auf anfrage|cerrado|a consultar|fermé|sur devis)\W*"
)


def classify_cell(text: str) -> CellKind:
    """Says what a cell of a table holds. A placeholder, such as "Closed", stands where a figure would."""
    if _PLACEHOLDER.fullmatch(text[:100]):
        return "placeholder"
    if not re.search(r"\d", text) or len(re.findall(r"[^\W\d]{3,}", text)) > MAX_FIGURE_WORDS:
        return "text"
    if re.search(PRICE, text):
        return "price"
    if _TIME.search(text):
        return "time"
    return "number" if re.match(r"\W*\d", text) else "text"


def raise_digits(text: str) -> str:
    return text.translate(_RAISE)


def lower_raised_cents(text: str) -> str:
    """Writes "£19⁹⁹" as "£19.99", and "19€⁹⁹" as "19,99€". Footnote marks and powers stay raised."""

    def rewrite(found: re.Match[str]) -> str:
        before, whole, point, between, cents, after = found.groups("")
        cents = cents.translate(_LOWER)
        is_power_or_note = len(whole) > 3 or (whole in ("2", "10") and cents[0] in "12")
        if is_power_or_note and not (before or point or between or after):
            return found[0]
        uses_comma = "." in whole or ("€" in between + after and "," not in whole)
        return f"{before}{whole}{point or (',' if uses_comma else '.')}{cents}{between}"

    return _RAISED_CENTS.sub(rewrite, text)


def remove_struck_prices(markdown: str) -> str:
    return _STRUCK_TEXT.sub(
        lambda found: "" if classify_cell(found["text"]) == "price" else found[0], markdown
    )


def remove_old_price_label(before: str, struck: str) -> str:
    """Returns the text before something struck out, without the "was" that introduced an old price."""
    if classify_cell(struck) not in ("price", "number"):
        return before
    return before[:-30] + _TRAILING_LABEL.sub("", before[-30:])
