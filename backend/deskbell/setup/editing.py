"""Changes to part of a business. Each is an edit of its file, under its lock, and passes the same checks."""

import json
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from deskbell.billing.limits import check_growth
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.forms import EditedMeanwhile, revision_of
from deskbell.infra.settings import Settings
from deskbell.infra.text import listed, shortened
from deskbell.infra.yaml_file import Place, YamlFile
from deskbell.setup.applying import business_as_file, save_blueprint
from deskbell.setup.business_file import read_blueprint
from deskbell.tenants.business import Business, begin_settings_change, load_business

Plain = dict[str, Any]

DETAILS = ("name", "address", "phone", "timezone", "locale", "currency", "service_area", "reply_hours")
SCHEDULE = ("hours", "overrides", "holidays", "time_off", "booking", "resources", "staff", "services")
EDITABLE = (*DETAILS, *SCHEDULE)
"""Not `owner_email`: changing that hands the business over."""


class BadSetting(BadInput):
    """Keeps its parts, so that a form can put its own label in place of the path."""

    def __init__(self, cause: str, place: Place) -> None:
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
        super().__init__(f"{path.removeprefix('.')}: {cause}" if path else cause)
        self.cause, self.place = cause, place


class _Edited(YamlFile):
    """Nobody has seen this file's lines, so an error names the way to the setting instead."""

    def error(self, message: str, *place: str | int) -> BadInput:
        return BadSetting(message, place)


@asynccontextmanager
async def editing_settings(tx: Transaction, server: Settings | None = None) -> AsyncIterator[Plain]:
    """Yields the business file as plain values, and applies it afterwards. Take no other lock first.

    An edit that adds staff or services must pass `server`, for the plan's limits.
    """
    await begin_settings_change(tx)
    file = await business_as_file(tx)
    file.pop("helpdesk", None)  # left out, it is kept as it is
    yield file
    text = json.dumps({key: value for key, value in file.items() if value is not None}, ensure_ascii=False)
    blueprint = read_blueprint(_Edited("The settings", text.encode(errors="ignore")), Path())
    if server:
        sizes = {"staff": len(blueprint.staff), "services": len(blueprint.services)}
        await check_growth(tx, server, await load_business(tx), **sizes)
    await save_blueprint(tx, blueprint)
    tx.announce(tx.tenant_id)


def confirm_services(file: Plain, key: str | None = None) -> None:
    """The owner has saved this one, or all, so it is no longer an example."""
    unsaved = file.setdefault("unsaved", {})
    unsaved["services"] = [each for each in unsaved.get("services", ()) if key and each != key]


async def read_settings(tx: Transaction) -> Plain:
    """What is in force, a template's starter hours and services included. Saving those confirms them."""
    business, file = await load_business(tx), await business_as_file(tx)
    in_force = {
        "hours": business.hours,
        "services": list(business.services.values()),
        "reply_hours": asdict(business.profile.reply_hours),
    }
    file |= json.loads(to_json(in_force))
    return {"resources": [], "staff": []} | {name: file[name] for name in EDITABLE if name in file}


def version_of(value: object) -> str:
    """Of what a form shows, so that a change to something else does not spoil it."""
    alike = json.loads(json.dumps(value), parse_int=float)  # Any save may turn a default of 2 into 2.0.
    return revision_of(alike)


def parts_of(settings: Plain, names: Iterable[str]) -> Plain:
    return {name: settings.get(name) for name in names}


def check_version(version: str | None, *current: object) -> None:
    """Call while editing, with each value that the version may be of. None skips the check."""
    if version is not None and version not in map(version_of, current):
        raise EditedMeanwhile


async def change_settings(
    tx: Transaction,
    changes: Mapping[str, Any],
    version: str | None = None,
    *,
    server: Settings | None = None,
) -> Business:
    """Each setting given replaces the old one, and None removes it. `booking` changes just those named."""
    if unknown := changes.keys() - EDITABLE:
        raise BadInput(f"{shortened(min(unknown), 60)}: choose from {listed(EDITABLE)}")
    assert server or not changes.keys() & {"staff", "services"}, "the plan's limits need `server`"
    async with editing_settings(tx, server) as file:
        settings = await read_settings(tx)
        check_version(version, settings, parts_of(settings, changes))
        rules = changes.get("booking")
        file |= {**changes, "booking": file["booking"] | rules} if isinstance(rules, dict) else changes
        if "services" in changes:
            confirm_services(file)
    return await load_business(tx)
