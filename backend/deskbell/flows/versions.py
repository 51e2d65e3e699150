"""The versions of a business's template: loading them, editing the draft, publishing and rolling back."""

import json
from collections.abc import Callable
from itertools import pairwise
from uuid import UUID

from cachetools import LRUCache
from msgspec.structs import replace

from deskbell.database.transaction import Transaction
from deskbell.flows import queries
from deskbell.flows.editor import describe_template_changes
from deskbell.flows.schemas import TemplateDraft, TemplateVersion
from deskbell.flows.tables import FlowVersion
from deskbell.flows.template import FlowTemplate, template_errors
from deskbell.flows.translation import translate_template
from deskbell.infra.codec import from_plain, to_json, to_plain
from deskbell.infra.edit_conflicts import EditConflict, compute_revision
from deskbell.infra.errors import BadInput, Conflict
from deskbell.tenants.labels import Language
from deskbell.tenants.queries import begin_settings_change
from deskbell.tenants.service import MAX_CACHED_BUSINESSES

_template_cache: LRUCache[tuple[UUID, int, Language], FlowTemplate] = LRUCache(MAX_CACHED_BUSINESSES)

MAX_LISTED_VERSIONS = 50


async def publish_template(
    tx: Transaction, template: FlowTemplate, stock: str | None, author: str | None = None
) -> int:
    """Stores a template and returns its version number, which is new only if something changed."""
    latest = await queries.get_latest_version(tx)
    plain = to_plain(template)
    plain.pop("examples", None)
    if latest and latest.stock == stock and _has_template(latest, template):
        return latest.version
    version = latest.version + 1 if latest else 1
    await tx.save(
        FlowVersion(tenant_id=tx.tenant_id, version=version, stock=stock, template=plain, author=author)
    )
    return version


def _has_template(version: FlowVersion, template: FlowTemplate) -> bool:
    stored = from_plain(version.template, FlowTemplate)
    return bool(to_plain(stored) == to_plain(replace(template, examples=())))


async def publish_from_file(
    tx: Transaction, template: FlowTemplate, stock: str | None, *, overwrite_edits: bool
) -> int:
    """Publishes a business file's template, unless that would undo what a person has published."""
    latest = await queries.get_latest_version(tx)
    if overwrite_edits or not latest or not latest.author:
        return await publish_template(tx, template, stock)
    filed = await queries.get_latest_file_version(tx)
    file_is_unchanged = filed and (filed.stock == stock if stock else _has_template(filed, template))
    if file_is_unchanged or _has_template(latest, template):
        return latest.version
    raise Conflict(
        f"The file's template has changed, but so has the one in use: {latest.author} published version "
        f"{latest.version}. Nothing was saved. Start from `tenant export`, or add --replace."
    )


async def load_template(tx: Transaction, version: int, language: Language = "en") -> FlowTemplate:
    key = tx.tenant_id, version, language
    if not (template := _template_cache.get(key)):
        stored = await queries.get_template_version(tx, version)
        template = _template_cache[key] = translate_template(stored, language)
    return template


def editable_fields(template: FlowTemplate) -> dict[str, object]:
    return {name: value for name, value in json.loads(to_json(template)).items() if name != "starter"}


async def _load_published(tx: Transaction) -> tuple[int, FlowTemplate]:
    latest = await queries.get_latest_version(tx)
    assert latest
    return latest.version, from_plain(latest.template, FlowTemplate)


async def load_draft(tx: Transaction) -> TemplateDraft:
    number, live = await _load_published(tx)
    template = await queries.find_draft(tx) or live
    return TemplateDraft(
        template=template,
        revision=compute_revision(template),
        published_version=number,
        changes=describe_template_changes(live, template),
    )


async def _lock_draft(tx: Transaction, revision: str | None) -> TemplateDraft:
    """Locks and loads the draft. Raises EditConflict unless `revision` is the draft's, or None."""
    await begin_settings_change(tx)
    draft = await load_draft(tx)
    if revision not in (None, draft.revision):
        raise EditConflict
    return draft


async def update_draft(
    tx: Transaction, revision: str | None, edit: Callable[[FlowTemplate], FlowTemplate]
) -> None:
    """Edits the draft, but not its starter values. It must stay valid, so that it can always be tried."""
    old = (await _lock_draft(tx, revision)).template
    template = replace(edit(old), starter=old.starter, examples=())
    for problem, place in template_errors(template):
        raise BadInput(f"{'.'.join(map(str, place))}: {problem}")
    await queries.delete_draft(tx)
    if describe_template_changes((await _load_published(tx))[1], template):
        await queries.insert_draft(tx, template)


async def discard_draft(tx: Transaction, revision: str | None) -> None:
    await _lock_draft(tx, revision)
    await queries.delete_draft(tx)


async def publish_draft(tx: Transaction, revision: str | None, author: str) -> int:
    draft = await _lock_draft(tx, revision)
    if not draft.changes:
        raise Conflict("There are no changes to publish.")
    await queries.delete_draft(tx)
    return await _activate_template(tx, draft.template, author)


async def roll_back_template(tx: Transaction, number: int, author: str) -> int:
    """Publishes a copy of an earlier version. A draft stays as it is."""
    await begin_settings_change(tx)
    template = await queries.get_template_version(tx, number)
    if not describe_template_changes((await _load_published(tx))[1], template):
        raise Conflict("That version is the same as the one in use.")
    return await _activate_template(tx, template, author)


async def _activate_template(tx: Transaction, template: FlowTemplate, author: str) -> int:
    number = await publish_template(tx, template, None, author)
    await queries.set_active_version(tx, number)
    return number


async def list_versions(tx: Transaction, before: int | None = None) -> list[TemplateVersion]:
    """The versions, newest first, each with what it changed."""
    rows = await queries.list_version_rows(tx, before, MAX_LISTED_VERSIONS + 1)
    templates = [from_plain(row.template, FlowTemplate) for row in rows]
    changes = [describe_template_changes(old, new) for new, old in pairwise(templates)]
    return [
        TemplateVersion(number=row.version, author=row.author, created_at=row.created_at, changes=changed)
        for row, changed in zip(rows[:MAX_LISTED_VERSIONS], [*changes, []], strict=False)
    ]
