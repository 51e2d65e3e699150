"""A business's details and booking rules, with the choices of time zone, locale, currency and region.

usually offered.
"""

from contextlib import suppress
from functools import cache
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global
from babel.localedata import exists
from babel.numbers import get_territory_currencies
from litestar import Response, Router, get, post

from deskbell.business_settings.edits import DETAIL_SETTINGS, pick_settings, update_settings
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.pages.settings.forms import (
    load_with_version,
    parse_details,
    save_change,
    submitted_version,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.tenants.hours import HolidayRegion

_ENGLISH = Locale("en")


def _sort_by_label(choices: dict[str, str]) -> dict[str, str]:
    return dict(sorted(choices.items(), key=lambda choice: choice[1]))


@cache
def _territories() -> list[str]:
    return [code for code in map(str, _ENGLISH.territories) if code.isalpha()]


@cache
def _zones() -> dict[str, str]:
    areas = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
    names = [name.split("/") for name in available_timezones() if name.startswith(areas) and "/" in name]
    return _sort_by_label({"/".join(name): f"{name[-1].replace('_', ' ')} ({name[0]})" for name in names})


def zones(current: str) -> dict[str, str]:
    return _zones() | ({} if current in _zones() else {current: current})


@cache
def _locales() -> dict[str, str]:
    """Each country in some widely used languages, where they are official there."""
    spoken = get_global("territory_languages")
    codes = [
        f"{language}-{place}"
        for place in _territories()
        for language in ("en", "es", "fr", "de", "it", "nl", "pt")
        if spoken.get(place, {}).get(language, {}).get("official_status")
    ]
    return _sort_by_label({code: name for code in codes if (name := _locale_name(code))})


def _locale_name(code: str) -> str | None:
    language, _, place = code.partition("-")
    if not exists(code.replace("-", "_")):
        return None
    return f"{_ENGLISH.territories[place]} ({_ENGLISH.languages[language]})"


def locales(current: str) -> dict[str, str]:
    name = Locale.parse(current, sep="-").english_name or current
    return _locales() | ({} if current in _locales() else {current: name})


def currencies(current: str) -> dict[str, str]:
    codes = {code for place in _territories() for code in get_territory_currencies(place)}
    return _sort_by_label(
        {code: f"{_ENGLISH.currencies.get(code, code)} ({code})" for code in {*codes, current}}
    )


def holiday_countries() -> dict[str, str]:
    from holidays.registry import COUNTRIES  # slow to import

    return _sort_by_label({code: _ENGLISH.territories.get(code, code) for _, code, *_ in COUNTRIES.values()})


def holiday_regions(country: str) -> dict[str, str]:
    """By the code that the business file takes."""
    from holidays import country_holidays

    if country not in holiday_countries():
        return {}
    regions = {}
    for code, names in country_holidays(country).get_subdivision_aliases().items():
        with suppress(ValueError):  # A few have a name in place of a code.
            regions[HolidayRegion.check(f"{country}-{code}")] = max([code, *names], key=len)
    return _sort_by_label(regions)


@get("/")
async def details_page(request: DashboardRequest) -> Response[str]:
    business, version = await load_with_version(
        request, lambda settings: pick_settings(settings, (*DETAIL_SETTINGS, "booking"))
    )
    profile = business.profile
    return await request.render(
        "settings/details.html",
        profile=profile,
        version=version,
        zones=zones(profile.timezone),
        locales=locales(profile.locale),
        currencies=currencies(profile.currency),
    )


@post("/", summary="Change the business's details")
async def save_details(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    changes, version = parse_details(form), submitted_version(form)
    return await save_change(
        request, lambda tx: update_settings(tx, changes, version), "Saved.", request.link("details")
    )


router = Router("/details", route_handlers=[details_page, save_details])
