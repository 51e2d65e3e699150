"""The file that describes a business, checked whole before anything is saved."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError
from msgspec.structs import asdict, replace

from deskbell.flows.examples import Example
from deskbell.flows.template import Template
from deskbell.flows.versions import read_template, stock_names, stock_template
from deskbell.helpdesk.checking import problems as problems_in_helpdesk
from deskbell.helpdesk.settings import Helpdesk
from deskbell.infra.codec import from_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.text import listed, shortened
from deskbell.infra.yaml_file import Place, YamlFile
from deskbell.setup.ambiguities import ambiguities
from deskbell.setup.service_checks import service_problems
from deskbell.tenants.profile import Key, Person, Profile, Resource, Service, Unsaved

MOST_SERVICES = 500
RESERVED_SLUGS = {"sign-in", "sign-out", "sign-up", "static", "account"}


class BusinessFile(Profile, frozen=True, kw_only=True):
    slug: Key
    template: Any = "general"
    """A stock template's name, a path from this file, or the template itself."""
    helpdesk: Helpdesk | None = None
    resources: Annotated[tuple[Resource, ...], Meta(max_length=100)] = ()
    staff: Annotated[tuple[Person, ...], Meta(max_length=1000)] = ()
    services: Annotated[tuple[Service, ...], Meta(min_length=1, max_length=MOST_SERVICES)] | None = None
    examples: Annotated[tuple[Example, ...], Meta(max_length=200)] = ()
    """For `deskbell flow test`. They are not stored."""


class Blueprint(Struct, frozen=True, kw_only=True):
    """A business file with its gaps filled from its template."""

    slug: str
    profile: Profile
    template: Template
    stock: str | None
    resources: Sequence[Resource]
    staff: Sequence[Person]
    services: Sequence[Service]
    helpdesk: Helpdesk | None
    starter_helpdesk: Helpdesk
    starter_hours: bool
    starter_services: bool
    names_widget: bool = True
    """If not, the widget keeps the settings that it has, which may have been made in the dashboard."""
    overrules: bool = False
    """It replaces even what has been changed in the dashboard."""
    refused_if_new: dict[Hashable, BadInput] = {}
    """The error for each of its ambiguities."""


def read_blueprint(file: YamlFile, folder: Path) -> Blueprint:
    given = file.read(BusinessFile)
    template, stock = _template(file, given.template, folder)
    starter = template.starter
    assert isinstance(file.values, dict)
    rules = {name: getattr(given.booking, name) for name in file.values.get("booking", ())}
    profile = Profile(
        **{name: value for name, value in asdict(given).items() if name in Profile.__struct_fields__}
    )
    services = given.services or starter.services
    unsaved = Unsaved(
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
        resources=given.resources if given.services else _with_starters(given.resources, starter.resources),
        staff=given.staff,
        services=services,
        helpdesk=given.helpdesk,
        starter_helpdesk=starter_helpdesk(template),
        names_widget="widget" in file.values,
        starter_hours=given.hours is None,
        starter_services=given.services is None or bool(unsaved.services),
    )
    for problem, place in _problems(blueprint):
        raise file.error(problem, *place)
    found = ambiguities(blueprint.profile, blueprint.staff, services)
    errors = {each.identity: file.error(each.problem, *each.place) for each in found}
    return replace(blueprint, refused_if_new=errors)


def _with_starters(given: Sequence[Resource], starters: Sequence[Resource]) -> list[Resource]:
    return [*given, *(each for each in starters if all(each.key != own.key for own in given))]


def starter_helpdesk(template: Template) -> Helpdesk:
    try:
        return from_plain(template.starter.helpdesk or {}, Helpdesk)
    except ValidationError as error:
        raise BadInput(f"the template's starter helpdesk: {error}") from None


def _template(file: YamlFile, given: object, folder: Path) -> tuple[Template, str | None]:
    if not isinstance(given, str):
        return read_template(file, "template"), None
    if (name := given.lower()) in stock_names():
        return stock_template(name), name
    if name.endswith((".yaml", ".yml", ".json")):
        return read_template(YamlFile.at(folder / given)), None
    choices = listed([*stock_names(), "the path of a YAML file"], "or")
    raise file.error(f"there is no template {shortened(given, 60)!r}: choose {choices}", "template")


def _problems(blueprint: Blueprint) -> Iterator[tuple[str, Place]]:
    if blueprint.slug in RESERVED_SLUGS:
        yield f"the slug {blueprint.slug} is one of Deskbell's own addresses: choose another", ("slug",)
    for problem, place in problems_in_helpdesk(blueprint.helpdesk or blueprint.starter_helpdesk):
        yield problem, ("helpdesk", *place)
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
    for index, service in enumerate(blueprint.services):
        for problem, place in service_problems(
            service, keys["staff"], keys["resources"], blueprint.profile.currency
        ):
            yield problem, ("services", index, *place)
