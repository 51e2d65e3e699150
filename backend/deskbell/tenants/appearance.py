"""Changing how the widget looks, and where it may be used."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace
from sqlmodel import update

from deskbell.infra.codec import to_plain
from deskbell.infra.database import Transaction
from deskbell.infra.forms import check_revision, read_fields, revision_of
from deskbell.tenants.business import begin_settings_change, load_business
from deskbell.tenants.profile import WidgetSettings
from deskbell.tenants.tables import ProfileRow


def with_changes(widget: WidgetSettings, changes: Mapping[str, object]) -> WidgetSettings:
    """None puts a setting back to its default."""
    values = to_plain(widget) | dict(changes)
    return read_fields({name: value for name, value in values.items() if value is not None}, WidgetSettings)


def widget_revision(widget: WidgetSettings, names: Iterable[str]) -> str:
    """Of the settings that one form shows, so that a change in another form does not spoil it."""
    return revision_of({name: getattr(widget, name) for name in names})


async def change_widget(
    tx: Transaction, changes: Mapping[str, object], revision: str | None = None
) -> WidgetSettings:
    await begin_settings_change(tx)
    profile = (await load_business(tx)).profile
    widget = with_changes(profile.widget, changes)
    check_revision(revision, widget_revision(profile.widget, changes))
    await tx.execute(update(ProfileRow).values(profile=replace(profile, widget=widget)))
    return widget
