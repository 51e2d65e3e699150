"""Partial updates of settings, time off and special dates, each validated as a whole business file."""

import json
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from deskbell.billing.plan_limits import check_plan_limits
from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.schemas import BadSetting, SettingsDict
from deskbell.business_settings.service import dump_business_file, save_blueprint
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.codec import to_json
from deskbell.infra.edit_conflicts import EditConflict, compute_revision
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.text import join_words, truncate
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.business import Business
from deskbell.tenants.hours import TimeOff
from deskbell.tenants.queries import begin_settings_change, load_business

DETAIL_SETTINGS = (
    "name",
    "address",
    "phone",
    "timezone",
    "locale",
    "currency",
    "service_area",
    "reply_hours",
)
SCHEDULE_SETTINGS = (
    "hours",
    "overrides",
    "holidays",
    "time_off",
    "booking",
    "resources",
    "staff",
    "services",
)
EDITABLE_SETTINGS = (*DETAIL_SETTINGS, *SCHEDULE_SETTINGS)
"""Not `owner_email`: changing that hands the business over."""


class _EditedFile(YamlFile):
    """A file that nobody has seen, so an error names the setting's path instead of a line."""

    def error(self, message: str, *path: str | int) -> BadInput:
        return BadSetting(message, path)


@asynccontextmanager
async def edit_business_file(tx: Transaction, server: Settings | None = None) -> AsyncIterator[SettingsDict]:
    """Yields the business file as plain values, and applies it afterwards. Take no other lock first.

    An edit that adds staff or services must pass `server`, for the plan's limits.
    """
    await begin_settings_change(tx)
    file = await dump_business_file(tx)
    file.pop("helpdesk", None)  # left out, it is kept as it is
    yield file
    text = json.dumps({key: value for key, value in file.items() if value is not None}, ensure_ascii=False)
    blueprint = read_blueprint(_EditedFile("The settings", text.encode(errors="ignore")), Path())
    if server:
        sizes = {"staff": len(blueprint.staff), "services": len(blueprint.services)}
        await check_plan_limits(tx, server, await load_business(tx), **sizes)
    await save_blueprint(tx, blueprint)
    tx.notify(tx.tenant_id)


def confirm_services(file: SettingsDict, key: str | None = None) -> None:
    """Marks one service, or all, as saved by the owner and so no longer an example."""
    unsaved = file.setdefault("unsaved", {})
    unsaved["services"] = [each for each in unsaved.get("services", ()) if key and each != key]


async def read_settings(tx: Transaction) -> SettingsDict:
    """Returns the editable settings in force, with a template's starter hours and services."""
    business = await load_business(tx)
    file = await dump_business_file(tx)
    in_force = {
        "hours": business.hours,
        "services": list(business.services.values()),
        "reply_hours": asdict(business.profile.reply_hours),
    }
    file |= json.loads(to_json(in_force))
    return {"resources": [], "staff": []} | {name: file[name] for name in EDITABLE_SETTINGS if name in file}


def settings_version(value: object) -> str:
    """Hashes only what a form shows, so that a change to something else is no conflict."""
    normalized = json.loads(json.dumps(value), parse_int=float)  # Any save may turn a default of 2 into 2.0.
    return compute_revision(normalized)


def pick_settings(settings: SettingsDict, names: Iterable[str]) -> SettingsDict:
    return {name: settings.get(name) for name in names}


def check_version(version: str | None, *current: object) -> None:
    """Raises EditConflict unless `version` is None or that of one of `current`. Call it while editing."""
    if version is not None and version not in map(settings_version, current):
        raise EditConflict


async def update_settings(
    tx: Transaction, changes: Mapping[str, Any], version: str | None = None, *, server: Settings | None = None
) -> Business:
    """Replaces each setting given, where None removes it. For `booking`, only the rules named change."""
    if unknown := changes.keys() - EDITABLE_SETTINGS:
        raise BadInput(f"{truncate(min(unknown), 60)}: choose from {join_words(EDITABLE_SETTINGS)}")
    assert server or not changes.keys() & {"staff", "services"}, "the plan's limits need `server`"
    async with edit_business_file(tx, server) as file:
        settings = await read_settings(tx)
        check_version(version, settings, pick_settings(settings, changes))
        rules = changes.get("booking")
        file |= {**changes, "booking": file["booking"] | rules} if isinstance(rules, dict) else changes
        if "services" in changes:
            confirm_services(file)
    return await load_business(tx)


async def set_special_date(tx: Transaction, day: date, periods: list[str] | None) -> None:
    """Sets a date's hours. No periods closes the day, and None restores its usual hours."""
    async with edit_business_file(tx) as file:
        dates = file.get("overrides", {}) | {day.isoformat(): periods}
        file["overrides"] = {each: hours for each, hours in dates.items() if hours is not None}


def _parse_time_off(when: str) -> TimeOff:
    try:
        return TimeOff.parse(when)
    except ValueError as error:
        raise BadInput(f"when: {error}") from None


def _get_time_off_owner(file: SettingsDict, staff: str | None) -> SettingsDict:
    people: list[SettingsDict] = [each for each in file.get("staff", ()) if each["key"] == staff]
    if staff and not people:
        raise BadInput(f"Nobody has the key {truncate(staff, 60)!r}.")
    return people[0] if staff else file


async def add_time_off(tx: Transaction, when: str, staff: str | None) -> Business:
    """Adds time off for `staff`, or else for everyone. What ended over a year ago is dropped."""
    new = _parse_time_off(when).serialize()
    last_year = clock.now().year - 1
    async with edit_business_file(tx) as file:
        owner = _get_time_off_owner(file, staff)
        kept = [each for each in owner.get("time_off", ()) if TimeOff.parse(each).end.year >= last_year]
        owner["time_off"] = sorted({*kept, new})
    return await load_business(tx)


async def remove_time_off(tx: Transaction, when: str, staff: str | None) -> None:
    old = _parse_time_off(when).serialize()
    async with edit_business_file(tx) as file:
        if old not in (time_off := _get_time_off_owner(file, staff).get("time_off", [])):
            raise NotFound(f"There is no time off {old}.")
        time_off.remove(old)


def check_not_past(day: date, today: date) -> None:
    if day < today:
        raise BadInput("That date has passed.")


def build_time_off(first: date, last: date, times: tuple[time, time] | None) -> TimeOff:
    """Whole days, or from a time on the first day until a time on the last."""
    if times:
        start, end = datetime.combine(first, times[0]), datetime.combine(last, times[1])
    else:
        start, end = datetime.combine(first, time()), datetime.combine(last + timedelta(days=1), time())
    if end <= start:
        raise BadInput("The end must come after the start.")
    return TimeOff(start, end)
