"""Proposes services, hours, address and phone from a website that has been read. It saves nothing."""

import asyncio
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice

import phonenumbers
from babel.numbers import get_currency_precision, get_currency_symbol, is_currency
from msgspec import Struct
from msgspec.structs import replace

from deskbell.business_settings.price_lists import (
    MAX_NAME_LENGTH,
    ListedService,
    find_listed_services,
    parse_amount,
)
from deskbell.business_settings.written_hours import find_opening_hours, parse_opening_hours
from deskbell.contacts.service import locale_region, normalize_phone
from deskbell.database.transaction import Transaction
from deskbell.infra.text import one_line, truncate
from deskbell.knowledge.queries import list_import_entries
from deskbell.knowledge.schemas import EntryContent, KnowledgeImport, WebsiteDetails
from deskbell.tenants.business import Business
from deskbell.tenants.hours import WeeklyHours
from deskbell.tenants.services_and_staff import MAX_VISIT_MINUTES

MAX_PROPOSED_SERVICES = 50
MAX_LINES = 5_000
MAX_LINE_LENGTH = 300
GUESSED_MINUTES = 30

_SYMBOL_CURRENCIES = {"£": "GBP", "€": "EUR", "$": "USD", "¥": "JPY", "₹": "INR", "zł": "PLN", "euro": "EUR"}
_USEFUL_PAGE = re.compile(r"pric|servic|treat|contact|kontakt|hours|preis|leistung|tarif|precio|horai?r")
_MARKUP = re.compile(r"~~.*?~~|[*`\\]|^\s*(?:[-+>]|\d+\.) ")
# British, Canadian, American or Australian, and then those that come before the town.
_POSTCODE = re.compile(
    r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|(?<=[a-z,] )[A-Z]{2,3},? \d{4,5})\b"
    r"|(?:^|(?<=[,·|–-] )|(?<=[a-z] )(?=\d{5})|(?<=\d )(?=\d{5}))"
    r"\d{4,5} [A-ZÀ-Ý][^\W\d]+(?:[ -][A-ZÀ-Ý][^\W\d]+)?"
)
_NUMBER_THEN_STREET = re.compile(
    r"\b\d{1,5}[a-zA-Z]?(?:[-–/]\d{1,4})?"
    r"(?: [A-ZÀ-Ý]| \d+[a-z]{2} |,? (?i:rue|av|b[do]|place|chemin|all|quai))"
)
_STREET_THEN_NUMBER = re.compile(r"(?:[A-ZÀ-Ý][\w.'’/-]{0,40},? (?:de la |de[lnr]? )?){1,4}\d{1,4}[a-z]?\b")


class WebsiteProposal(Struct, frozen=True):
    services: list[ListedService] = []
    currency: str | None = None
    hours: WeeklyHours | None = None
    address: str | None = None
    phone: str | None = None

    @property
    def has_details(self) -> bool:
        return bool(self.hours or self.address or self.phone)


class ProposedService(Struct, frozen=True):
    """A row of the form. It has the key of the service that it would update, if any."""

    key: str
    name: str
    minutes: int
    price: Decimal | None
    deposit: Decimal | None
    note: str = ""


async def load_website_proposal(
    tx: Transaction, business: Business, site: KnowledgeImport | None
) -> WebsiteProposal:
    if not site or site.state != "done" or not site.report:
        return WebsiteProposal()
    contents = [entry.content for entry in await list_import_entries(tx, site.id)]
    public = [each for each in contents if each.audience == "visitor"]
    details = site.report.details or WebsiteDetails()
    profile = business.profile
    return await asyncio.to_thread(build_proposal, details, public, profile.locale, profile.currency)


def build_proposal(
    details: WebsiteDetails, entries: Sequence[EntryContent], locale: str, currency: str
) -> WebsiteProposal:
    """What a site marks up for search engines comes first, and then what its text says."""
    ordered = sorted(entries, key=lambda each: not _USEFUL_PAGE.search(f"{each.title} {each.source}".lower()))
    lines = list(islice(chain.from_iterable(map(_read_lines, ordered)), MAX_LINES))
    services = [*_read_offers(details), *find_listed_services(lines)]
    currencies = Counter(_resolve_currency(each.currency, currency) for each in services if each.currency)
    found_currency = max(currencies, key=currencies.__getitem__, default=currency)
    priced_alike = (
        each for each in services if _resolve_currency(each.currency, found_currency) == found_currency
    )
    text = [*details.footer, "", "", "", *lines]
    phones = (normalize_phone(each, locale) for each in (details.phone, details.linked_phone))
    return WebsiteProposal(
        services=_merge_services(priced_alike, get_currency_precision(found_currency)),
        currency=found_currency,
        hours=parse_opening_hours(details.hours) or find_opening_hours(text),
        address=details.address or next(_find_addresses(text), None),
        phone=next(filter(None, chain(phones, _find_phones(text, locale))), None),
    )


def list_proposed_services(business: Business, proposal: WebsiteProposal) -> list[ProposedService]:
    """The website's services in place of the examples, and beside any that the owner has saved."""
    known = {each.name.casefold(): each for each in business.services.values()}
    rows = []
    for listed in proposal.services:
        same = known.pop(listed.name.casefold(), None)
        saved = same if same and same.key not in business.example_services else None
        notes = ["Your website gives no length: check the minutes."] if not (listed.minutes or saved) else []
        notes += ["This is the first or lowest price that it gives."] if listed.is_price_open else []
        minutes = listed.minutes or (same.minutes if same else GUESSED_MINUTES)
        price = saved.price if saved and listed.price is None else listed.price
        deposit = saved.deposit if saved else None
        rows.append(
            ProposedService(same.key if same else "", listed.name, minutes, price, deposit, " ".join(notes))
        )
    kept = (each for each in known.values() if each.key not in business.example_services)
    return [
        *(ProposedService(each.key, each.name, each.minutes, each.price, each.deposit) for each in kept),
        *rows,
    ]


def _read_lines(entry: EntryContent) -> Iterator[str]:
    yield f"# {entry.title.rpartition(' – ')[2]}"
    for line in entry.body.splitlines():
        marker = "# " if re.fullmatch(r"\*\*[^*]+\*\*\\?\s*", line[:MAX_LINE_LENGTH]) else ""
        if text := one_line(_MARKUP.sub("", line[:MAX_LINE_LENGTH])):
            yield marker + text


def _read_offers(details: WebsiteDetails) -> Iterator[ListedService]:
    for offer in details.offers:
        minutes = offer.minutes if offer.minutes and offer.minutes <= MAX_VISIT_MINUTES else None
        price = parse_amount(re.sub(r"(\.\d\d)0+$", r"\1", offer.price))
        yield ListedService(truncate(offer.name, MAX_NAME_LENGTH), price, offer.currency, minutes)


def _resolve_currency(sign: str, usual: str) -> str:
    """A dollar sign means the business's own dollar or peso, if it has one."""
    if is_currency(sign.upper()):
        return sign.upper()
    if get_currency_symbol(usual, "en").endswith(sign) or (
        sign == "$" and usual in ("SGD", "ARS", "CLP", "COP")
    ):
        return usual
    return _SYMBOL_CURRENCIES.get(sign.lower().removesuffix("s"), usual)


def _merge_services(services: Iterable[ListedService], places: int) -> list[ListedService]:
    """Keeps one of each. Those that differ only in length get it in their names."""
    by_name: dict[str, list[ListedService]] = {}
    for service in services:
        same = by_name.setdefault(service.name.casefold(), [])
        if not same or (
            service.minutes and all(each.minutes not in (None, service.minutes) for each in same)
        ):
            same.append(service)
        elif len(same) == 1:
            price = service.price if same[0].price is None else same[0].price
            same[0] = replace(same[0], price=price, minutes=same[0].minutes or service.minutes)
    merged = (
        replace(
            each,
            name=f"{each.name} ({each.minutes} min)" if len(same) > 1 else each.name,
            price=None if each.price is None else round(each.price, places),
        )
        for same in by_name.values()
        for each in same
    )
    return list(islice(merged, MAX_PROPOSED_SERVICES))


def _find_addresses(lines: Sequence[str]) -> Iterator[str]:
    """Yields what runs from a street and number to a postcode, on one line or a few short ones."""
    for number, line in enumerate(lines):
        if not (postcode := _POSTCODE.search(line)):
            continue
        before = line[: postcode.start()]
        for earlier in ["", *reversed(lines[max(number - 3, 0) : number])]:
            if len(earlier) > 60 or earlier.startswith("#"):
                break
            before = f"{earlier.rstrip(',')}, {before}" if earlier else before
            undated = re.sub(r"(?<=© )\d{4}", "year", before)
            streets = [*_NUMBER_THEN_STREET.finditer(undated)] or [*_STREET_THEN_NUMBER.finditer(undated)]
            if streets and len(address := before[streets[-1].start() :] + postcode[0]) <= 120:
                yield re.sub(r",? [·|] ", ", ", address)
                break


def _find_phones(lines: Sequence[str], locale: str) -> Iterator[str | None]:
    for line in lines:
        if sum(map(str.isdecimal, line)) >= 7:
            for found in phonenumbers.PhoneNumberMatcher(line, locale_region(locale), max_tries=5):
                if "fax" not in line[: found.start][-12:].lower():
                    yield normalize_phone(found.raw_string, locale)
