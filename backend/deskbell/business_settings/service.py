"""Creates or updates a business from its file, and exports it as a file."""

import json
from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

import yaml
from msgspec.structs import asdict, replace
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select, update

from deskbell.accounts.team import apply_owner_email
from deskbell.bookings.classes import rebuild_schedule
from deskbell.bookings.jobs import RESCHEDULE_REMINDERS
from deskbell.bookings.reminders import reminder_settings
from deskbell.bookings.waitlist_holds import hold_for_waitlist
from deskbell.business_settings.business_file import Blueprint, find_ambiguities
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
from deskbell.tenants.business import Business
from deskbell.tenants.queries import (
    begin_settings_change,
    load_business,
    load_resources,
    save_calendars,
    save_services,
)
from deskbell.tenants.service import get_business
from deskbell.tenants.tables import ProfileRow, Tenant
from deskbell.tickets.assignments import track_staff_changes

MAX_CONFLICTS_LISTED = 8


async def apply_blueprint(database: Database, blueprint: Blueprint) -> UUID:
    """All or nothing. Bookings and conversations are left as they are."""
    async with database.transaction(None) as tx:
        if not await create_business(tx, blueprint):
            await _apply_in_transaction(tx, blueprint)
    return tx.tenant_id


async def create_business(tx: Transaction, blueprint: Blueprint) -> bool:
    """In a transaction with no tenant, which then enters the new one. False when the slug is taken."""
    new = Tenant(slug=blueprint.slug, name=blueprint.profile.name)
    if added := await tx.execute(insert(Tenant).values(new.model_dump()).on_conflict_do_nothing()):
        await _apply_in_transaction(tx, blueprint)
    return bool(added)


async def _apply_in_transaction(tx: Transaction, blueprint: Blueprint) -> None:
    tenant_id = await tx.first(select(Tenant.id).filter_by(slug=blueprint.slug))
    assert tenant_id
    await tx.set_tenant(tenant_id)
    await begin_settings_change(tx)
    profile = replace(
        blueprint.profile, owner_email=await apply_owner_email(tx, blueprint.profile.owner_email)
    )
    known = await tx.all(select(col(ProfileRow.filed)))
    before = await dump_business_file(tx) if known and not blueprint.overwrite_edits else None
    await save_blueprint(tx, replace(blueprint, profile=profile))
    after = await dump_business_file(tx)
    if before:
        check_no_edits_undone(known[0] or {}, before, after)
    await tx.execute(update(ProfileRow).values(filed=after))


async def save_blueprint(tx: Transaction, blueprint: Blueprint) -> None:
    """Call after `begin_settings_change`. It leaves the team alone: nobody becomes an owner by it."""
    profile, kept = blueprint.profile, await tx.first(select(ProfileRow.profile))
    before = await load_business(tx) if kept else None
    _check_no_new_ambiguities(before, blueprint)
    followed_up = reminder_settings(before) if before else None
    await tx.execute(update(Tenant).filter_by(id=tx.tenant_id).values(name=profile.name))

    async with track_staff_changes(tx):
        await save_calendars(tx, blueprint.staff, blueprint.resources)
    await save_services(tx, blueprint.services)
    # Runbooks may have been written in the dashboard, so a file that leaves the helpdesk out keeps it.
    if blueprint.helpdesk or await load_helpdesk(tx) == Helpdesk():
        await save_helpdesk(tx, blueprint.helpdesk or blueprint.starter_helpdesk)
    if kept and not blueprint.has_widget_settings:
        profile = replace(profile, widget=kept.widget)
    values = {
        "profile": profile,
        "starter_hours": blueprint.starter_hours,
        "starter_services": blueprint.starter_services,
        "flow_version": await publish_from_file(
            tx, blueprint.template, blueprint.stock, overrule=blueprint.overwrite_edits
        ),
    }
    upsert = insert(ProfileRow).values(tenant_id=tx.tenant_id, **values)
    await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id"], set_=values))
    business, now = await load_business(tx), clock.now()
    if kept and followed_up != reminder_settings(business):
        await RESCHEDULE_REMINDERS.enqueue(tx, tx.tenant_id)
    await rebuild_schedule(tx, business, now, afresh=True)
    await hold_for_waitlist(tx, business, now)


def _check_no_new_ambiguities(before: Business | None, blueprint: Blueprint) -> None:
    known = set()
    if before:
        staff = [each.person for each in before.calendars if each.person]
        known = {each.identity for each in find_ambiguities(before.profile, staff, before.services.values())}
    for identity, error in blueprint.ambiguity_errors.items():
        if identity not in known:
            raise error


async def dump_business_file(tx: Transaction) -> dict[str, Any]:
    """Applying the result changes nothing. Starter values are left out, so that they stay unconfirmed."""
    business, flow, resources = (
        await load_business(tx),
        await get_latest_version(tx),
        await load_resources(tx),
    )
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
    written: dict[str, Any] = json.loads(
        to_json({key: value for key, value in file.items() if value or (key, value) == ("hours", {})})
    )
    return written


async def export_business(database: Database, slug: str) -> str:
    async with database.transaction((await get_business(database, slug)).id) as tx:
        return await dump_business_yaml(tx)


async def dump_business_yaml(tx: Transaction) -> str:
    written = await dump_business_file(tx)
    return yaml.safe_dump(written, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)


def _flatten_settings(value: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, list) and value and all(isinstance(each, dict) and "key" in each for each in value):
        value = {each["key"]: each for each in value}
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _flatten_settings(inner, (*place, name))
    elif value not in (None, []):
        yield place, value


def check_no_edits_undone(
    filed: Mapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]
) -> None:
    """Each is the business as a file. Where the file gives a new value, that is its author's choice."""
    old, edited, new = (
        dict(_flatten_settings({**each, "template": None})) for each in (filed, before, after)
    )
    undone = [place for place in edited | old if edited.get(place) != old.get(place) == new.get(place)]
    if names := list(dict.fromkeys(" ".join(place[:2]) for place in undone)):
        raise Conflict(
            f"The file would undo changes made in the dashboard or by the API: {join_words(names[:MAX_CONFLICTS_LISTED])}. "
            "Nothing was saved. Start from `tenant export`, or add --replace."
        )
