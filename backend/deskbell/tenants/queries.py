"""Loads and saves a business's settings. Staff, resources and services that are left out are archived, as
bookings point to them.
"""

from collections.abc import Sequence
from uuid import UUID

from sqlmodel import col, select

from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business, Calendar
from deskbell.tenants.schemas import Key, Resource, Service, StaffMember
from deskbell.tenants.tables import CalendarRow, ProfileRow, ServiceRow, Tenant


async def load_business(tx: Transaction) -> Business:
    # The shared lock waits for a change under way, so the parts below are all of one version.
    await tx.sql.execute("SELECT pg_advisory_xact_lock_shared(1, hashtext($1))", tx.tenant_id.hex)
    return await load_business_unlocked(tx)


async def load_business_unlocked(tx: Transaction) -> Business:
    """Waits for nothing. Only for one who holds a lock that a change under way cannot finish without."""
    query = select(Tenant).where(Tenant.id == tx.tenant_id)
    tenant = await tx.first(query.execution_options(populate_existing=True))
    row = await tx.first(select(ProfileRow).execution_options(populate_existing=True))
    assert tenant and row
    calendars = await tx.all(
        select(CalendarRow).filter_by(archived=False).order_by(col(CalendarRow.position))
    )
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


async def begin_settings_change(tx: Transaction) -> None:
    """Call before changing anything that a Business holds."""
    await tx.sql.execute("SELECT pg_advisory_xact_lock(1, hashtext($1))", tx.tenant_id.hex)
    await tx.sql.execute(
        "UPDATE tenants SET settings_version = settings_version + 1 WHERE id = $1", tx.tenant_id
    )


async def save_services(tx: Transaction, services: Sequence[Service]) -> None:
    rows = {row.key: row for row in await tx.all(select(ServiceRow))}
    for row in rows.values():
        row.archived = True
    for position, service in enumerate(services):
        new = ServiceRow(tenant_id=tx.tenant_id, key=service.key, position=position, service=service)
        row = rows.setdefault(service.key, new)
        row.service, row.position, row.archived = service, position, False
    await tx.save(*rows.values())


async def save_calendars(
    tx: Transaction, staff: Sequence[StaffMember], resources: Sequence[Resource]
) -> None:
    rows = await tx.all(select(CalendarRow).order_by(col(CalendarRow.id)))
    kept = [
        *_staff_calendar_rows(tx, [row for row in rows if not row.resource], staff),
        *(unit for resource in resources for unit in _resource_calendar_rows(tx, rows, resource)),
    ]
    for row in rows:
        row.archived = True
    for position, row in enumerate(kept):
        row.position, row.archived = position, False
    await tx.save(*rows, *kept)


def _staff_calendar_rows(
    tx: Transaction, rows: list[CalendarRow], staff: Sequence[StaffMember]
) -> list[CalendarRow]:
    by_key = {row.person.key if row.person else None: row for row in rows}
    wanted: dict[Key | None, StaffMember | None] = {person.key: person for person in staff} or {None: None}
    active = [row for row in rows if not row.archived]
    # Naming the first person, or no longer naming the only one, leaves the same pair of hands with the same
    # bookings, which must go on blocking their time.
    if len(active) == 1 and bool(active[0].person) != bool(staff):
        heirs = [key for key in wanted if key not in by_key]
        by_key.update(dict.fromkeys(heirs[:1], active[0]))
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


async def load_resources(tx: Transaction) -> list[Resource]:
    rows = await tx.all(select(CalendarRow).filter_by(archived=False).order_by(col(CalendarRow.position)))
    return list({row.resource.key: row.resource for row in rows if row.resource}.values())
