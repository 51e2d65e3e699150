"""Weekly hours, special dates, public holidays and time off."""

from datetime import datetime, time, timedelta

from litestar import Response, Router, get, post
from litestar.params import FromQuery

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.pages.settings import choices
from deskbell.dashboard.pages.settings.forms import periods_from, week_from
from deskbell.dashboard.pages.settings.saving import save, version_sent, version_shown
from deskbell.infra.errors import BadInput
from deskbell.scheduling.working import each_day
from deskbell.setup import schedule
from deskbell.setup.editing import change_settings, parts_of
from deskbell.tenants.days_off import TimeOff

EVERYONE = "*"


@get("/")
async def weekly(request: OfficeRequest) -> Response[str]:
    business, version = await version_shown(request, lambda settings: parts_of(settings, ["hours"]))
    return await request.page("settings/hours.html", week=business.hours, version=version)


@post("/", summary="Change the weekly hours")
async def save_weekly(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)
    changes, version = {"hours": week_from(form)}, version_sent(form)
    return await save(
        request, lambda tx: change_settings(tx, changes, version), "Hours saved.", request.link("hours")
    )


@get("/dates")
async def dates(request: OfficeRequest, country: FromQuery[str | None] = None) -> Response[str]:
    """`country` is sent when one is chosen, to list its regions."""
    business, version = await version_shown(request, lambda settings: parts_of(settings, ["holidays"]))
    profile, today = business.profile, request.today
    country = (profile.holidays or "")[:2] if country is None else country
    year = each_day((today, today + timedelta(days=365)))
    return await request.page(
        "settings/dates.html",
        dates=sorted(each for each in profile.overrides.days.items() if each[0] >= today),
        holidays=[day for day in year if profile.holidays and profile.holidays.includes(day)],
        country=country,
        countries=choices.holiday_countries(),
        regions=choices.holiday_regions(country),
        version=version,
    )


@post("/dates", summary="Set a special date")
async def add_date(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)
    day, periods = form.day("date"), periods_from(form, "hours") if form.on("open") else []
    if day < request.today:
        raise BadInput("That date has passed.")
    if form.on("open") and not periods:
        raise BadInput("Add the hours when you’re open that day.")
    onward = request.link("hours", "dates")
    return await save(request, lambda tx: schedule.set_special_date(tx, day, periods), "Date saved.", onward)


@post("/dates/remove", summary="Remove a special date")
async def remove_date(request: OfficeRequest) -> Response[str]:
    day, onward = (await Fields.of(request)).day("date"), request.link("hours", "dates")
    notice = "That day has its usual hours again."
    return await save(request, lambda tx: schedule.set_special_date(tx, day, None), notice, onward)


@post("/holidays", summary="Choose public holidays")
async def save_holidays(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)
    country, region = form.line("country"), form.line("region")
    changes = {"holidays": region if country and region and region.startswith(f"{country}-") else country}
    version, onward = version_sent(form), request.link("hours", "dates")
    return await save(request, lambda tx: change_settings(tx, changes, version), "Holidays saved.", onward)


@get("/time-off")
async def time_off(request: OfficeRequest) -> Response[str]:
    business, midnight = request.business, datetime.combine(request.today, time())
    people = [each.person for each in business.calendars if each.person]
    everyones = [(None, each) for each in business.profile.time_off]
    stretches = [*everyones, *((person, each) for person in people for each in person.time_off)]
    coming = sorted((each for each in stretches if each[1].end > midnight), key=lambda each: each[1].start)
    return await request.page("settings/time_off.html", coming=coming)


@post("/time-off", summary="Add time off")
async def add_time_off(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)
    first = form.day("first")
    last = form.day("last", first)
    start, end = datetime.combine(first, time()), datetime.combine(last + timedelta(days=1), time())
    if form.on("part"):
        start, end = datetime.combine(first, form.clock("from")), datetime.combine(last, form.clock("until"))
    if end <= start:
        raise BadInput("The end must come after the start.")
    if last < request.today:
        raise BadInput("That date has passed.")
    when, who = TimeOff(start, end).written(), form.line("staff")
    if not who and any(each.person for each in request.business.calendars):
        raise BadInput("Choose who is off.")
    staff = None if who == EVERYONE else who
    onward = (
        request.link("calendar", date=first)
        if form.on("from_calendar")
        else request.link("hours", "time-off")
    )
    return await save(request, lambda tx: schedule.add_time_off(tx, when, staff), "Time off added.", onward)


@post("/time-off/remove", summary="Remove time off")
async def remove_time_off(request: OfficeRequest) -> Response[str]:
    form = await Fields.of(request)
    when, staff, onward = form.line("when") or "", form.line("staff"), request.link("hours", "time-off")
    return await save(
        request, lambda tx: schedule.remove_time_off(tx, when, staff), "Time off removed.", onward
    )


router = Router(
    "/hours",
    route_handlers=[
        *(weekly, save_weekly, dates, add_date, remove_date, save_holidays),
        *(time_off, add_time_off, remove_time_off),
    ],
)
