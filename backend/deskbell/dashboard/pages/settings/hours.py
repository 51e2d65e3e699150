"""Weekly hours, special dates, public holidays and time off."""

from datetime import datetime, time, timedelta

from litestar import Response, Router, get, post
from litestar.params import FromQuery
from msgspec import Struct, field

from deskbell.availability.spans import each_day
from deskbell.business_settings import edits
from deskbell.business_settings.edits import build_time_off, check_not_past, update_settings
from deskbell.dashboard.forms import ClockTime, Day, Form, Line
from deskbell.dashboard.pages.settings import details
from deskbell.dashboard.pages.settings.forms import (
    PeriodRow,
    SettingsForm,
    WeekForm,
    format_periods,
    load_settings,
    require_time,
    save_change,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.errors import BadInput, attach_field

EVERYONE = "*"


class DateForm(Struct):
    date: Day


class SpecialDateForm(DateForm):
    open: bool = False
    hours: tuple[PeriodRow, ...] = ()


class HolidaysForm(SettingsForm):
    country: Line | None = None
    region: Line = ""


class TimeOffForm(Struct):
    first: Day
    last: Day | None = None
    part: bool = False
    start: ClockTime | None = field(default=None, name="from")
    until: ClockTime | None = None
    staff: Line | None = None
    from_calendar: bool = False


class RemoveTimeOffForm(Struct):
    when: Line = ""
    staff: Line | None = None


@get("/")
async def weekly_page(request: DashboardRequest) -> Response[str]:
    business, version = await load_settings(request, "hours")
    return await request.render("settings/hours.html", week=business.hours, version=version)


@post("/", summary="Change the weekly hours")
async def save_weekly(request: DashboardRequest, form: Form[WeekForm]) -> Response[str]:
    changes = {"hours": form.week()}
    return await save_change(
        request,
        lambda tx: update_settings(tx, changes, form.version),
        "Hours saved.",
        request.link("hours"),
        form,
    )


@get("/dates")
async def dates_page(request: DashboardRequest, country: FromQuery[str | None] = None) -> Response[str]:
    """`country` is sent when one is chosen, to list its regions."""
    business, version = await load_settings(request, "holidays")
    profile, today = business.profile, request.today
    country = (profile.holidays or "")[:2] if country is None else country
    year = each_day((today, today + timedelta(days=365)))
    return await request.render(
        "settings/dates.html",
        dates=sorted(each for each in profile.overrides.days.items() if each[0] >= today),
        holidays=[day for day in year if profile.holidays and profile.holidays.includes(day)],
        country=country,
        countries=details.holiday_countries(),
        regions=details.holiday_regions(country),
        version=version,
    )


@post("/dates", summary="Set a special date")
async def add_date(request: DashboardRequest, form: Form[SpecialDateForm]) -> Response[str]:
    periods = format_periods(form.hours) if form.open else []
    with attach_field("date"):
        check_not_past(form.date, request.today)
    if form.open and not periods:
        raise BadInput("Add the hours when you’re open that day.", field="open")
    onward = request.link("hours", "dates")
    return await save_change(
        request, lambda tx: edits.set_special_date(tx, form.date, periods), "Date saved.", onward
    )


@post("/dates/remove", summary="Remove a special date")
async def remove_date(request: DashboardRequest, form: Form[DateForm]) -> Response[str]:
    notice = "That day has its usual hours again."
    onward = request.link("hours", "dates")
    return await save_change(request, lambda tx: edits.set_special_date(tx, form.date, None), notice, onward)


@post("/holidays", summary="Choose public holidays")
async def save_holidays(request: DashboardRequest, form: Form[HolidaysForm]) -> Response[str]:
    has_region = form.country and form.region.startswith(f"{form.country}-")
    changes = {"holidays": form.region if has_region else form.country}
    onward = request.link("hours", "dates")
    return await save_change(
        request, lambda tx: update_settings(tx, changes, form.version), "Holidays saved.", onward
    )


@get("/time-off")
async def time_off_page(request: DashboardRequest) -> Response[str]:
    business, midnight = request.business, datetime.combine(request.today, time())
    people = [each.person for each in business.calendars if each.person]
    everyones = [(None, each) for each in business.profile.time_off]
    stretches = [*everyones, *((person, each) for person in people for each in person.time_off)]
    coming = sorted((each for each in stretches if each[1].end > midnight), key=lambda each: each[1].start)
    return await request.render("settings/time_off.html", coming=coming)


@post("/time-off", summary="Add time off")
async def add_time_off(request: DashboardRequest, form: Form[TimeOffForm]) -> Response[str]:
    last = form.last or form.first
    times = (require_time(form.start, "from"), require_time(form.until, "until")) if form.part else None
    with attach_field("last" if last < form.first else "until"):
        when = build_time_off(form.first, last, times).serialize()
    with attach_field("last" if form.last else "first"):
        check_not_past(last, request.today)
    if not form.staff and any(each.person for each in request.business.calendars):
        raise BadInput("Choose who is off.", field="staff")
    staff = None if form.staff == EVERYONE else form.staff
    onward = (
        request.link("calendar", date=form.first) if form.from_calendar else request.link("hours", "time-off")
    )
    return await save_change(
        request, lambda tx: edits.add_time_off(tx, when, staff), "Time off added.", onward
    )


@post("/time-off/remove", summary="Remove time off")
async def remove_time_off(request: DashboardRequest, form: Form[RemoveTimeOffForm]) -> Response[str]:
    onward = request.link("hours", "time-off")
    return await save_change(
        request, lambda tx: edits.remove_time_off(tx, form.when, form.staff), "Time off removed.", onward
    )


router = Router(
    "/hours",
    route_handlers=[
        weekly_page,
        save_weekly,
        dates_page,
        add_date,
        remove_date,
        save_holidays,
        time_off_page,
        add_time_off,
        remove_time_off,
    ],
)
