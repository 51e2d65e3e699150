"""SQL for businesses: their settings, logos and secrets.

Raw: the reads of versions, secrets and the logo's digest, which visitors wait for.
"""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import asyncpg
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col, delete, select, update

from deskbell.database.locks import TenantLock, lock_tenant
from deskbell.database.pool import Database
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.schemas import BusinessProfile, Key
from deskbell.tenants.services_and_staff import Resource, Service, StaffMember
from deskbell.tenants.tables import CalendarRow, Logo, ProfileRow, SecretRow, ServiceRow, Tenant


async def find_versions(database: Database, slug_or_id: str | UUID) -> asyncpg.Record | None:
    """Returns a business's id, slug and two versions, in one round trip."""
    column = "id" if isinstance(slug_or_id, UUID) else "slug"
    query = f"SELECT id, slug, settings_version, knowledge_version FROM tenants WHERE {column} = $1"
    return None if "\0" in str(slug_or_id) else await database.fetch_global_row(query, slug_or_id)


async def list_slugs(tx: Transaction) -> Sequence[str]:
    return await tx.all(select(Tenant.slug))


async def find_tenant_id(tx: Transaction, slug: str) -> UUID | None:
    return await tx.first(select(Tenant.id).filter_by(slug=slug))


async def insert_tenant(tx: Transaction, slug: str, name: str) -> bool:
    """Returns False if the slug is taken."""
    tenant = Tenant(slug=slug, name=name)
    return bool(await tx.execute(insert(Tenant).values(tenant.model_dump()).on_conflict_do_nothing()))


async def update_tenant(tx: Transaction, **values: object) -> None:
    await tx.execute(update(Tenant).filter_by(id=tx.tenant_id).values(values))


async def get_named_owner(tx: Transaction) -> str | None:
    return await tx.first(select(col(Tenant.named_owner)).filter_by(id=tx.tenant_id))


async def load_business(tx: Transaction) -> Business:
    # The shared lock waits for a change under way, so the parts below are all of one version.
    await lock_tenant(tx, TenantLock.SETTINGS, shared=True)
    return await load_business_unlocked(tx)


async def load_business_unlocked(tx: Transaction) -> Business:
    """Loads without waiting. The caller must hold a lock that any change of settings needs to finish."""
    query = select(Tenant).filter_by(id=tx.tenant_id)
    tenant = await tx.first(query.execution_options(populate_existing=True))
    row = await tx.first(select(ProfileRow).execution_options(populate_existing=True))
    assert tenant and row
    calendars = await _list_active_calendars(tx)
    services = await tx.all(select(ServiceRow).filter_by(archived=False).order_by(col(ServiceRow.position)))
    units: dict[str, tuple[UUID, ...]] = {}
    for calendar in calendars:
        if calendar.resource:
            units[calendar.resource.key] = (*units.get(calendar.resource.key, ()), calendar.id)
    return Business(
        id=tenant.id,
        slug=tenant.slug,
        profile=row.profile,
        calendars=tuple(Calendar(each.id, each.person) for each in calendars if not each.resource),
        resource_units=units,
        services={each.key: each.service for each in services},
        service_ids={each.key: each.id for each in services},
        starter_hours=row.starter_hours,
        starter_services=row.starter_services,
        flow_version=row.flow_version,
        settings_version=tenant.settings_version,
        knowledge_version=tenant.knowledge_version,
        deleted_from=tenant.deleted_from,
    )


async def _list_active_calendars(tx: Transaction) -> Sequence[CalendarRow]:
    return await tx.all(select(CalendarRow).filter_by(archived=False).order_by(col(CalendarRow.position)))


async def load_resources(tx: Transaction) -> list[Resource]:
    rows = await _list_active_calendars(tx)
    return list({row.resource.key: row.resource for row in rows if row.resource}.values())


async def begin_settings_change(tx: Transaction) -> None:
    """Locks the settings and raises their version. Call it before changing anything in a Business."""
    await lock_tenant(tx, TenantLock.SETTINGS)
    await update_tenant(tx, settings_version=Tenant.settings_version + 1)


async def find_profile(tx: Transaction) -> BusinessProfile | None:
    return await tx.first(select(ProfileRow.profile))


async def find_applied_file(tx: Transaction) -> dict[str, Any] | None:
    """Returns the settings as they were when a business file was last applied, or None for a new business."""
    rows = await tx.all(select(col(ProfileRow.filed)))
    return (rows[0] or {}) if rows else None


async def upsert_profile_row(tx: Transaction, **values: object) -> None:
    upsert = insert(ProfileRow).values(tenant_id=tx.tenant_id, **values)
    await tx.execute(upsert.on_conflict_do_update(index_elements=["tenant_id"], set_=values))


async def update_profile_row(tx: Transaction, **values: object) -> None:
    await tx.execute(update(ProfileRow).values(values))


async def save_services(tx: Transaction, services: Sequence[Service]) -> None:
    """Replaces the services. Those left out are archived, because bookings refer to them."""
    rows = {row.key: row for row in await tx.all(select(ServiceRow))}
    for row in rows.values():
        row.archived = True
    for position, service in enumerate(services):
        new = ServiceRow(tenant_id=tx.tenant_id, key=service.key, position=position, service=service)
        row = rows.setdefault(service.key, new)
        row.service = service
        row.position = position
        row.archived = False
    await tx.save(*rows.values())


async def save_calendars(
    tx: Transaction, staff: Sequence[StaffMember], resources: Sequence[Resource]
) -> None:
    """Replaces the staff and resources. Those left out are archived, because bookings refer to them."""
    rows = await tx.all(select(CalendarRow).order_by(col(CalendarRow.id)))
    kept = [
        *_staff_calendar_rows(tx, [row for row in rows if not row.resource], staff),
        *(unit for resource in resources for unit in _resource_calendar_rows(tx, rows, resource)),
    ]
    for row in rows:
        row.archived = True
    for position, row in enumerate(kept):
        row.position = position
        row.archived = False
    await tx.save(*rows, *kept)


def _staff_calendar_rows(
    tx: Transaction, rows: list[CalendarRow], staff: Sequence[StaffMember]
) -> list[CalendarRow]:
    by_key = {row.person.key if row.person else None: row for row in rows}
    wanted: dict[Key | None, StaffMember | None] = {person.key: person for person in staff} or {None: None}
    active = [row for row in rows if not row.archived]
    # Naming the first person, or no longer naming the only one, keeps the calendar: its bookings must
    # go on blocking that person's time.
    if len(active) == 1 and bool(active[0].person) != bool(staff):
        new_keys = [key for key in wanted if key not in by_key]
        by_key.update(dict.fromkeys(new_keys[:1], active[0]))
    kept = []
    for key, person in wanted.items():
        row = by_key.get(key) or CalendarRow(tenant_id=tx.tenant_id, position=0)
        row.person = person
        kept.append(row)
    return kept


def _resource_calendar_rows(
    tx: Transaction, rows: Sequence[CalendarRow], resource: Resource
) -> list[CalendarRow]:
    units = [row for row in rows if row.resource and row.resource.key == resource.key][: resource.count]
    units += [CalendarRow(tenant_id=tx.tenant_id, position=0) for _ in range(resource.count - len(units))]
    for unit in units:
        unit.resource = resource
    return units


async def find_logo(tx: Transaction) -> Logo | None:
    return await tx.first(select(Logo))


async def find_logo_digest(tx: Transaction) -> str | None:
    digest: str | None = await tx.sql.fetchval("SELECT digest FROM logos")
    return digest


async def delete_logo(tx: Transaction) -> None:
    await tx.execute(delete(Logo))


async def find_encrypted_secret(tx: Transaction, name: str) -> bytes | None:
    encrypted: bytes | None = await tx.sql.fetchval("SELECT sealed FROM secrets WHERE name = $1", name)
    return encrypted


async def insert_secret(tx: Transaction, name: str, encrypted: bytes, *, overwrite: bool) -> None:
    new = insert(SecretRow).values(tenant_id=tx.tenant_id, name=name, sealed=encrypted)
    upsert = new.on_conflict_do_update(index_elements=["tenant_id", "name"], set_={"sealed": encrypted})
    await tx.execute(upsert if overwrite else new.on_conflict_do_nothing())


async def delete_secret(tx: Transaction, name: str) -> None:
    await tx.execute(delete(SecretRow).filter_by(name=name))


async def load_staff(tx: Transaction) -> dict[UUID, StaffMember]:
    calendars = await tx.all(select(CalendarRow).filter_by(archived=False))
    return {each.id: each.person for each in calendars if each.person}
