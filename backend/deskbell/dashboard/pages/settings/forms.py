"""What the settings pages share: opening hours, versions, and saving with a check for collisions."""

import re
from collections.abc import Awaitable, Callable, Iterable
from datetime import time

from litestar import Response
from msgspec import Struct

from deskbell.bookings.collisions import list_collision_keys
from deskbell.business_settings.edits import pick_settings, read_settings, settings_version
from deskbell.business_settings.items import archive_item, restore_item
from deskbell.business_settings.schemas import BadSetting, ItemKind, SettingsDict
from deskbell.dashboard.display import SETTING_LABELS
from deskbell.dashboard.forms import MISSING_MESSAGES, ClockTime, Line, Row, describe_field_error, find_field
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.infra.codec import to_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.text import pluralize
from deskbell.tenants.business import Business
from deskbell.tenants.hours import WEEKDAYS
from deskbell.tenants.queries import load_business

_REWORDINGS = {
    r"Expected `str` matching regex .+": "must be a link that begins with https://",
    r"must end within the service's (.+)": r"must end within the service’s \1",
    r"this time is given twice.*": "the same day and time is there twice",
}


class SettingsForm(Struct, kw_only=True):
    field_labels = SETTING_LABELS

    version: Line = ""
    """Of the settings as the page showed them. Never None, which would skip the check."""


class ItemKeyForm(Struct):
    key: Line = ""


class PeriodRow(Row):
    opens: ClockTime | None = None
    closes: ClockTime | None = None


class WeekForm(SettingsForm, kw_only=True):
    """The fields of `editors.week`."""

    monday: tuple[PeriodRow, ...] = ()
    tuesday: tuple[PeriodRow, ...] = ()
    wednesday: tuple[PeriodRow, ...] = ()
    thursday: tuple[PeriodRow, ...] = ()
    friday: tuple[PeriodRow, ...] = ()
    saturday: tuple[PeriodRow, ...] = ()
    sunday: tuple[PeriodRow, ...] = ()

    def week(self) -> SettingsDict:
        return {day: format_periods(getattr(self, day)) for day in WEEKDAYS}


def require_time(value: time | None, field: str) -> time:
    """For a time that a tick box can hide, and that is needed only while it shows."""
    if value is None:
        raise BadInput(MISSING_MESSAGES[time], field=field)
    return value


def format_periods(rows: Iterable[PeriodRow]) -> list[str]:
    periods = []
    for row in rows:
        opens = require_time(row.opens, f"{row.prefix}opens")
        closes = require_time(row.closes, f"{row.prefix}closes")
        periods.append(f"{opens:%H:%M}-{closes:%H:%M}")
    return periods


def pick_fields(form: Struct, *names: str) -> SettingsDict:
    """These fields, as plain values for the business file."""
    return {name: to_plain(getattr(form, name)) for name in names}


def _describe_setting_error(error: BadSetting, business: Business) -> str:
    cause = error.cause
    for pattern, words in _REWORDINGS.items():
        cause = found.expand(words) if (found := re.fullmatch(pattern, cause)) else cause
    for calendar in business.calendars:
        if calendar.name and cause.startswith(f"{calendar.key} is "):
            cause = calendar.name + cause.removeprefix(str(calendar.key))
    steps = ["processing"] if "processing" in error.place else map(str, reversed(error.place))
    return describe_field_error(next(filter(None, map(SETTING_LABELS.get, steps)), None), cause)


def _to_form_error(error: BadSetting, business: Business, form: Struct | None) -> BadInput:
    """Puts the form's label and field in place of the path in the business file."""
    place = error.place
    if missing := re.fullmatch(r"`(\w+)` is missing", error.cause):
        message = f"Please fill in “{SETTING_LABELS.get(missing[1], missing[1])}”."
        place = (*place, missing[1])
    else:
        message = _describe_setting_error(error, business)
    if "processing" in place:
        place = (*place[: place.index("processing")], "pause_after")
    return BadInput(message, field=find_field(form, place) if form else None)


async def load_with_version(
    request: DashboardRequest, part: Callable[[SettingsDict], object]
) -> tuple[Business, str]:
    """The business to fill a form from, and the version of the form's part, read together."""
    async with request.transaction() as tx:
        return await load_business(tx), settings_version(part(await read_settings(tx)))


async def load_settings(request: DashboardRequest, *names: str) -> tuple[Business, str]:
    """For a form that edits these settings."""
    return await load_with_version(request, lambda settings: pick_settings(settings, names))


async def save_change(
    request: DashboardRequest,
    change: Callable[[Transaction], Awaitable[object]],
    notice: str,
    onward: str,
    form: Struct | None = None,
) -> Response[str]:
    """Makes the change and goes `onward`, or to the bookings that no longer fit if it has added to those.

    With `form`, an error in a setting names that form's field for it.
    """
    async with request.transaction() as tx:
        before = await list_collision_keys(tx, request.business)
    async with request.transaction() as tx:
        try:
            await change(tx)
        except BadSetting as error:
            raise _to_form_error(error, request.business, form) from None
        new = await list_collision_keys(tx, await load_business(tx)) - before
    if not new:
        return request.done(notice, onward)
    affected = f"This affects {pluralize(len(new), 'booking')}. Nothing has been cancelled."
    return request.done(f"{notice} {affected}", request.link("bookings", "clashes"))


async def archive_and_list(request: DashboardRequest, kind: ItemKind, key: str, notice: str) -> Response[str]:
    return await save_change(request, lambda tx: archive_item(tx, kind, key), notice, request.link(kind))


async def restore_and_list(request: DashboardRequest, kind: ItemKind, key: str, notice: str) -> Response[str]:
    server = request.runtime.settings
    return await save_change(
        request, lambda tx: restore_item(tx, server, kind, key), notice, request.link(kind)
    )
