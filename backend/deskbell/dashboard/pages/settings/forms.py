"""Reads the settings forms into the business file's shape, and saves a change with a check for collisions."""

import re
from collections.abc import Awaitable, Callable

from litestar import Response

from deskbell.bookings.collisions import list_collision_keys
from deskbell.business_settings.edits import read_settings, settings_version
from deskbell.business_settings.schemas import BadSetting, SettingsDict
from deskbell.dashboard.display import SETTING_LABELS
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import BadInput
from deskbell.infra.text import pluralize
from deskbell.tenants.business import Business
from deskbell.tenants.hours import WEEKDAYS
from deskbell.tenants.queries import load_business

CAP_FIELDS = ("max_per_day", "max_per_week")
RULE_FIELDS = (
    "step_minutes",
    "notice_hours",
    "horizon_days",
    "hold_minutes",
    "cutoff_hours",
    "offer_minutes",
)
DEPOSIT_RULE_FIELDS = ("pay_minutes", "refund_hours")

_ERROR_REWORDINGS = {
    r"expected a whole number|Expected `float.*, got .+": "please fill in a number",
    r"Expected `float` > (\d+).*": r"must be more than \1",
    r"Expected `str` of length >= \d+": "is too short",
    r"Expected `str` matching regex .+": "must be a link that begins with https://",
    r"must end within the service's (.+)": r"must end within the service’s \1",
    r"this time is given twice.*": "the same day and time is there twice",
}


def _read_fields(form: FormFields, *names: str) -> SettingsDict:
    return {name: form.line(name) for name in names}


def _drop_empty(values: SettingsDict) -> SettingsDict:
    return {name: value for name, value in values.items() if value is not None}


def parse_periods(form: FormFields, name: str) -> list[str]:
    return [f"{row.parse_time('opens'):%H:%M}-{row.parse_time('closes'):%H:%M}" for row in form.rows(name)]


def parse_week(form: FormFields) -> SettingsDict:
    """Reads the fields of `editors.week`."""
    return {day: parse_periods(form, day) for day in WEEKDAYS}


def parse_details(form: FormFields) -> SettingsDict:
    reminders = list(dict.fromkeys(form.all("reminder_hours")))
    return {
        **_read_fields(form, "name", "address", "phone", "timezone", "locale", "currency"),
        "service_area": [
            place.strip() for line in form.lines("service_area") for place in line.split(",") if place.strip()
        ],
        "booking": {name: form.line(name) or "" for name in (*RULE_FIELDS, *DEPOSIT_RULE_FIELDS)}
        | _read_fields(form, *CAP_FIELDS)
        | {"reminder_hours": reminders},
        "reply_hours": {name: form.line(name) or "" for name in ("urgent", "high", "normal")},
    }


def parse_staff(form: FormFields) -> SettingsDict:
    hours = parse_week(form) if form.is_checked("own_hours") else None
    return {**_read_fields(form, "name", *CAP_FIELDS), "aliases": form.lines("aliases"), "hours": hours}


def _parse_processing(form: FormFields) -> SettingsDict | None:
    after, minutes = form.line("pause_after"), form.line("pause_minutes")
    if bool(after) != bool(minutes):
        raise BadInput("For waiting time, fill in both when it starts and how long it lasts.")
    return {"after": after, "minutes": minutes} if after else None


def _parse_timetable_row(row: FormFields) -> SettingsDict:
    if not (days := row.all("days")):
        raise BadInput("Choose at least one day for each time in the timetable.")
    return _drop_empty(
        {"when": f"{','.join(days)} {row.parse_time('time'):%H:%M}", "staff": row.line("staff")}
    )


def _parse_class(form: FormFields) -> SettingsDict:
    if not (form.line("seats") and form.rows("timetable")):
        raise BadInput("A class needs a number of seats, and at least one time in its timetable.")
    return {
        "seats": form.line("seats"),
        "timetable": [_parse_timetable_row(row) for row in form.rows("timetable")],
    }


def parse_service(form: FormFields) -> SettingsDict:
    """Reads the fields of `editors.service`. What the form hides for this kind of service is removed."""
    is_class, remote = form.is_checked("is_class"), form.is_checked("remote")
    if form.is_checked("some_staff") and not form.all("staff"):
        raise BadInput("Choose at least one person who does this service.")
    appointment = {
        **_read_fields(form, "arrival_window", *CAP_FIELDS),
        "processing": None if is_class else _parse_processing(form),
    }
    return {
        **_read_fields(form, "name", "minutes", "price", "buffer_before", "buffer_after"),
        **_read_fields(form, "travel_minutes", "recall_days", "deposit"),
        **{name: form.lines(name) for name in ("aliases", "asked_as")},
        "description": form.text("description"),
        "staff": form.all("staff") if form.is_checked("some_staff") else None,
        "needs": form.all("needs"),
        "approval": form.is_checked("approval"),
        "remote": remote,
        "meeting_url": form.line("meeting_url") if remote else None,
        "by_staff": [
            _drop_empty(
                _read_fields(row, "staff", "minutes", "price")
                | {"processing": None if is_class else _parse_processing(row)}
            )
            for row in form.rows("by_staff")
        ],
        **(
            dict.fromkeys(appointment) | _parse_class(form)
            if is_class
            else appointment | {"seats": None, "timetable": None}
        ),
    }


def format_setting_error(error: BadSetting, business: Business) -> str:
    if missing := re.fullmatch(r"`(\w+)` is missing", error.cause):
        return f"Please fill in “{SETTING_LABELS.get(missing[1], missing[1])}”."
    cause = error.cause
    for pattern, words in _ERROR_REWORDINGS.items():
        cause = found.expand(words) if (found := re.fullmatch(pattern, cause)) else cause
    for calendar in business.calendars:
        if calendar.name and cause.startswith(f"{calendar.key} is "):
            cause = calendar.name + cause.removeprefix(str(calendar.key))
    steps = ["processing"] if "processing" in error.place else reversed(error.place)
    label = next(
        (SETTING_LABELS[step] for step in steps if isinstance(step, str) and step in SETTING_LABELS), None
    )
    return f"“{label}”: {cause}." if label else f"{cause[:1].upper()}{cause[1:]}."


async def load_with_version(
    request: DashboardRequest, part: Callable[[SettingsDict], object]
) -> tuple[Business, str]:
    """The business to fill a form from, and the version of the form's part, read together."""
    async with request.transaction() as tx:
        return await load_business(tx), settings_version(part(await read_settings(tx)))


def submitted_version(form: FormFields) -> str:
    """Never None, which would skip the check."""
    return form.line("version") or ""


async def save_change(
    request: DashboardRequest, change: Callable[[Transaction], Awaitable[object]], notice: str, onward: str
) -> Response[str]:
    """Makes the change and goes `onward`, or to the bookings that no longer fit if it has added to those."""
    async with request.transaction() as tx:
        before = await list_collision_keys(tx, request.business)
    async with request.transaction() as tx:
        try:
            await change(tx)
        except BadSetting as error:
            raise BadInput(format_setting_error(error, request.business)) from None
        new = await list_collision_keys(tx, await load_business(tx)) - before
    if not new:
        return request.done(notice, onward)
    affected = f"This affects {pluralize(len(new), 'booking')}. Nothing has been cancelled."
    return request.done(f"{notice} {affected}", request.link("bookings", "clashes"))
