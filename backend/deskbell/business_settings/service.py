"""Creates or updates a business from its file, and exports it as a file."""

import json
from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

import yaml
from msgspec.structs import asdict, replace

from deskbell.accounts.team import apply_owner_email
from deskbell.bookings.classes import rebuild_schedule
from deskbell.bookings.jobs import RESCHEDULE_REMINDERS
from deskbell.bookings.reminders import reminder_settings
from deskbell.bookings.waitlist_holds import hold_for_waitlist
from deskbell.business_settings.business_file import Blueprint, find_ambiguities
from deskbell.business_settings.schemas import SettingsDict
from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.flows.queries import get_latest_version
from deskbell.flows.versions import publish_from_file
from deskbell.helpdesk.queries import load_helpdesk
from deskbell.helpdesk.settings import Helpdesk
from deskbell.helpdesk.settings_store import save_helpdesk
from deskbell.infra import clock
from deskbell.infra.codec import to_json, to_plain
from deskbell.infra.errors import Conflict
from deskbell.infra.text import join_words
from deskbell.tenants import queries as tenant_queries
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business
from deskbell.tickets.assignments import track_staff_changes

MAX_CONFLICTS_LISTED = 8


async def apply_blueprint(database: Database, blueprint: Blueprint) -> UUID:
    """Creates or updates a business, in one transaction. Bookings and conversations are left alone."""
    async with database.transaction(None) as tx:
        if not await create_business(tx, blueprint):
            await _apply_in_transaction(tx, blueprint)
    return tx.tenant_id


async def create_business(tx: Transaction, blueprint: Blueprint) -> bool:
    """Creates a business, which becomes the tenant of `tx`. Returns False if the slug is taken."""
    if added := await tenant_queries.insert_tenant(tx, blueprint.slug, blueprint.profile.name):
        await _apply_in_transaction(tx, blueprint)
    return added


async def _apply_in_transaction(tx: Transaction, blueprint: Blueprint) -> None:
    tenant_id = await tenant_queries.find_tenant_id(tx, blueprint.slug)
    assert tenant_id
    await tx.set_tenant(tenant_id)
    await tenant_queries.begin_settings_change(tx)
    owner_email = await apply_owner_email(tx, blueprint.profile.owner_email)
    applied = await tenant_queries.find_applied_file(tx)
    before = None if applied is None or blueprint.overwrite_edits else await dump_business_file(tx)
    await save_blueprint(tx, replace(blueprint, profile=replace(blueprint.profile, owner_email=owner_email)))
    after = await dump_business_file(tx)
    if before:
        _check_no_edits_undone(applied or {}, before, after)
    await tenant_queries.update_profile_row(tx, filed=after)


async def save_blueprint(tx: Transaction, blueprint: Blueprint) -> None:
    """Saves the settings, and leaves the team alone. Call it after `begin_settings_change`."""
    profile = blueprint.profile
    before = await tenant_queries.load_business(tx) if await tenant_queries.find_profile(tx) else None
    _check_no_new_ambiguities(before, blueprint)
    old_reminders = reminder_settings(before) if before else None
    await tenant_queries.update_tenant(tx, name=profile.name)

    async with track_staff_changes(tx):
        await tenant_queries.save_calendars(tx, blueprint.staff, blueprint.resources)
    await tenant_queries.save_services(tx, blueprint.services)
    # Runbooks may have been written in the dashboard, so a file that leaves the helpdesk out keeps it.
    if blueprint.helpdesk or await load_helpdesk(tx) == Helpdesk():
        await save_helpdesk(tx, blueprint.helpdesk or blueprint.starter_helpdesk)
    if before and not blueprint.has_widget_settings:
        profile = replace(profile, widget=before.profile.widget)
    await tenant_queries.upsert_profile_row(
        tx,
        profile=profile,
        starter_hours=blueprint.starter_hours,
        starter_services=blueprint.starter_services,
        flow_version=await publish_from_file(
            tx, blueprint.template, blueprint.stock, overwrite_edits=blueprint.overwrite_edits
        ),
    )
    business = await tenant_queries.load_business(tx)
    now = clock.now()
    if before and old_reminders != reminder_settings(business):
        await RESCHEDULE_REMINDERS.enqueue(tx, tx.tenant_id)
    await rebuild_schedule(tx, business, now, drop_unbooked=True)
    await hold_for_waitlist(tx, business, now)


def _check_no_new_ambiguities(before: Business | None, blueprint: Blueprint) -> None:
    known = set()
    if before:
        staff = [each.person for each in before.calendars if each.person]
        known = {each.identity for each in find_ambiguities(before.profile, staff, before.services.values())}
    for identity, error in blueprint.ambiguity_errors.items():
        if identity not in known:
            raise error


async def dump_business_file(tx: Transaction) -> SettingsDict:
    """Returns the settings as a business file. Starter values are left out, so that they stay unconfirmed."""
    business = await tenant_queries.load_business(tx)
    flow = await get_latest_version(tx)
    resources = await tenant_queries.load_resources(tx)
    assert flow
    profile = to_plain(business.profile)
    follows_template = business.starter_services and not business.profile.unsaved.services
    file = {
        "slug": business.slug,
        "name": profile["name"],
        "template": flow.stock or flow.template,
        **profile,
        "hours": None if business.starter_hours else profile["hours"],
        "booking": {key: rule for key, rule in asdict(business.profile.booking).items() if rule is not None},
        "helpdesk": to_plain(await load_helpdesk(tx)),
        "resources": to_plain(resources),
        "staff": to_plain([calendar.person for calendar in business.calendars if calendar.person]),
        "services": None if follows_template else to_plain(list(business.services.values())),
    }
    file = {key: value for key, value in file.items() if value or (key, value) == ("hours", {})}
    return dict(json.loads(to_json(file)))


async def export_business(database: Database, slug: str) -> str:
    async with database.transaction((await get_business(database, slug)).id) as tx:
        return await dump_business_yaml(tx)


async def dump_business_yaml(tx: Transaction) -> str:
    file = await dump_business_file(tx)
    return yaml.safe_dump(file, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)


def _flatten(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, list) and value and all(isinstance(each, dict) and "key" in each for each in value):
        value = {each["key"]: each for each in value}
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _flatten(inner, (*path, name))
    elif value not in (None, []):
        yield path, value


def _check_no_edits_undone(applied: SettingsDict, before: SettingsDict, after: SettingsDict) -> None:
    """Rejects a file that sets an edited setting back to what it was when a file was last applied."""
    old, edited, new = (dict(_flatten(each | {"template": None})) for each in (applied, before, after))
    undone = [path for path in edited | old if edited.get(path) != old.get(path) == new.get(path)]
    if names := list(dict.fromkeys(" ".join(path[:2]) for path in undone)):
        listed = join_words(names[:MAX_CONFLICTS_LISTED])
        raise Conflict(
            f"The file would undo changes made in the dashboard or by the API: {listed}. "
            "Nothing was saved. Start from `tenant export`, or add --replace."
        )
