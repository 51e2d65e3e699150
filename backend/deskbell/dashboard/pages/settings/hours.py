"""Weekly hours, special dates, public holidays and time off."""

from datetime import datetime, time, timedelta

from litestar import Response, Router, get, post
from litestar.params import FromQuery

from deskbell.availability.spans import each_day
from deskbell.business_settings import edits
from deskbell.business_settings.edits import pick_settings, update_settings
from deskbell.dashboard.forms import FormFields
from deskbell.dashboard.pages.settings import details
from deskbell.dashboard.pages.settings.forms import (
    load_with_version,
    parse_periods,
    parse_week,
    save_change,
    submitted_version,
)
from deskbell.dashboard.request import DashboardRequest
from deskbell.infra.errors import BadInput
from deskbell.tenants.hours import TimeOff

EVERYONE = "*"


@get("/")
async def weekly_page(request: DashboardRequest) -> Response[str]:
    business, version = await load_with_version(request, lambda settings: pick_settings(settings, ["hours"]))
    return await request.render("settings/hours.html", week=business.hours, version=version)


@post("/", summary="Change the weekly hours")
async def save_weekly(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    changes, version = {"hours": parse_week(form)}, submitted_version(form)
    return await save_change(
        request, lambda tx: update_settings(tx, changes, version), "Hours saved.", request.link("hours")
    )


@get("/dates")
async def dates_page(request: DashboardRequest, country: FromQuery[str | None] = None) -> Response[str]:
    """`country` is sent when one is chosen, to list its regions."""
    business, version = await load_with_version(
        request, lambda settings: pick_settings(settings, ["holidays"])
    )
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
async def add_date(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    day, periods = form.parse_date("date"), parse_periods(form, "hours") if form.is_checked("open") else []
    if day < request.today:
        raise BadInput("That date has passed.")
    if form.is_checked("open") and not periods:
        raise BadInput("Add the hours when you’re open that day.")
    onward = request.link("hours", "dates")
    return await save_change(
        request, lambda tx: edits.set_special_date(tx, day, periods), "Date saved.", onward
    )


@post("/dates/remove", summary="Remove a special date")
async def remove_date(request: DashboardRequest) -> Response[str]:
    day, onward = (await FormFields.from_request(request)).parse_date("date"), request.link("hours", "dates")
    notice = "That day has its usual hours again."
    return await save_change(request, lambda tx: edits.set_special_date(tx, day, None), notice, onward)


@post("/holidays", summary="Choose public holidays")
async def save_holidays(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    country, region = form.line("country"), form.line("region")
    changes = {"holidays": region if country and region and region.startswith(f"{country}-") else country}
    version, onward = submitted_version(form), request.link("hours", "dates")
    return await save_change(
        request, lambda tx: update_settings(tx, changes, version), "Holidays saved.", onward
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
async def add_time_off(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    first = form.parse_date("first")
    last = form.parse_date("last", first)
    start, end = datetime.combine(first, time()), datetime.combine(last + timedelta(days=1), time())
    if form.is_checked("part"):
        start, end = (
            datetime.combine(first, form.parse_time("from")),
            datetime.combine(last, form.parse_time("until")),
        )
    if end <= start:
        raise BadInput("The end must come after the start.")
    if last < request.today:
        raise BadInput("That date has passed.")
    when, who = TimeOff(start, end).serialize(), form.line("staff")
    if not who and any(each.person for each in request.business.calendars):
        raise BadInput("Choose who is off.")
    staff = None if who == EVERYONE else who
    onward = (
        request.link("calendar", date=first)
        if form.is_checked("from_calendar")
        else request.link("hours", "time-off")
    )
    return await save_change(
        request, lambda tx: edits.add_time_off(tx, when, staff), "Time off added.", onward
    )


@post("/time-off/remove", summary="Remove time off")
async def remove_time_off(request: DashboardRequest) -> Response[str]:
    form = await FormFields.from_request(request)
    when, staff, onward = form.line("when") or "", form.line("staff"), request.link("hours", "time-off")
    return await save_change(
        request, lambda tx: edits.remove_time_off(tx, when, staff), "Time off removed.", onward
    )


router = Router(
    "/hours",
    route_handlers=[
        *(weekly_page, save_weekly, dates_page, add_date, remove_date, save_holidays),
        *(time_off_page, add_time_off, remove_time_off),
    ],
)
