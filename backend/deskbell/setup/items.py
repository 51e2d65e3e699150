"""Saving, archiving and restoring one service, person or resource, with whatever refers to it."""

import re
import unicodedata
from collections.abc import Collection
from itertools import count
from typing import Literal

from sqlmodel import col, select

from deskbell.infra.codec import to_plain
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.text import shortened
from deskbell.setup.editing import Plain, check_version, confirm_services, editing_settings, read_settings
from deskbell.tenants.tables import CalendarRow, ServiceRow

Kind = Literal["services", "staff", "resources"]


def find_item(settings: Plain, kind: Kind, key: str) -> Plain:
    items: list[Plain] = settings[kind]
    if found := next((each for each in items if each["key"] == key), None):
        return found
    raise NotFound(f"There is no {shortened(key, 60)!r} among the {kind}.")


async def archived_items(tx: Transaction, kind: Kind) -> dict[str, Plain]:
    """By key."""
    if kind == "services":
        rows = await tx.all(select(ServiceRow).filter_by(archived=True).order_by(col(ServiceRow.key)))
        return {row.key: to_plain(row.service) for row in rows}
    calendars = await tx.all(select(CalendarRow).order_by(col(CalendarRow.id)))
    items = [(row, item) for row in calendars if (item := row.person if kind == "staff" else row.resource)]
    in_use = {item.key for row, item in items if not row.archived}
    return {str(item.key): to_plain(item) for _, item in items if item.key not in in_use}


def new_key(name: str, taken: Collection[str]) -> str:
    letters = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:50] or "item"
    return next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in taken)


def with_length(service: Plain, minutes: object) -> Plain:
    """For an edit that does not show waiting time. That was placed in the old length, and goes with it."""
    if str(service.get("minutes")) == str(minutes):
        return service
    by_staff = [
        terms if terms.get("minutes") else terms | {"processing": None}
        for terms in service.get("by_staff", ())
    ]
    return service | {"minutes": minutes, "processing": None, "by_staff": by_staff}


def with_name(service: Plain, name: str) -> Plain:
    """For an edit that shows little else. It may be another treatment now, so what described the old goes."""
    old = service.get("name", name).casefold()
    if old != name.casefold():
        by_staff = [terms | {"processing": None} for terms in service.get("by_staff", ())]
        service = service | {"processing": None, "by_staff": by_staff, "recall_days": None}
    if old not in name.casefold():
        service = service | {"aliases": (), "asked_as": (), "description": None}
    return service | {"name": name}


def services_of(settings: Plain, person: str | None) -> list[str]:
    """For None, those that someone new would do."""
    return [each["key"] for each in settings["services"] if person in each.get("staff", [person])]


def as_shown(settings: Plain, kind: Kind, key: str | None) -> Plain:
    """What an item's form shows, and so what its version is of."""
    item: Plain = next((each for each in settings[kind] if each["key"] == key), {})
    return item | {"time_off": None, "services": services_of(settings, key)} if kind == "staff" else item


async def save_item(
    tx: Transaction,
    server: Settings,
    kind: Kind,
    key: str | None,
    changes: Plain,
    version: str | None = None,
    *,
    services: Collection[str] | None = None,
) -> str:
    """Changes the settings named, where None removes one. Returns the key, which is made up for a new item.

    `services` are the keys of all that a person does.
    """
    async with editing_settings(tx, server) as file:
        settings = await read_settings(tx)
        check_version(version, settings, as_shown(settings, kind, key))
        items = settings[kind]
        if key:
            item = find_item(settings, kind, key)
        else:
            # An archived key is taken too: using it would hand over someone else's history.
            taken = {*(each["key"] for each in items), *await archived_items(tx, kind)}
            key = new_key(str(changes.get("name")), taken)
            item = {}
            items.append(item)
        changed = item | changes | {"key": key}
        items[items.index(item)] = {name: value for name, value in changed.items() if value is not None}
        file[kind] = items
        if kind == "services":
            confirm_services(file, key)
        if services is not None and _assign(settings, key, services):
            file["services"] = settings["services"]
    return key


def _assign(settings: Plain, person: str, wanted: Collection[str]) -> bool:
    """Returns whether any service changed."""
    everyone, done = [each["key"] for each in settings["staff"]], services_of(settings, person)
    changing = [each for each in settings["services"] if (each["key"] in wanted) != (each["key"] in done)]
    for service in changing:
        if service["key"] in wanted:
            service["staff"].append(person)
            continue
        name, what = find_item(settings, "staff", person)["name"], service["name"]
        others = [each for each in service.get("staff", everyone) if each != person]
        if not others:  # An empty list would mean everyone.
            raise Conflict(f"Only {name} does “{what}”. First give it to someone else, or archive it.")
        if any(entry.get("staff") == person for entry in service.get("timetable", ())):
            raise Conflict(f"{name} teaches “{what}”. First choose another teacher in its timetable.")
        service["staff"] = others
        service["by_staff"] = [each for each in service.get("by_staff", ()) if each["staff"] != person]
    return bool(changing)


async def archive_item(tx: Transaction, kind: Kind, key: str, version: str | None = None) -> None:
    """Its bookings stay as they are."""
    async with editing_settings(tx) as file:
        settings = await read_settings(tx)
        item = find_item(settings, kind, key)
        check_version(version, settings)
        file[kind] = [each for each in settings[kind] if each is not item]
        if not file[kind] and kind != "resources":
            last = "your only service" if kind == "services" else "the only person who takes bookings"
            raise Conflict(f"{item['name']} is {last}. Add another first.")
        if kind == "staff":
            _let_go(settings, file, key)
        for service in settings["services"] if kind == "resources" else ():
            if key in service.get("needs", ()):
                raise Conflict(f"“{service['name']}” needs “{item['name']}”. Change that service first.")


def _let_go(settings: Plain, file: Plain, person: str) -> None:
    for_everyone = [each for each in settings["services"] if not each.get("staff")]
    _assign(settings, person, ())
    for service in for_everyone:
        del service["staff"]
    if "services" in file:  # Starter services name nobody, and stay unconfirmed.
        file["services"] = settings["services"]


async def restore_item(tx: Transaction, server: Settings, kind: Kind, key: str) -> None:
    async with editing_settings(tx, server) as file:
        settings = await read_settings(tx)
        if not (item := (await archived_items(tx, kind)).get(key)):
            raise NotFound(f"There is no {shortened(key, 60)!r} among the archived {kind}.")
        file[kind] = [*settings[kind], _without_the_gone(settings, item) if kind == "services" else item]


def _without_the_gone(settings: Plain, service: Plain) -> Plain:
    """People and resources may have been archived since the service was."""
    here = {kind: [each["key"] for each in settings[kind]] for kind in ("staff", "resources")}
    return service | {
        "staff": [key for key in service.get("staff", ()) if key in here["staff"]],
        "needs": [key for key in service.get("needs", ()) if key in here["resources"]],
        "by_staff": [each for each in service.get("by_staff", ()) if each["staff"] in here["staff"]],
        "timetable": [
            each if each.get("staff") in here["staff"] else {"when": each["when"]}
            for each in service.get("timetable", ())
        ],
    }
