"""Creates or updates a business from its file, and writes the file back."""

import json
from typing import Any
from uuid import UUID

import yaml
from msgspec.structs import asdict, replace
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, select, update

from deskbell.flows.versions import follow_file, latest_version
from deskbell.helpdesk.configuring import load_helpdesk, save_helpdesk
from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra import clock
from deskbell.infra.codec import to_json, to_plain
from deskbell.infra.database import Database, Transaction
from deskbell.scheduling.following_up import PLAN_REMINDERS, follow_up_rules
from deskbell.scheduling.setting_aside import set_aside
from deskbell.scheduling.timetable import refit_diary
from deskbell.setup.ambiguities import ambiguities
from deskbell.setup.business_file import Blueprint
from deskbell.setup.undoing import refuse_to_undo
from deskbell.tenants.business import Business, begin_settings_change, find_business, load_business
from deskbell.tenants.catalog import load_resources, save_calendars, save_services
from deskbell.tenants.tables import ProfileRow, Tenant
from deskbell.tenants.team import name_owner
from deskbell.tickets.handing_over import following_staff


async def apply_blueprint(database: Database, blueprint: Blueprint) -> UUID:
    """All or nothing. Bookings and conversations are left as they are."""
    async with database.transaction(None) as tx:
        if not await add_business(tx, blueprint):
            await _apply(tx, blueprint)
    return tx.tenant_id


async def add_business(tx: Transaction, blueprint: Blueprint) -> bool:
    """In a transaction with no tenant, which then enters the new one. False when the slug is taken."""
    new = Tenant(slug=blueprint.slug, name=blueprint.profile.name)
    if added := await tx.execute(insert(Tenant).values(new.model_dump()).on_conflict_do_nothing()):
        await _apply(tx, blueprint)
    return bool(added)


async def _apply(tx: Transaction, blueprint: Blueprint) -> None:
    tenant_id = await tx.first(select(Tenant.id).filter_by(slug=blueprint.slug))
    assert tenant_id
    await tx.enter(tenant_id)
    await begin_settings_change(tx)
    profile = replace(blueprint.profile, owner_email=await name_owner(tx, blueprint.profile.owner_email))
    known = await tx.all(select(col(ProfileRow.filed)))
    before = await business_as_file(tx) if known and not blueprint.overrules else None
    await save_blueprint(tx, replace(blueprint, profile=profile))
    after = await business_as_file(tx)
    if before:
        refuse_to_undo(known[0] or {}, before, after)
    await tx.execute(update(ProfileRow).values(filed=after))


async def save_blueprint(tx: Transaction, blueprint: Blueprint) -> None:
    """Call after `begin_settings_change`. It leaves the team alone: nobody becomes an owner by it."""
    profile, kept = blueprint.profile, await tx.first(select(ProfileRow.profile))
    before = await load_business(tx) if kept else None
    _refuse_new_ambiguities(before, blueprint)
    followed_up = follow_up_rules(before) if before else None
    await tx.execute(update(Tenant).filter_by(id=tx.tenant_id).values(name=profile.name))

    async with following_staff(tx):
        await save_calendars(tx, blueprint.staff, blueprint.resources)
    await save_services(tx, blueprint.services)
    # Runbooks may have been written in the dashboard, so a file that leaves the helpdesk out keeps it.
    if blueprint.helpdesk or await load_helpdesk(tx) == Helpdesk():
        await save_helpdesk(tx, blueprint.helpdesk or blueprint.starter_helpdesk)
    if kept and not blueprint.names_widget:
        profile = replace(profile, widget=kept.widget)
    values = {
        "profile": profile,
        "starter_hours": blueprint.starter_hours,
        "starter_services": blueprint.starter_services,
        "flow_version": await follow_file(
            tx, blueprint.template, blueprint.stock, overrule=blueprint.overrules
        ),
    }
    upsert = insert(ProfileRow).values(tenant_id=tx.tenant_id, **values)
    await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id"], set_=values))
    business, now = await load_business(tx), clock.now()
    if kept and followed_up != follow_up_rules(business):
        await PLAN_REMINDERS.enqueue(tx, tx.tenant_id)
    await refit_diary(tx, business, now, afresh=True)
    await set_aside(tx, business, now)


def _refuse_new_ambiguities(before: Business | None, blueprint: Blueprint) -> None:
    known = set()
    if before:
        staff = [each.person for each in before.calendars if each.person]
        known = {each.identity for each in ambiguities(before.profile, staff, before.services.values())}
    for identity, error in blueprint.refused_if_new.items():
        if identity not in known:
            raise error


async def business_as_file(tx: Transaction) -> dict[str, Any]:
    """Applying the result changes nothing. Starter values are left out, so that they stay unconfirmed."""
    business, flow, resources = await load_business(tx), await latest_version(tx), await load_resources(tx)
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
    async with database.transaction((await find_business(database, slug)).id) as tx:
        return await business_as_yaml(tx)


async def business_as_yaml(tx: Transaction) -> str:
    written = await business_as_file(tx)
    return yaml.safe_dump(written, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)
