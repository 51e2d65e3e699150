"""Saves, archives and restores one service, member of staff or resource."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from itertools import count

from deskbell.business_settings.edits import (
    check_version,
    confirm_services,
    edit_business_file,
    read_settings,
)
from deskbell.business_settings.queries import list_archived_items
from deskbell.business_settings.schemas import ItemKind, SettingsDict
from deskbell.database.transaction import Transaction
from deskbell.flows.wording_proposals import normalize_wording
from deskbell.infra.errors import BadInput, Conflict, NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate
from deskbell.tenants.queries import load_business
from deskbell.tenants.schemas import MAX_PHRASES


def get_item(settings: SettingsDict, kind: ItemKind, key: str) -> SettingsDict:
    items: list[SettingsDict] = settings[kind]
    if found := next((each for each in items if each["key"] == key), None):
        return found
    raise NotFound(f"There is no {truncate(key, 60)!r} among the {kind}.")


def generate_key(name: str, taken: Collection[str]) -> str:
    letters = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:50] or "item"
    return next(key for n in count(1) if (key := stem if n == 1 else f"{stem}-{n}") not in taken)


def replace_duration(service: SettingsDict, minutes: object) -> SettingsDict:
    """Returns the service with a new duration, and without processing times placed in the old one."""
    if str(service.get("minutes")) == str(minutes):
        return service
    overrides = service.get("by_staff", ())
    by_staff = [each if each.get("minutes") else each | {"processing": None} for each in overrides]
    return service | {"minutes": minutes, "processing": None, "by_staff": by_staff}


def replace_name(service: SettingsDict, name: str) -> SettingsDict:
    """Returns the service with a new name, and without the settings that described the old treatment."""
    old = service.get("name", name).casefold()
    if old != name.casefold():
        by_staff = [each | {"processing": None} for each in service.get("by_staff", ())]
        service = service | {"processing": None, "by_staff": by_staff, "recall_days": None}
    if old not in name.casefold():
        service = service | {"aliases": (), "asked_as": (), "description": None}
    return service | {"name": name}


def list_staff_services(settings: SettingsDict, person: str | None) -> list[str]:
    """Returns the keys of the services that a person does. None stands for someone new."""
    return [each["key"] for each in settings["services"] if person in each.get("staff", [person])]


def item_form_values(settings: SettingsDict, kind: ItemKind, key: str | None) -> SettingsDict:
    """Returns what an item's form shows, from which its version is computed."""
    item: SettingsDict = next((each for each in settings[kind] if each["key"] == key), {})
    if kind == "staff":
        return item | {"time_off": None, "services": list_staff_services(settings, key)}
    return item


async def save_item(
    tx: Transaction,
    server: Settings,
    kind: ItemKind,
    key: str | None,
    changes: SettingsDict,
    version: str | None = None,
    *,
    services: Collection[str] | None = None,
) -> str:
    """Changes the settings named, where None removes one. Returns the key, which is made up for a new item.

    `services` are the keys of all that a person does.
    """
    async with edit_business_file(tx, server) as file:
        settings = await read_settings(tx)
        check_version(version, settings, item_form_values(settings, kind, key))
        items = settings[kind]
        if key:
            item = get_item(settings, kind, key)
        else:
            # An archived key is taken too: using it would hand over someone else's history.
            taken = {*(each["key"] for each in items), *await list_archived_items(tx, kind)}
            key = generate_key(str(changes.get("name")), taken)
            item = {}
            items.append(item)
        changed = item | changes | {"key": key}
        items[items.index(item)] = {name: value for name, value in changed.items() if value is not None}
        file[kind] = items
        if kind == "services":
            confirm_services(file, key)
        if services is not None and _assign_services(settings, key, services):
            file["services"] = settings["services"]
    return key


def _assign_services(settings: SettingsDict, person: str, wanted: Collection[str]) -> bool:
    """Returns whether any service changed."""
    everyone = [each["key"] for each in settings["staff"]]
    current = list_staff_services(settings, person)
    changing = [each for each in settings["services"] if (each["key"] in wanted) != (each["key"] in current)]
    for service in changing:
        if service["key"] in wanted:
            service["staff"].append(person)
            continue
        name = get_item(settings, "staff", person)["name"]
        title = service["name"]
        others = [each for each in service.get("staff", everyone) if each != person]
        if not others:  # An empty list would mean everyone.
            raise Conflict(f"Only {name} does “{title}”. First give it to someone else, or archive it.")
        if any(entry.get("staff") == person for entry in service.get("timetable", ())):
            raise Conflict(f"{name} teaches “{title}”. First choose another teacher in its timetable.")
        service["staff"] = others
        service["by_staff"] = [each for each in service.get("by_staff", ()) if each["staff"] != person]
    return bool(changing)


async def archive_item(tx: Transaction, kind: ItemKind, key: str, version: str | None = None) -> None:
    """Archives a service, member of staff or resource. Its bookings stay as they are."""
    async with edit_business_file(tx) as file:
        settings = await read_settings(tx)
        item = get_item(settings, kind, key)
        check_version(version, settings)
        file[kind] = [each for each in settings[kind] if each is not item]
        if not file[kind] and kind != "resources":
            last = "your only service" if kind == "services" else "the only person who takes bookings"
            raise Conflict(f"{item['name']} is {last}. Add another first.")
        if kind == "staff":
            _unassign_all_services(settings, file, key)
        for service in settings["services"] if kind == "resources" else ():
            if key in service.get("needs", ()):
                raise Conflict(f"“{service['name']}” needs “{item['name']}”. Change that service first.")


def _unassign_all_services(settings: SettingsDict, file: SettingsDict, person: str) -> None:
    for_everyone = [each for each in settings["services"] if not each.get("staff")]
    _assign_services(settings, person, ())
    for service in for_everyone:
        del service["staff"]
    if "services" in file:  # Starter services name nobody, and stay unconfirmed.
        file["services"] = settings["services"]


async def restore_item(tx: Transaction, server: Settings, kind: ItemKind, key: str) -> None:
    async with edit_business_file(tx, server) as file:
        settings = await read_settings(tx)
        if not (item := (await list_archived_items(tx, kind)).get(key)):
            raise NotFound(f"There is no {truncate(key, 60)!r} among the archived {kind}.")
        if kind == "services":
            item = _drop_archived_references(settings, item)
        file[kind] = [*settings[kind], item]


def _drop_archived_references(settings: SettingsDict, service: SettingsDict) -> SettingsDict:
    """Removes the staff and resources that have been archived since the service was."""
    active = {kind: [each["key"] for each in settings[kind]] for kind in ("staff", "resources")}
    return service | {
        "staff": [key for key in service.get("staff", ()) if key in active["staff"]],
        "needs": [key for key in service.get("needs", ()) if key in active["resources"]],
        "by_staff": [each for each in service.get("by_staff", ()) if each["staff"] in active["staff"]],
        "timetable": [
            each if each.get("staff") in active["staff"] else {"when": each["when"]}
            for each in service.get("timetable", ())
        ],
    }


async def add_service_wording(tx: Transaction, server: Settings, key: str, text: str) -> None:
    """Appends to the service's `asked_as`, unless the wording is there already."""
    if not (words := normalize_wording(text)):
        raise BadInput("Please fill in the words that a customer would use.")
    async with edit_business_file(tx, server) as file:
        settings = await read_settings(tx)
        service = get_item(settings, "services", key)
        asked_as = service.get("asked_as", [])
        if words in map(normalize_wording, asked_as):
            return
        for other in settings["services"]:
            taken = (other["name"], *other.get("aliases", ()), *other.get("asked_as", ()))
            if other is not service and words in map(normalize_wording, taken):
                raise BadInput(f"Those words already choose “{other['name']}”. Change them a little.")
        if len(asked_as) >= MAX_PHRASES:
            raise BadInput(
                f"A service can have {MAX_PHRASES} ways of asking. "
                "First remove one under “What customers call it”."
            )
        service["asked_as"] = [*asked_as, text]
        file["services"] = settings["services"]


def check_key_unchanged(key: str | None, changes: SettingsDict) -> None:
    if changes.get("key", key) != key:
        raise BadInput("key: it is made from the first name that an item has, and never changes.")


async def merge_service_basics(tx: Transaction, edits: Sequence[SettingsDict]) -> list[SettingsDict]:
    """The whole list of services, from each one's `key` (None if new), `name`, `minutes` and prices.

    An example that is renamed to something else makes way for a new service.
    """
    if not edits:
        raise BadInput("Add at least one service that people can book.")
    examples = (await load_business(tx)).example_services
    known = {each["key"]: each for each in (await read_settings(tx))["services"]}
    taken = {*known, *await list_archived_items(tx, "services")}
    services = []
    for edit in edits:
        name, service = edit["name"], known.get(edit["key"], {})
        if not service or (service["key"] in examples and service["name"].casefold() not in name.casefold()):
            service = service | {"key": generate_key(name, taken)}
        taken.add(service["key"])
        prices = {part: edit[part] for part in ("price", "deposit") if part in edit}
        minutes = "" if edit["minutes"] is None else edit["minutes"]
        services.append(replace_duration(replace_name(service, name), minutes) | prices)
    return services
