"""Reading one row as a booking."""

from collections.abc import Mapping
from datetime import datetime, timedelta, tzinfo
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from deskbell.infra.errors import BadInput
from deskbell.infra.sheets.rows import keyword
from deskbell.infra.text import listed
from deskbell.scheduling.needs import Part, Visit
from deskbell.scheduling.reserving import Request
from deskbell.scheduling.tables import Customer
from deskbell.scheduling.working import own_hours
from deskbell.setup.imports.amounts import check_currency, minutes_in, price_in, quoted
from deskbell.setup.imports.contacts import person_in
from deskbell.setup.imports.moments import (
    DateOrder,
    as_range,
    date_part,
    has_date,
    may_be_afternoon,
    moment_in,
    zone_named,
)
from deskbell.setup.imports.naming import Names
from deskbell.tenants.business import Business
from deskbell.tenants.hours import DAY
from deskbell.tenants.profile import LONGEST_VISIT

FURTHEST = timedelta(days=1000)

_CALLED_OFF = ("cancel", "declin", "reject", "no_show", "noshow", "delet", "storn", "abgesagt", "annul")
_STANDING = {
    *(
        "",
        "new",
        "booked",
        "confirmed",
        "unconfirmed",
        "accepted",
        "active",
        "scheduled",
        "upcoming",
        "pending",
    ),
    *(
        "approved",
        "paid",
        "unpaid",
        "awaiting_approval",
        "awaiting_payment",
        "bestätigt",
        "confirmada",
        "confirmé",
    ),
}


class Passed(Struct, frozen=True):
    """A row that is sound, but no booking to come."""

    why: str


def _is_called_off(values: Mapping[str, str]) -> bool:
    flagged = keyword(values.get("cancelled", "no")) not in ("no", "n", "false", "0", "nein", "non", "falsch")
    return flagged or keyword(values.get("status", "")).startswith(_CALLED_OFF)


def _minutes_from_work(business: Business, moment: datetime) -> int:
    """From its time of day to the nearest at which anyone works, on that date or on any usual day."""
    local = moment.astimezone(business.zone)
    weeks = {own_hours(each) or business.hours for each in business.calendars}
    periods = {period for week in weeks for day in week.days for period in day}
    periods.update(business.hours_on(local.date()))
    periods.update((each.when.minutes,) * 2 for one in business.services.values() for each in one.timetable)
    minute = local.hour * 60 + local.minute
    times = minute - DAY, minute, minute + DAY
    return min((max(opens - at, at - closes, 0) for opens, closes in periods for at in times), default=0)


def _refuse_if_afternoon(
    text: str, moment: datetime, zone: tzinfo, business: Business, now: datetime
) -> None:
    """Asks about a "1:30" where half past one in the afternoon is nearer to working hours."""
    morning = moment.astimezone(zone)
    afternoon = morning + timedelta(hours=12)
    if (
        may_be_afternoon(text)
        and afternoon > now
        and _minutes_from_work(business, afternoon) < _minutes_from_work(business, morning)
    ):
        clock = f"{morning.hour}:{morning:%M}"
        raise BadInput(
            f"{clock} is outside your hours. Write {afternoon:%H:%M}, or {clock}am if you mean that."
        )


def _times(
    values: Mapping[str, str], business: Business, order: DateOrder, now: datetime
) -> tuple[datetime, int | None]:
    """Its start, and its length if the row gives one."""
    zone = zone_named(values["zone"]) if "zone" in values else business.zone
    day, (start, until) = values.get("date", ""), as_range(values.get("start", ""))
    if not day and not start:
        raise BadInput("It has no date.")
    written = start if has_date(start) else f"{date_part(day)} {start}".strip() if start else day
    begins = moment_in(written, order, zone)
    _refuse_if_afternoon(written, begins, zone, business, now)
    if begins.second:
        raise BadInput(f"{quoted(written)} does not start on a whole minute.")
    if not (end := values.get("end", until)):
        return begins, minutes_in(values["minutes"]) if "minutes" in values else None
    same_day = begins.astimezone(zone).date()
    ends = moment_in(end if has_date(end) else f"{same_day} {end}", order, zone)
    _refuse_if_afternoon(end, ends, zone, business, now)
    if ends <= begins and not has_date(end) and ends.astimezone(zone).hour < 6:
        ends = moment_in(f"{same_day + timedelta(days=1)} {end}", order, zone)
    if not 0 < (minutes := (ends - begins) // timedelta(minutes=1)) <= LONGEST_VISIT:
        raise BadInput(f"The end, {quoted(end)}, must come after the start and within a day of it.")
    return begins, minutes


def _parts(values: Mapping[str, str], business: Business, names: Names) -> list[Part]:
    if not (keys := names.services(values.get("service", ""))):
        raise BadInput("It names no service.")
    staff = names.staff(values.get("staff"))
    if len(staff) not in (0, 1, len(keys)):
        raise BadInput(f"Name one member of staff, or one for each service, not {quoted(values['staff'])}.")
    parts = []
    for place, service in enumerate(map(business.service, keys)):
        able, wanted = business.calendars_for(service), staff[place % len(staff)] if staff else None
        if wanted and wanted not in [each.key for each in able]:
            raise BadInput(
                f"Only {listed([str(each.name) for each in able[:8]], 'or')} can do {service.name}."
            )
        # A window would let it start later than the customer was told.
        terms = replace(service.by(wanted) if wanted else service, arrival_window=None)
        parts.append(Part(terms, business.calendars_for(service, wanted)))
    return parts


def _on_its_terms(parts: list[Part], minutes: int | None, price: Decimal | None) -> list[Part]:
    """The length and price that were agreed. The last service takes up any difference."""
    *before, last = parts
    service = last.service
    if minutes and (left := minutes - sum(each.service.minutes for each in before)) != service.minutes:
        if left < 1:
            raise BadInput(f"{minutes} minutes is too short for these services.")
        service = replace(service, minutes=left, processing=None, by_staff=())
    if price is not None:
        if (rest := price - sum(each.service.price or 0 for each in before)) < 0:
            before, rest = [Part(replace(p.service, price=Decimal()), p.calendars) for p in before], price
        service = replace(
            service, price=rest, by_staff=tuple(replace(t, price=None) for t in service.by_staff)
        )
    return [*before, Part(service, last.calendars)]


def request_in(
    values: Mapping[str, str], business: Business, names: Names, order: DateOrder, now: datetime
) -> Request | Passed:
    if _is_called_off(values):
        return Passed("It was cancelled.")
    start, minutes = _times(values, business, order, now)
    if start <= now:
        return Passed(f"{business.labels.full_date(business.today(start))} is in the past.")
    if start > now + FURTHEST:
        raise BadInput(f"It is in {start.year}, more than {FURTHEST.days:,} days ahead.")
    if keyword(values.get("status", "")) not in _STANDING:
        raise BadInput(
            f"Does the status {quoted(values['status'])} mean confirmed or cancelled? Write which."
        )
    if not (person := person_in(values)).name:
        raise BadInput("It has no customer’s name.")
    if not (seats := values.get("seats", "1")).isdecimal() or not 0 < int(seats[:5]) <= 1000:
        raise BadInput(f"{quoted(seats)} is not a number of seats.")
    money = business.profile.currency, business.profile.locale
    check_currency(values.get("currency", ""), *money)
    price = price_in(values["price"], *money) if "price" in values and int(seats) == 1 else None
    visit = Visit(_on_its_terms(_parts(values, business, names), minutes, price), int(seats))
    return Request(visit=visit, start=start, customer=Customer(attendee=person), rules="overlap")
