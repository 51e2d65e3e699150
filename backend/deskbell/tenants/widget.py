"""The chat widget's appearance: its settings, the uploaded logo, and signed preview links."""

import base64
import hashlib
from collections.abc import AsyncIterable, Iterable, Mapping
from datetime import timedelta

from msgspec import Struct
from msgspec.structs import replace

from deskbell.database.transaction import Transaction
from deskbell.images import read_image
from deskbell.infra import clock
from deskbell.infra.codec import from_json, to_json, to_plain
from deskbell.infra.crypto import create_signature, is_valid_signature
from deskbell.infra.edit_conflicts import check_revision, compute_revision
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate
from deskbell.infra.validation import parse_fields
from deskbell.tenants import queries
from deskbell.tenants.business import Business
from deskbell.tenants.schemas import WidgetSettings
from deskbell.tenants.tables import Logo

MAX_LOGO_PIXELS = 160
"""Four times the size at which it is shown."""

PREVIEW_LIFETIME = timedelta(hours=12)
MAX_PREVIEW_GREETING_LENGTH = 600
"""The preview token, which holds the greeting, must fit in a URL."""


def apply_widget_changes(widget: WidgetSettings, changes: Mapping[str, object]) -> WidgetSettings:
    """Returns the changed settings, validated. None resets a setting to its default."""
    values = to_plain(widget) | dict(changes)
    return parse_fields({name: value for name, value in values.items() if value is not None}, WidgetSettings)


def widget_revision(widget: WidgetSettings, names: Iterable[str]) -> str:
    """Hashes only the settings that one form shows, so that a change in another form is no conflict."""
    return compute_revision({name: getattr(widget, name) for name in names})


async def update_widget(
    tx: Transaction, changes: Mapping[str, object], revision: str | None = None
) -> WidgetSettings:
    await queries.begin_settings_change(tx)
    profile = (await queries.load_business(tx)).profile
    widget = apply_widget_changes(profile.widget, changes)
    check_revision(revision, widget_revision(profile.widget, changes))
    await queries.update_profile_row(tx, profile=replace(profile, widget=widget))
    return widget


async def read_logo(chunks: AsyncIterable[bytes]) -> bytes:
    return await read_image(chunks, MAX_LOGO_PIXELS)


async def replace_logo(tx: Transaction, jpeg: bytes | None) -> None:
    """Replaces the logo, or removes it if `jpeg` is None."""
    await update_widget(tx, {"logo": None})
    await queries.delete_logo(tx)
    if jpeg:
        await tx.save(Logo(tenant_id=tx.tenant_id, digest=hashlib.sha256(jpeg).hexdigest()[:20], jpeg=jpeg))


async def get_logo_url(tx: Transaction, settings: Settings, business: Business) -> str | None:
    """Returns the logo's URL. One set in the widget's settings wins over an uploaded logo."""
    if link := business.profile.widget.logo:
        return link
    digest = await queries.find_logo_digest(tx)
    return f"{settings.public_url}/logos/{business.slug}/{digest}" if digest else None


async def get_logo(tx: Transaction, digest: str) -> bytes:
    logo = await queries.find_logo(tx)
    if not logo or logo.digest != digest:
        raise NotFound("There is no such logo.")
    return logo.jpeg


class _PreviewToken(Struct, array_like=True):
    expires: int
    unsaved: WidgetSettings | None


def create_preview_url(settings: Settings, business: Business, unsaved: WidgetSettings | None = None) -> str:
    """Returns a signed, relative URL. `unsaved` is an appearance to show in place of the saved one."""
    if unsaved:
        greeting = truncate(unsaved.greeting or "", MAX_PREVIEW_GREETING_LENGTH) or None
        unsaved = replace(unsaved, greeting=greeting, sites=())
    token = _PreviewToken(int((clock.now() + PREVIEW_LIFETIME).timestamp()), unsaved)
    body = base64.urlsafe_b64encode(to_json(token).encode()).decode()
    signature = create_signature(settings, f"preview {business.id}", body)
    return f"/chat/{business.slug}/preview?pass={body}.{signature}"


def apply_preview_token(settings: Settings, business: Business, token: str) -> Business:
    """Verifies a preview token, and returns the business with the appearance that it holds."""
    body, _, signature = token.partition(".")
    if body.isascii() and is_valid_signature(settings, f"preview {business.id}", body, signature):
        preview = from_json(base64.urlsafe_b64decode(body), _PreviewToken)
        if preview.expires > clock.now().timestamp():
            widget = preview.unsaved or business.profile.widget
            return replace(business, profile=replace(business.profile, widget=widget))
    raise NotFound("This preview has ended. Reload the page to start another.")
