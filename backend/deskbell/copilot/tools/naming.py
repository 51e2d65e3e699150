"""Staff and services, by the names that people call them."""

from deskbell.infra.errors import BadInput
from deskbell.infra.text import listed, shortened
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.profile import Service


def people_named(business: Business, name: str) -> list[Calendar]:
    """By key or whole name, else by one word of the name."""
    said = name.casefold()
    people = [(each, each.name.casefold()) for each in business.calendars if each.name]
    exact = [each for each, whole in people if said in (each.key, whole)]
    return exact or [each for each, whole in people if said in whole.split()]


def person_named(business: Business, name: str) -> Calendar:
    found = people_named(business, name)
    if len(found) == 1:
        return found[0]
    known = listed([each.name for each in found or business.calendars if each.name][:20], "or")
    raise BadInput(f"I don’t know who {shortened(name, 60)!r} is." + (f" Choose {known}." if known else ""))


def key_of(business: Business, name: str | None) -> str | None:
    return person_named(business, name).key if name else None


def services_named(business: Business, name: str) -> list[Service]:
    return [
        each
        for each in business.services.values()
        if name.casefold() in map(str.casefold, (each.key, each.name, *each.aliases))
    ]


def service_named(business: Business, name: str) -> Service:
    return next(iter(services_named(business, name)), None) or business.service(name)
