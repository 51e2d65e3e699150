"""Lengths of time and prices, as people write them."""

import re
from decimal import Decimal
from functools import cache

from babel.numbers import get_currency_precision, get_currency_symbol

from deskbell.infra.errors import BadInput
from deskbell.infra.text import shortened
from deskbell.tenants.profile import LONGEST_VISIT

_NUMBER = r"(\d{1,6}(?:[.,]\d{1,2})?)"
_LENGTH = re.compile(
    rf"(?:{_NUMBER} ?(?:h|hrs?|hours?|std)\.?,? ?(?:and )?)?"
    rf"(?:{_NUMBER} ?(?:m|mins?|minutes?|minuten|minutos)?\.?)?"
)
_PRICE = re.compile(r"([^\d.,(\-−]*)([\d.,'’ ]*\d)(?:[.,]-)?([^\d.,\-]*\.?)")
_ON_REQUEST = {"variable", "varies", "on request", "price on request", "poa", "tbc", "tbd"}


def quoted(text: str) -> str:
    return f"“{shortened(text, 60)}”"


def minutes_in(text: str) -> int:
    """A bare number is minutes."""
    minutes = Decimal()
    if clock := re.fullmatch(r"(\d{1,2}):([0-5]\d)(?::00)?", text):
        minutes = Decimal(int(clock[1]) * 60 + int(clock[2]))
    elif found := _LENGTH.fullmatch(text.lower()):
        hours, rest = (Decimal(each.replace(",", ".")) for each in found.groups("0"))
        minutes = hours * 60 + rest
    if minutes % 1 or not 1 <= minutes <= LONGEST_VISIT:
        raise BadInput(f"{quoted(text)} is not a duration of up to a day, such as 45 min or 1h 30min.")
    return int(minutes)


@cache
def _signs(currency: str, locale: str) -> set[str]:
    symbols = {get_currency_symbol(currency, each) for each in ("en", locale.replace("-", "_"))}
    signs = {currency, *symbols, *(each[-1] for each in symbols if not each[-1].isalpha())}
    return {"", *(each.casefold().rstrip(".") for each in signs)}


def check_currency(sign: str, currency: str, locale: str) -> None:
    if sign.strip(" .").casefold() not in _signs(currency, locale):
        raise BadInput(f"The price says {quoted(sign)}. It must be a plain amount in {currency}.")


def price_in(text: str, currency: str, locale: str) -> Decimal | None:
    """None is on request."""
    if text.lower() in _ON_REQUEST:
        return None
    if re.fullmatch(r"\d\.\d{1,15}E[+-]0?\d", text, re.IGNORECASE):
        text = f"{Decimal(text):.10f}"
    if not (found := _PRICE.fullmatch("0" if text.lower() == "free" else text)):
        raise BadInput(f"{quoted(text)} is not a price such as 35.00.")
    check_currency(found[1], currency, locale)
    check_currency(found[3], currency, locale)
    digits, places = found[2].strip(), get_currency_precision(currency)
    if places and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
        whole = re.sub(r"\D", "", digits)
        raise BadInput(f"The price {quoted(text)} can be read two ways. If it means {whole}, write that.")
    grouped = r"(\d{0,9}|[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\2)?\d{3})(?:(?!\2)[.,](\d{1,2}|\d{4,20}))?"
    if not (number := re.fullmatch(grouped, digits)):
        raise BadInput(f"{quoted(text)} is not a price such as 35.00.")
    amount = Decimal("0{}.{}".format(re.sub(r"\D", "", number[1]), number[3] or 0))
    if abs(amount - round(amount, places)) > Decimal("1e-9"):  # Less is a spreadsheet's rounding.
        raise BadInput(f"The price {quoted(text)} has more than the {places} decimal places of {currency}.")
    return round(amount, places)
