"""A business's details and booking rules, with the choices of time zone, locale, currency and region."""

from contextlib import suppress
from functools import cache
from typing import Annotated
from zoneinfo import available_timezones

from babel import Locale
from babel.core import get_global
from babel.localedata import exists
from babel.numbers import get_territory_currencies
from litestar import Response, Router, get, post

from deskbell.business_settings.edits import DETAIL_SETTINGS, update_settings
from deskbell.business_settings.schemas import SettingsDict
from deskbell.dashboard.forms import Form, Line, split_commas
from deskbell.dashboard.pages.settings.forms import SettingsForm, load_settings, pick_fields, save_change
from deskbell.dashboard.request import DashboardRequest
from deskbell.tenants.hours import HolidayRegion

_ENGLISH = Locale("en")


class DetailsForm(SettingsForm, kw_only=True):
    name: Line
    address: Line | None = None
    phone: Line | None = None
    timezone: Line | None = None
    currency: Line | None = None
    locale: Line | None = None
    service_area: Annotated[tuple[str, ...], split_commas] = ()

    notice_hours: float
    horizon_days: int
    step_minutes: int
    cutoff_hours: float
    reminder_hours: tuple[int, ...] = ()
    max_per_day: int | None = None
    max_per_week: int | None = None
    hold_minutes: int
    offer_minutes: int
    pay_minutes: int
    refund_hours: float

    urgent: float
    high: float
    normal: float

    def to_settings(self) -> SettingsDict:
        return {
            **pick_fields(self, "name", "address", "phone", "timezone", "currency", "locale", "service_area"),
            "booking": {
                **pick_fields(self, "notice_hours", "horizon_days", "step_minutes", "cutoff_hours"),
                **pick_fields(self, "hold_minutes", "offer_minutes", "pay_minutes", "refund_hours"),
                **pick_fields(self, "max_per_day", "max_per_week"),
                "reminder_hours": list(dict.fromkeys(self.reminder_hours)),
            },
            "reply_hours": pick_fields(self, "urgent", "high", "normal"),
        }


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


def zone_choices(current: str) -> dict[str, str]:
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


def locale_choices(current: str) -> dict[str, str]:
    name = Locale.parse(current, sep="-").english_name or current
    return _locales() | ({} if current in _locales() else {current: name})


def currency_choices(current: str) -> dict[str, str]:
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
    business, version = await load_settings(request, *DETAIL_SETTINGS, "booking")
    profile = business.profile
    return await request.render(
        "settings/details.html",
        profile=profile,
        version=version,
        zones=zone_choices(profile.timezone),
        locales=locale_choices(profile.locale),
        currencies=currency_choices(profile.currency),
    )


@post("/", summary="Change the business's details")
async def save_details(request: DashboardRequest, form: Form[DetailsForm]) -> Response[str]:
    changes = form.to_settings()
    return await save_change(
        request,
        lambda tx: update_settings(tx, changes, form.version),
        "Saved.",
        request.link("details"),
        form,
    )


router = Router("/details", route_handlers=[details_page, save_details])
