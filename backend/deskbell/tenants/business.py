"""`Business`, the read-only view of one version of a business's settings that requests work with."""

from collections.abc import Collection
from datetime import date, datetime
from functools import cached_property
from uuid import UUID
from zoneinfo import ZoneInfo

from msgspec import Struct

from deskbell.infra.errors import BadInput, NotAllowed
from deskbell.infra.settings import Settings
from deskbell.infra.text import join_words, truncate
from deskbell.tenants.hours import OpeningPeriods, WeeklyHours
from deskbell.tenants.labels import Labels, Language, choose_language, get_labels, parse_language
from deskbell.tenants.schemas import BusinessProfile
from deskbell.tenants.services_and_staff import Service, StaffMember


class Calendar(Struct, frozen=True, eq=False):
    id: UUID
    person: StaffMember | None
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
    profile: BusinessProfile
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

    def require_open(self) -> None:
        if self.deleted_from:
            raise NotAllowed(f"{self.profile.name} no longer takes chats or bookings here.")

    @property
    def is_set_up(self) -> bool:
        """Whether visitors may book: nothing that they would be offered is an unsaved example."""
        return not (self.profile.unsaved.hours or self.profile.unsaved.services)

    @property
    def example_services(self) -> Collection[str]:
        """The keys of the services that are still the template's examples."""
        return self.profile.unsaved.services or (self.services if self.starter_services else ())

    @property
    def versions(self) -> list[int]:
        return [self.settings_version, self.knowledge_version]

    @cached_property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.profile.timezone.serialize())

    @cached_property
    def hours(self) -> WeeklyHours:
        return self.profile.hours or WeeklyHours(((),) * 7)

    @property
    def labels(self) -> Labels:
        """Labels in English, which the owner sees."""
        return self.labels_in("en")

    def labels_in(self, language: Language) -> Labels:
        return get_labels(self.profile.locale, language)

    def language_for(self, tag: str | None) -> Language:
        """Chooses among the offered languages for a visitor who prefers `tag`."""
        offered = self.profile.widget.languages or (parse_language(self.profile.locale) or "en", "en")
        return choose_language(offered, tag)

    def today(self, now: datetime) -> date:
        return now.astimezone(self.zone).date()

    def override_on(self, day: date) -> OpeningPeriods | None:
        """Returns the date's special hours, which are empty on a holiday or day off, or else None."""
        profile = self.profile
        if profile.time_off and any(each.covers(day) for each in profile.time_off):
            return ()
        is_holiday = profile.holidays and profile.holidays.includes(day)
        return profile.overrides.days.get(day, () if is_holiday else None)

    def hours_on(self, day: date) -> OpeningPeriods:
        return self.hours.days[day.weekday()] if (override := self.override_on(day)) is None else override

    def service(self, key: str) -> Service:
        if key not in self.services:
            known = join_words(list(self.services)[:20], "or")
            raise BadInput(f"There is no service {truncate(key, 60)!r}: choose {known}.")
        return self.services[key]

    def calendars_for(self, service: Service, staff: str | None = None) -> list[Calendar]:
        """Returns the calendars of everyone who does the service, or only that of `staff`."""
        able = [each for each in self.calendars if not service.staff or each.key in service.staff]
        if staff and not (able := [each for each in able if each.key == staff]):
            raise BadInput(f"Nobody with the key {truncate(staff, 60)!r} offers {service.name}.")
        return able


def dashboard_url(settings: Settings, business: Business, page: str) -> str:
    return f"{settings.public_url}/dashboard/{business.slug}/{page}"
