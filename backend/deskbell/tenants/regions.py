"""Guesses a business's country, currency and locale from its time zone."""

from contextlib import suppress

from babel import Locale
from babel.core import get_global
from babel.numbers import get_territory_currencies

from deskbell.tenants.schemas import LocaleName


def list_countries() -> dict[str, str]:
    """Returns English country names by ISO code, sorted by name."""
    names = Locale("en").territories
    codes = (code for code in get_global("territory_zones") if code.isalpha() and code in names)
    return {code: names[code] for code in sorted(codes, key=lambda code: names[code])}


def get_zone_country(zone: str) -> str | None:
    code: str | None = get_global("zone_territories").get(get_global("zone_aliases").get(zone, zone))
    return code if code and code.isalpha() else None


def guess_regional_settings(zone: str) -> dict[str, str]:
    """Returns a currency and locale for a business file, or nothing if the zone has no country."""
    country = get_zone_country(zone)
    if not country or not (currencies := get_territory_currencies(country)):
        return {}
    locale = "en-GB"  # Most of the world puts the day first.
    with suppress(ValueError):
        locale = LocaleName.check(f"en-{country}")
    return {"currency": currencies[0], "locale": locale}
