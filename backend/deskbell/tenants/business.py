"""A business as requests see it: read once for each version of its settings, then served from memory."""

from collections.abc import Collection
from datetime import date, datetime
from functools import cached_property
from uuid import UUID
from zoneinfo import ZoneInfo

from cachetools import LRUCache
from msgspec import Struct
from sqlmodel import col, select

from deskbell.infra.database import Database, Transaction
from deskbell.infra.errors import BadInput, NotAllowed, NotFound
from deskbell.infra.text import listed, shortened
from deskbell.tenants.hours import Periods, Week
from deskbell.tenants.labels import Labels, labels_for
from deskbell.tenants.languages import Language, choose_language, language_of
from deskbell.tenants.profile import Person, Profile, Service
from deskbell.tenants.tables import CalendarRow, ProfileRow, ServiceRow, Tenant
from deskbell.tenants.translated_labels import labels_in

MOST_CACHED = 2000


class Calendar(Struct, frozen=True, eq=False):
    id: UUID
    person: Person | None
    """None for the one calendar of a business with no staff."""

    @property
    def key(self) -> str | None:
        return self.person.key if self.person else None

    @property
    def name(self) -> str | None:
        return self.person.name if self.person else None


class Business(Struct, frozen=True, kw_only=True, eq=False, dict=True):
    id: UUID
    slug: str
    profile: Profile
    calendars: tuple[Calendar, ...]
    resource_units: dict[str, tuple[UUID, ...]]
    services: dict[str, Service]
    service_ids: dict[str, UUID]
    starter_hours: bool = False
    """The hours are the template's, which the owner has not confirmed: they are never quoted."""
    starter_services: bool = False
    flow_version: int = 1
    settings_version: int = 0
    knowledge_version: int = 0
    deleted_from: datetime | None = None
    """Set while its account is closed."""

    def refuse_if_closed(self) -> None:
        if self.deleted_from:
            raise NotAllowed(f"{self.profile.name} no longer takes chats or bookings here.")

    @property
    def is_set_up(self) -> bool:
        """Whether visitors may book: nothing that they would be offered is an unsaved example."""
        return not (self.profile.unsaved.hours or self.profile.unsaved.services)

    @property
    def example_services(self) -> Collection[str]:
        """The keys of those that are still the template's."""
        return self.profile.unsaved.services or (self.services if self.starter_services else ())

    @property
    def versions(self) -> list[int]:
        return [self.settings_version, self.knowledge_version]

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.profile.timezone.written())

    @cached_property
    def hours(self) -> Week:
        return self.profile.hours or Week(((),) * 7)

    @property
    def labels(self) -> Labels:
        """In English, as for the owner."""
        return labels_for(self.profile.locale)

    def labels_in(self, language: Language) -> Labels:
        return labels_in(self.profile.locale, language)

    def language_for(self, tag: str | None) -> Language:
        """Of those offered, the one for a visitor who would like `tag`."""
        offered = self.profile.widget.languages or (language_of(self.profile.locale) or "en", "en")
        return choose_language(offered, tag)

    def today(self, now: datetime) -> date:
        return now.astimezone(self.zone).date()

    def override_on(self, day: date) -> Periods | None:
        """The date's own hours, if it has any: none on a holiday or a day off."""
        profile = self.profile
        if profile.time_off and any(each.covers(day) for each in profile.time_off):
            return ()
        return profile.overrides.days.get(
            day, () if profile.holidays and profile.holidays.includes(day) else None
        )

    def hours_on(self, day: date) -> Periods:
        return self.hours.days[day.weekday()] if (override := self.override_on(day)) is None else override

    def service(self, key: str) -> Service:
        if key not in self.services:
            known = listed(list(self.services)[:20], "or")
            raise BadInput(f"There is no service {shortened(key, 60)!r}: choose {known}.")
        return self.services[key]

    def calendars_for(self, service: Service, staff: str | None = None) -> list[Calendar]:
        """Everyone who does the service, or just the one named."""
        able = [each for each in self.calendars if not service.staff or each.key in service.staff]
        if staff and not (able := [each for each in able if each.key == staff]):
            raise BadInput(f"Nobody with the key {shortened(staff, 60)!r} offers {service.name}.")
        return able


_cached: LRUCache[str, Business] = LRUCache(MOST_CACHED)


def remembered_business(slug: str) -> Business | None:
    """For a request whose own first read checks the `versions`."""
    return _cached.get(slug)


async def find_business(database: Database, slug_or_id: str | UUID) -> Business:
    """Costs one round trip, for the versions. So a change made by any process is seen at once."""
    column = "id" if isinstance(slug_or_id, UUID) else "slug"
    query = f"SELECT id, slug, settings_version, knowledge_version FROM tenants WHERE {column} = $1"
    row = None if "\0" in str(slug_or_id) else await database.lookup(query, slug_or_id)
    if not row:
        raise NotFound(f"There is no business {shortened(str(slug_or_id), 70)!r}.")
    tenant_id, slug, *versions = row
    business = _cached.get(slug)
    if not business or business.id != tenant_id or business.versions != versions:
        async with database.transaction(tenant_id) as tx:
            business = _cached[slug] = await load_business(tx)
    return business


async def load_business(tx: Transaction) -> Business:
    # The shared lock waits for a change under way, so the parts below are all of one version.
    await tx.sql.execute("SELECT pg_advisory_xact_lock_shared(1, hashtext($1))", tx.tenant_id.hex)
    return await read_business(tx)


async def read_business(tx: Transaction) -> Business:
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
