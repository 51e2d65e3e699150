"""Reads and validates the YAML file that describes a business, filling its gaps from its template."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Annotated, Any

from babel.numbers import get_currency_precision
from msgspec import Meta, Struct, ValidationError
from msgspec.structs import asdict, replace

from deskbell.billing.deposits import amount_error
from deskbell.flows.template import (
    ExampleConversation,
    FlowTemplate,
    read_template,
    stock_template,
    stock_template_names,
)
from deskbell.helpdesk.settings import Helpdesk, validate_helpdesk
from deskbell.infra.codec import from_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.text import join_words, one_line, truncate
from deskbell.infra.yaml_file import KeyPath, YamlFile
from deskbell.tenants.hours import MINUTES_PER_DAY, WEEKDAYS, OpeningPeriods, WeeklyHours, serialize_periods
from deskbell.tenants.schemas import BusinessProfile, Key, UnsavedExamples
from deskbell.tenants.services_and_staff import Resource, Service, StaffMember

MAX_SERVICES = 500
RESERVED_SLUGS = {"sign-in", "sign-out", "sign-up", "static", "account"}

SettingProblems = Iterator[tuple[str, KeyPath]]

FIELDS_NOT_FOR_CLASSES = ("processing", "arrival_window", "max_per_day", "max_per_week")


class BusinessFile(BusinessProfile, frozen=True, kw_only=True):
    slug: Key
    template: Any = "general"
    """A stock template's name, a path from this file, or the template itself."""
    helpdesk: Helpdesk | None = None
    resources: Annotated[tuple[Resource, ...], Meta(max_length=100)] = ()
    staff: Annotated[tuple[StaffMember, ...], Meta(max_length=1000)] = ()
    services: Annotated[tuple[Service, ...], Meta(min_length=1, max_length=MAX_SERVICES)] | None = None
    examples: Annotated[tuple[ExampleConversation, ...], Meta(max_length=200)] = ()
    """For `deskbell flow test`. They are not stored."""


class Blueprint(Struct, frozen=True, kw_only=True):
    """A business file with its gaps filled from its template."""

    slug: str
    profile: BusinessProfile
    template: FlowTemplate
    stock: str | None
    resources: Sequence[Resource]
    staff: Sequence[StaffMember]
    services: Sequence[Service]
    helpdesk: Helpdesk | None
    starter_helpdesk: Helpdesk
    starter_hours: bool
    starter_services: bool
    has_widget_settings: bool = True
    """If not, the widget keeps the settings that it has, which may have been made in the dashboard."""
    overwrite_edits: bool = False
    """Whether to replace even what has been changed in the dashboard."""
    ambiguity_errors: dict[Hashable, BadInput] = {}
    """By each ambiguity's identity, the error to raise if it is new."""


def read_blueprint(file: YamlFile, folder: Path) -> Blueprint:
    given = file.read(BusinessFile)
    template, stock = _resolve_template(file, given.template, folder)
    starter = template.starter
    assert isinstance(file.values, dict)
    rules = {name: getattr(given.booking, name) for name in file.values.get("booking", ())}
    profile = BusinessProfile(
        **{name: value for name, value in asdict(given).items() if name in BusinessProfile.__struct_fields__}
    )
    services = given.services or starter.services
    resources = list(given.resources)
    if not given.services:
        resources += [each for each in starter.resources if all(each.key != own.key for own in resources)]
    unsaved = UnsavedExamples(
        hours=given.unsaved.hours and given.hours is None,
        services=tuple(each.key for each in services if each.key in given.unsaved.services),
    )
    blueprint = Blueprint(
        slug=str(given.slug),
        profile=replace(
            profile,
            hours=given.hours or starter.hours,
            booking=replace(starter.booking, **rules),
            unsaved=unsaved,
        ),
        template=template,
        stock=stock,
        resources=resources,
        staff=given.staff,
        services=services,
        helpdesk=given.helpdesk,
        starter_helpdesk=read_starter_helpdesk(template),
        has_widget_settings="widget" in file.values,
        starter_hours=given.hours is None,
        starter_services=given.services is None or bool(unsaved.services),
    )
    for problem, path in _find_blueprint_problems(blueprint):
        raise file.error(problem, *path)
    found = find_ambiguities(blueprint.profile, blueprint.staff, services)
    errors = {each.identity: file.error(each.problem, *each.path) for each in found}
    return replace(blueprint, ambiguity_errors=errors)


def read_starter_helpdesk(template: FlowTemplate) -> Helpdesk:
    try:
        return from_plain(template.starter.helpdesk or {}, Helpdesk)
    except ValidationError as error:
        raise BadInput(f"the template's starter helpdesk: {error}") from None


def _resolve_template(file: YamlFile, given: object, folder: Path) -> tuple[FlowTemplate, str | None]:
    if not isinstance(given, str):
        return read_template(file, "template"), None
    if (name := given.lower()) in stock_template_names():
        return stock_template(name), name
    if name.endswith((".yaml", ".yml", ".json")):
        return read_template(YamlFile.from_path(folder / given)), None
    choices = join_words([*stock_template_names(), "the path of a YAML file"], "or")
    raise file.error(f"there is no template {truncate(given, 60)!r}: choose {choices}", "template")


def _find_blueprint_problems(blueprint: Blueprint) -> SettingProblems:
    if blueprint.slug in RESERVED_SLUGS:
        yield f"the slug {blueprint.slug} is one of Deskbell's own addresses: choose another", ("slug",)
    for problem, path in validate_helpdesk(blueprint.helpdesk or blueprint.starter_helpdesk):
        yield problem, ("helpdesk", *path)
    if not blueprint.profile.hours:
        yield "`hours` is missing, and the template has none to start from", ()
    if not blueprint.services:
        yield "`services` is missing, and the template has none to start from", ()
    keys = {
        part: [each.key for each in getattr(blueprint, part)] for part in ("resources", "staff", "services")
    }
    for part, used in keys.items():
        for key, count in Counter(used).items():
            if count > 1:
                yield f"the key {key} is used twice", (part, used.index(key, used.index(key) + 1))
    currency = blueprint.profile.currency
    for index, service in enumerate(blueprint.services):
        for problem, path in find_service_problems(service, keys["staff"], keys["resources"], currency):
            yield problem, ("services", index, *path)


def find_service_problems(
    service: Service, staff: Collection[str], resources: Collection[str], currency: str
) -> SettingProblems:
    for field, part, keys in (("staff", "staff", staff), ("needs", "resources", resources)):
        for key in getattr(service, field):
            if key not in keys:
                yield f"{key} is not listed under `{part}`", (field,)
    if len(set(service.needs)) < len(service.needs):
        yield "a resource can be needed only once", ("needs",)
    if service.meeting_url and not service.remote:
        yield "is for a service with `remote: true`", ("meeting_url",)
    yield from _price_and_processing_problems(service, currency, ())
    yield from _deposit_problems(service, currency)
    for field in ("by_staff", "timetable"):
        for index, entry in enumerate(getattr(service, field)):
            if entry.staff and entry.staff not in (service.staff or staff):
                yield f"{entry.staff} is not one of the people who do this service", (field, index, "staff")
    for index, override in enumerate(service.by_staff):
        if override.staff in [each.staff for each in service.by_staff[:index]]:
            yield f"{override.staff} is given twice", ("by_staff", index)
        overridden = service.for_staff(override.staff)
        yield from _price_and_processing_problems(overridden, currency, ("by_staff", index))
    yield from _class_problems(service)


def _price_and_processing_problems(service: Service, currency: str, path: KeyPath) -> SettingProblems:
    if service.price and service.price != round(service.price, places := get_currency_precision(currency)):
        yield f"{currency} has {places} decimal places", (*path, "price")
    if service.processing and service.processing.after + service.processing.minutes > service.minutes:
        yield f"must end within the service's {service.minutes} minutes", (*path, "processing")


def _deposit_problems(service: Service, currency: str) -> SettingProblems:
    if not service.deposit:
        return
    prices = (service.price, *(override.price for override in service.by_staff))
    if any(price is not None and price < service.deposit for price in prices):
        yield "cannot be more than the price", ("deposit",)
    if problem := amount_error(service.deposit, currency):
        yield problem, ("deposit",)


def _class_problems(service: Service) -> SettingProblems:
    if service.timetable and not service.seats:
        yield "a class needs `seats` too", ("timetable",)
    if service.seats and not service.timetable:
        yield "a class needs a `timetable` too", ("seats",)
    for field in FIELDS_NOT_FOR_CLASSES if service.seats else ():
        if getattr(service, field):
            yield "does not apply to a class", (field,)
    seen: set[tuple[int, int]] = set()
    for index, entry in enumerate(service.timetable):
        times = {(weekday, entry.when.minutes) for weekday in entry.when.weekdays}
        if times & seen:
            yield "this time is given twice: for two classes at once, add a service", ("timetable", index)
        seen |= times


class SettingAmbiguity(Struct, frozen=True):
    """Overlapping hours or a repeated service name. Release 0.1.0 saved these, so only new ones fail."""

    identity: Hashable
    """Stays the same until the setting is changed."""
    problem: str
    path: KeyPath


def find_ambiguities(
    profile: BusinessProfile, staff: Iterable[StaffMember], services: Iterable[Service]
) -> Iterator[SettingAmbiguity]:
    yield from _duplicate_service_names(services)
    yield from _overlaps_in_week(profile.hours, None, ("hours",))
    for index, person in enumerate(staff):
        yield from _overlaps_in_week(person.hours, person.key, ("staff", index, "hours"))
    for day, periods in profile.overrides.days.items():
        for problem in _overlaps_in_day(periods, str(day)):
            yield SettingAmbiguity(problem, problem, ("overrides",))


def _duplicate_service_names(services: Iterable[Service]) -> Iterator[SettingAmbiguity]:
    seen: set[str] = set()
    for index, service in enumerate(services):
        name = one_line(unicodedata.normalize("NFKC", service.name)).casefold()
        if name in seen:
            problem = f"there is already a service called “{one_line(service.name)}”"
            yield SettingAmbiguity((name, service.key), problem, ("services", index, "name"))
        seen.add(name)


def _overlaps_in_day(periods: OpeningPeriods, day: str) -> Iterator[str]:
    for first, second in combinations(sorted(periods), 2):
        if second[0] < first[1]:
            yield f"on {day}, {' overlaps '.join(serialize_periods((first, second)))}"


def _overlaps_in_week(
    week: WeeklyHours | None, staff: str | None, path: KeyPath
) -> Iterator[SettingAmbiguity]:
    days = week.days if week else ()
    for number, periods in enumerate(days):
        day = WEEKDAYS[number].title()
        overnight = [
            f"on {day}, {' overlaps the night before, '.join(serialize_periods((period, night)))}"
            for night in days[number - 1]
            for period in periods
            if period[0] < night[1] - MINUTES_PER_DAY
        ]
        for problem in (*_overlaps_in_day(periods, day), *overnight):
            yield SettingAmbiguity((staff, problem), problem, path)
