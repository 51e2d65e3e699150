"""Reading templates from files, and keeping each version that a business has used."""

from functools import cache
from uuid import UUID

from cachetools import LRUCache
from msgspec.structs import replace
from sqlmodel import col, select

from deskbell.flows.tables import FlowVersion
from deskbell.flows.template import Template, problems
from deskbell.flows.translating import translated
from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.infra.paths import TENANT_TEMPLATES
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.business import MOST_CACHED
from deskbell.tenants.languages import Language


def stock_names() -> list[str]:
    return sorted(file.stem for file in TENANT_TEMPLATES.glob("*.yaml"))


def stock_file(name: str) -> YamlFile:
    return YamlFile.at(TENANT_TEMPLATES / f"{name}.yaml")


def read_template(file: YamlFile, *place: str) -> Template:
    template = file.read(Template, *place)
    for problem, inner in problems(template):
        raise file.error(problem, *place, *inner)
    return template


@cache
def stock_template(name: str) -> Template:
    """Every change of a business's settings needs its own."""
    return read_template(stock_file(name))


async def latest_version(tx: Transaction) -> FlowVersion | None:
    return await tx.first(select(FlowVersion).order_by(col(FlowVersion.version).desc()))


async def publish(tx: Transaction, template: Template, stock: str | None, author: str | None = None) -> int:
    """Returns the version number, which is new only if something changed."""
    latest, plain = await latest_version(tx), to_plain(template)
    plain.pop("examples", None)
    if latest and latest.stock == stock and _holds(latest, template):
        return latest.version
    version = latest.version + 1 if latest else 1
    await tx.save(
        FlowVersion(tenant_id=tx.tenant_id, version=version, stock=stock, template=plain, author=author)
    )
    return version


def _holds(version: FlowVersion, template: Template) -> bool:
    return bool(to_plain(from_plain(version.template, Template)) == to_plain(replace(template, examples=())))


async def follow_file(tx: Transaction, template: Template, stock: str | None, *, overrule: bool) -> int:
    """Publishes a business file's template, unless that would undo what a person has published."""
    latest = await latest_version(tx)
    if overrule or not latest or not latest.author:
        return await publish(tx, template, stock)
    filed = await tx.first(
        select(FlowVersion).filter_by(author=None).order_by(col(FlowVersion.version).desc())
    )
    file_is_unchanged = filed and (filed.stock == stock if stock else _holds(filed, template))
    if file_is_unchanged or _holds(latest, template):
        return latest.version
    raise Conflict(
        f"The file's template has changed, but so has the one in use: {latest.author} published version "
        f"{latest.version}. Nothing was saved. Start from `tenant export`, or add --replace."
    )


_cached: LRUCache[tuple[UUID, int, Language], Template] = LRUCache(MOST_CACHED)


async def load_template(tx: Transaction, version: int, language: Language = "en") -> Template:
    key = tx.tenant_id, version, language
    if not (template := _cached.get(key)):
        plain = await tx.first(select(FlowVersion.template).filter_by(version=version))
        template = _cached[key] = translated(from_plain(plain, Template), language)
    return template
