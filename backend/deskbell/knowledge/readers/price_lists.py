"""Reads a table of items and their prices, where each row's price becomes the start of its answer."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from decimal import Decimal

from babel.numbers import format_currency, get_currency_precision
from msgspec import Struct

from deskbell.knowledge.readers.fields import field_for_name, parse_text
from deskbell.knowledge.readers.figures import CURRENCY, classify_cell
from deskbell.spreadsheets.reader import normalize_header


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ITEM_WORDS = _words(
    "item service treatment product class course package membership plan ticket dish activity article"
    " artikel leistung behandlung produkt bezeichnung kurs servicio tratamiento producto artículo concepto"
    " prestation soin produit désignation"
)
_PRICE_WORDS = _words("price pricing cost fee rate charge preis preise kosten precio tarifa coste prix tarif")
_SALE_WORDS = _words("price preis precio retail rrp msrp")
# What a business pays, earns or keeps for its own books is never published.
_PRIVATE_WORDS = _words(
    "wholesale trade supplier supply purchase buy buying margin markup profit commission staff internal our"
    " old was previous compare tax vat ek einkauf compra achat wage earning stock sold note comment code id"
    " centre center"
)
_DETAIL_WORDS = _words(
    "duration length minutes mins size variation variant option unit per deposit dauer größe einheit"
    " duración tamaño unidad durée taille unité"
)
_CURRENCY_NAMES = _words("currency währung moneda devise")
_BARE_AMOUNT = re.compile(r"\d[\d.,' ]{0,15}")
_EXPONENT = re.compile(r"(?i)\d\.\d{1,15}e[+-]0?\d")
_TOTAL = re.compile(r"(?i)(grand |sub-?)?totals?:?|(gesamt)?summe:?|gesamt:?")


class PriceList(Struct, frozen=True):
    """The columns of a table that say what each item costs."""

    prices: Sequence[str]
    details: Sequence[str]  # Such as its duration or size.
    currency_column: str
    currency: str  # The business's, like `locale`.
    locale: str

    @property
    def columns(self) -> set[str]:
        return {*self.prices, *self.details, self.currency_column}

    def describe(self, title: str, record: Mapping[str, object]) -> str:
        """Says what a row's item costs, as in "Haircut: £35, Duration: 45 min"."""
        cells = {name: _read_cell(name, record.get(name)) for name in self.columns}
        currency = cells[self.currency_column] or self.currency
        facts = {name: self._format_price(name, cells[name], currency) for name in self.prices if cells[name]}
        facts |= {name: cells[name] for name in self.details if cells[name]}
        parts = [f"{name.rstrip(':')}: {text}" for name, text in facts.items()]
        if not facts or _TOTAL.fullmatch(title):
            return ""
        if title.endswith("?"):
            return ", ".join(parts)
        first = next(iter(facts))
        if _header_words(re.sub(CURRENCY, "", first)) <= _PRICE_WORDS | {"amount"}:
            return ", ".join([f"{title}: {facts[first]}", *parts[1:]])
        return f"{title} – {', '.join(parts)}"

    def _format_price(self, column: str, text: str, currency: str) -> str:
        """Gives a bare amount its currency. The digits stay as written, since 1.234 can be read two ways."""
        currency = found[0] if (found := re.search(CURRENCY, column)) else currency
        if not currency or not _BARE_AMOUNT.fullmatch(text):
            return text
        if re.fullmatch(r"\d+[.,]\d", text) and get_currency_precision(currency) == 2:
            text += "0"
        pattern = format_currency(1, currency, locale=self.locale.replace("-", "_") or "en")
        return re.sub(r"\d[\d.,]*", text, pattern)


def _read_cell(name: str, value: object) -> str:
    """Undoes what exports do to numbers: 1.95E+01, full-width digits, and NaN for an empty cell."""
    text = " ".join(parse_text(name, value).split())
    if re.search("[０-９]", text):
        text = unicodedata.normalize("NFKC", text)
    if _EXPONENT.fullmatch(text):
        return f"{Decimal(text).normalize():f}"
    return "" if text.lower() in ("nan", "null", "inf", "n/a", "-") else text


def _header_words(name: str) -> set[str]:
    words = normalize_header(name).split("_")
    singular = (re.sub("(?<=ss)es$|(?<!s)s$", "", word) for word in words)
    known = _ITEM_WORDS | _PRICE_WORDS | _PRIVATE_WORDS | _DETAIL_WORDS
    return {one if one in known else word for word, one in zip(words, singular, strict=True) if word}


def is_item_column(name: str) -> bool:
    words = _header_words(name) - {"name", "title", "menu", "or", "type", "of"}
    return bool(words) and words <= _ITEM_WORDS


def is_price_column(name: str) -> bool:
    words = _header_words(name)
    is_amount = bool(re.fullmatch(rf"(?i:amount|from)?\W*{CURRENCY}\W*|(?i:amount|rrp|msrp|retail)", name))
    return is_amount or (len(words) <= 6 and bool(words & _PRICE_WORDS) and not _is_private(words))


def _fits_price_header(name: str, records: Sequence[Mapping[str, object]]) -> bool:
    """Checks the cells where the header may mean something else, as "Reply rate" and "Price owner" do."""
    words = _header_words(name) - {"hourly", "daily", "weekly", "monthly", "day", "per", "hour", "night"}
    if len(words) < 2 or re.search(CURRENCY, name):
        return True
    if words & _PRICE_WORDS <= {"rate", "charge"}:
        return _holds_prices(name, records)
    cells = [str(record[name]) for record in records if name in record]
    return not cells or any(re.search(r"\b\d", cell) or classify_cell(cell) != "text" for cell in cells)


def _is_private(words: set[str]) -> bool:
    if words & {"price", "fee"} and "cost" not in words:  # "Price incl. VAT" is a price, "VAT rate" is not.
        words = words - {"tax", "vat", "our"}
    if words & {"fit", "fitted", "install"}:  # "Supply and fit" is what a customer pays for.
        words = words - {"supply"}
    return bool(words & _PRIVATE_WORDS) or {"cost", "price"} <= words


def find_title_column(columns: Sequence[str]) -> str | None:
    """The column that names the items of a table with no title column."""
    items = [name for name in columns if is_item_column(name)]
    if any(map(is_price_column, columns)):
        items += [name for name in columns if normalize_header(name) in ("description", "beschreibung")]
    return next(iter(items), None)


def find_price_list(
    unread: Sequence[str],
    records: Sequence[Mapping[str, object]],
    has_answers: bool,
    currency: str,
    locale: str,
) -> PriceList | None:
    """Finds the prices among the columns that are no field of an entry."""
    prices = [name for name in unread if is_price_column(name) and _fits_price_header(name, records)]
    # Beside a price, a cost is the business's own.
    if any(words & _SALE_WORDS or words in ({"fee"}, {"charge"}) for words in map(_header_words, prices)):
        prices = [name for name in prices if not _header_words(name) & {"cost", "kosten", "coste"}]
    if not prices and not has_answers:  # Such as "Adults" and "Children".
        prices = [name for name in unread if _holds_prices(name, records)]
    if not prices:
        return None
    others = [name for name in unread if name not in prices and not field_for_name(name)]
    details = [
        name
        for name in others
        if (words := _header_words(name))
        if is_item_column(name) or (words & _DETAIL_WORDS and not words & (_PRIVATE_WORDS | _PRICE_WORDS))
    ]
    currency_column = next((name for name in others if normalize_header(name) in _CURRENCY_NAMES), "")
    return PriceList(prices, details, currency_column, currency, locale)


def _holds_prices(name: str, records: Sequence[Mapping[str, object]]) -> bool:
    kinds = {classify_cell(str(record[name])) for record in records if name in record}
    return kinds - {"placeholder"} == {"price"} and not _is_private(_header_words(name))
