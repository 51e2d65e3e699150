"""Imports upcoming bookings. As when an owner books, only an overlap or a full class rejects one."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta, tzinfo
from decimal import Decimal
from functools import partial
from uuid import NAMESPACE_OID, UUID, uuid5

from msgspec import Struct
from msgspec.structs import replace

from deskbell.availability.visits import Visit, VisitPart, VisitPlan
from deskbell.availability.working_hours import staff_hours
from deskbell.bookings.bulk_import import BookingImporter
from deskbell.bookings.queries.bookings import list_active_bookings_at
from deskbell.bookings.schemas import BookingRequest, Customer, OverlapError, TimeNotFree
from deskbell.bookings.signals import enqueue_calendar_sync
from deskbell.database.transaction import Transaction
from deskbell.imports import queries
from deskbell.imports.contact_import import parse_contact_details
from deskbell.imports.jobs import IMPORT_EMAIL_JOBS
from deskbell.imports.queries import ImportedContact
from deskbell.imports.schemas import DateOrder, ImportOptions, ImportRecord, ImportReport
from deskbell.imports.values import (
    NameResolver,
    check_currency,
    date_part,
    detect_date_order,
    has_date,
    may_be_afternoon,
    normalize_name,
    parse_datetime,
    parse_minutes,
    parse_price,
    parse_timezone,
    quote_cell,
    split_time_range,
)
from deskbell.infra import clock
from deskbell.infra.crypto import create_signature
from deskbell.infra.errors import BadInput, Conflict, TooLarge
from deskbell.infra.settings import Settings
from deskbell.infra.text import join_words
from deskbell.spreadsheets.reader import normalize_header
from deskbell.tenants.business import Business
from deskbell.tenants.hours import MINUTES_PER_DAY
from deskbell.tenants.services_and_staff import MAX_VISIT_MINUTES

MAX_TIME_AHEAD = timedelta(days=1000)

_CANCELLED_PREFIXES = (
    "cancel", "declin", "reject", "no_show", "noshow", "delet", "storn", "abgesagt", "annul",
)  # fmt: skip
_ACTIVE_STATUS_WORDS = {
    "", "new", "booked", "confirmed", "unconfirmed", "accepted", "active", "scheduled", "upcoming", "pending",
    "approved", "paid", "unpaid", "awaiting_approval", "awaiting_payment", "bestätigt", "confirmada",
    "confirmé",
}  # fmt: skip
_NO_WORDS = {"no", "n", "false", "0", "nein", "non", "falsch"}

MAX_IMPORTED_BOOKINGS = 2000
"""They are saved under the business's lock, for which its visitors wait."""


class SkippedRow(Struct, frozen=True):
    """A valid row that is not an upcoming booking."""

    reason: str


def _is_cancelled(values: Mapping[str, str]) -> bool:
    flagged = normalize_header(values.get("cancelled", "no")) not in _NO_WORDS
    return flagged or normalize_header(values.get("status", "")).startswith(_CANCELLED_PREFIXES)


def _minutes_from_working_hours(business: Business, moment: datetime) -> int:
    """Returns how far the time of day is from anyone's working hours, on that date or any usual day."""
    local = moment.astimezone(business.zone)
    weeks = {staff_hours(each) or business.hours for each in business.calendars}
    periods = {period for week in weeks for day in week.days for period in day}
    periods.update(business.hours_on(local.date()))
    periods.update((each.when.minutes,) * 2 for one in business.services.values() for each in one.timetable)
    minute = local.hour * 60 + local.minute
    times = minute - MINUTES_PER_DAY, minute, minute + MINUTES_PER_DAY
    return min((max(opens - at, at - closes, 0) for opens, closes in periods for at in times), default=0)


def _check_am_pm(text: str, moment: datetime, zone: tzinfo, business: Business, now: datetime) -> None:
    """Asks about a "1:30" where half past one in the afternoon is nearer to working hours."""
    morning = moment.astimezone(zone)
    afternoon = morning + timedelta(hours=12)
    if (
        may_be_afternoon(text)
        and afternoon > now
        and _minutes_from_working_hours(business, afternoon) < _minutes_from_working_hours(business, morning)
    ):
        clock = f"{morning.hour}:{morning:%M}"
        raise BadInput(
            f"{clock} is outside your hours. Write {afternoon:%H:%M}, or {clock}am if you mean that."
        )


def _parse_start_and_duration(
    values: Mapping[str, str], business: Business, order: DateOrder, now: datetime
) -> tuple[datetime, int | None]:
    """Returns the booking's start, and its length in minutes if the row gives one."""
    zone = parse_timezone(values["zone"]) if "zone" in values else business.zone
    day = values.get("date", "")
    start, until = split_time_range(values.get("start", ""))
    if not day and not start:
        raise BadInput("It has no date.")
    written = start if has_date(start) else f"{date_part(day)} {start}".strip() if start else day
    begins = parse_datetime(written, order, zone)
    _check_am_pm(written, begins, zone, business, now)
    if begins.second:
        raise BadInput(f"{quote_cell(written)} does not start on a whole minute.")
    if not (end := values.get("end", until)):
        return begins, parse_minutes(values["minutes"]) if "minutes" in values else None
    same_day = begins.astimezone(zone).date()
    ends = parse_datetime(end if has_date(end) else f"{same_day} {end}", order, zone)
    _check_am_pm(end, ends, zone, business, now)
    if ends <= begins and not has_date(end) and ends.astimezone(zone).hour < 6:
        ends = parse_datetime(f"{same_day + timedelta(days=1)} {end}", order, zone)
    if not 0 < (minutes := (ends - begins) // timedelta(minutes=1)) <= MAX_VISIT_MINUTES:
        raise BadInput(f"The end, {quote_cell(end)}, must come after the start and within a day of it.")
    return begins, minutes


def _parse_visit_parts(values: Mapping[str, str], business: Business, names: NameResolver) -> list[VisitPart]:
    if not (keys := names.service_keys(values.get("service", ""))):
        raise BadInput("It names no service.")
    staff = names.staff_keys(values.get("staff"))
    if len(staff) not in (0, 1, len(keys)):
        raise BadInput(
            f"Name one member of staff, or one for each service, not {quote_cell(values['staff'])}."
        )
    parts = []
    for index, service in enumerate(map(business.service, keys)):
        able = business.calendars_for(service)
        wanted = staff[index % len(staff)] if staff else None
        if wanted and wanted not in [each.key for each in able]:
            raise BadInput(
                f"Only {join_words([str(each.name) for each in able[:8]], 'or')} can do {service.name}."
            )
        # A window would let it start later than the customer was told.
        terms = replace(service.for_staff(wanted) if wanted else service, arrival_window=None)
        parts.append(VisitPart(terms, business.calendars_for(service, wanted)))
    return parts


def _apply_duration_and_price(
    parts: list[VisitPart], minutes: int | None, price: Decimal | None
) -> list[VisitPart]:
    """Applies the agreed length and price. The last service takes up any difference."""
    *before, last = parts
    service = last.service
    if minutes and (left := minutes - sum(each.service.minutes for each in before)) != service.minutes:
        if left < 1:
            raise BadInput(f"{minutes} minutes is too short for these services.")
        service = replace(service, minutes=left, processing=None, by_staff=())
    if price is not None:
        if (rest := price - sum(each.service.price or 0 for each in before)) < 0:
            before = [VisitPart(replace(each.service, price=Decimal()), each.calendars) for each in before]
            rest = price
        by_staff = tuple(replace(each, price=None) for each in service.by_staff)
        service = replace(service, price=rest, by_staff=by_staff)
    return [*before, VisitPart(service, last.calendars)]


def _parse_booking_row(
    record: ImportRecord, business: Business, names: NameResolver, order: DateOrder, now: datetime
) -> BookingRequest | SkippedRow:
    values = record.values
    if _is_cancelled(values):
        return SkippedRow("It was cancelled.")
    start, minutes = _parse_start_and_duration(values, business, order, now)
    if start <= now:
        return SkippedRow(f"{business.labels.full_date(business.today(start))} is in the past.")
    if start > now + MAX_TIME_AHEAD:
        raise BadInput(f"It is in {start.year}, more than {MAX_TIME_AHEAD.days:,} days ahead.")
    if normalize_header(values.get("status", "")) not in _ACTIVE_STATUS_WORDS:
        raise BadInput(
            f"Does the status {quote_cell(values['status'])} mean confirmed or cancelled? Write which."
        )
    if not (person := parse_contact_details(values)).name:
        raise BadInput("It has no customer’s name.")
    if not (seats := values.get("seats", "1")).isdecimal() or not 0 < int(seats[:5]) <= 1000:
        raise BadInput(f"{quote_cell(seats)} is not a number of seats.")
    money = business.profile.currency, business.profile.locale
    check_currency(values.get("currency", ""), *money)
    price = parse_price(values["price"], *money) if "price" in values and int(seats) == 1 else None
    parts = _apply_duration_and_price(_parse_visit_parts(values, business, names), minutes, price)
    visit = Visit(parts, int(seats))
    return BookingRequest(visit=visit, start=start, customer=Customer(attendee=person), rules="overlap_only")


def _requested_calendar_id(request: BookingRequest) -> UUID | None:
    calendars = request.visit.parts[0].calendars
    return calendars[0].id if len(calendars) == 1 else None


def _duplicate_key(start: datetime, name: str | None, service: str) -> str:
    return f"{start.timestamp():.0f} {service} {normalize_name(name or '')}"


def _request_duplicate_key(request: BookingRequest) -> str:
    return _duplicate_key(request.start, request.customer.attendee.name, request.visit.first.key)


def _stable_booking_id(settings: Settings, business: Business, request: BookingRequest) -> UUID:
    """Derives the same id on every import, so that a moved or cancelled booking does not come back."""
    text = f"{business.id} {_request_duplicate_key(request)} {_requested_calendar_id(request)}"
    return uuid5(NAMESPACE_OID, create_signature(settings, "imported booking", text))


def _describe_booking(business: Business, request: BookingRequest, plan: VisitPlan | None = None) -> str:
    labels = business.labels
    person = request.customer.attendee
    start = request.start.astimezone(business.zone)
    what = " + ".join(part.service.name for part in request.visit.parts)
    text = f"{person.name}, {what}, {labels.full_date(start.date())} at {labels.time(start)}"
    if not plan:
        return text
    staff = dict.fromkeys(f"with {line.calendar.name}" for line in plan.lines if line.calendar.name)
    terms = labels.duration(plan.end - plan.start), labels.price(plan.price, business.profile.currency)
    return ", ".join(filter(None, (text, *terms, *staff, person.email, person.phone)))


async def _find_existing(
    tx: Transaction, business: Business, wanted: Mapping[UUID, BookingRequest]
) -> set[UUID]:
    """Returns the ids of those that were imported before, or entered by hand."""
    existing = await queries.find_booking_ids(tx, list(wanted))
    unmatched = Counter(
        _duplicate_key(booking.start, booking.name, booking.service)
        for booking in await list_active_bookings_at(tx, business, [each.start for each in wanted.values()])
        if booking.id not in existing
    )
    for id_, request in wanted.items():
        if id_ not in existing and unmatched[key := _request_duplicate_key(request)]:
            unmatched[key] -= 1
            existing.add(id_)
    return existing


async def _place_booking(
    importer: BookingImporter, business: Business, request: BookingRequest, booking_id: UUID
) -> VisitPlan:
    try:
        return await importer.add(booking_id, request)
    except TimeNotFree:
        full = "there is no such class then, or it is full"
        cause = full if request.visit.first.seats else "it overlaps another booking"
        raise Conflict(f"{_describe_booking(business, request)}: {cause}.") from None


async def import_bookings(
    tx: Transaction,
    business: Business,
    settings: Settings,
    records: list[ImportRecord],
    options: ImportOptions,
    report: ImportReport,
) -> list[UUID]:
    order = detect_date_order(records, ["date", "start", "end"], options.dates)
    now = clock.now()
    parse = partial(_parse_booking_row, business=business, names=NameResolver(business), order=order, now=now)
    wanted: dict[UUID, BookingRequest] = {}
    rows: dict[UUID, int] = {}
    for row, request in await asyncio.to_thread(report.parse_records, records, parse):
        if isinstance(request, SkippedRow):
            report.add_row("skipped", row, request.reason)
        elif (id_ := _stable_booking_id(settings, business, request)) in wanted:
            report.add_row("skipped", row, f"It is the same booking as row {rows[id_]}.")
        else:
            wanted[id_] = request
            rows[id_] = row
    if len(wanted) > MAX_IMPORTED_BOOKINGS:
        raise TooLarge(f"The file has more than {MAX_IMPORTED_BOOKINGS:,} bookings to come. Split it.")

    if report.applied:  # One at a time, so that a file sent twice is found to be here already.
        await queries.lock_booking_imports(tx)
    importer = BookingImporter(tx, business, now)
    existing = await _find_existing(tx, business, wanted)
    added: dict[UUID, ImportedContact] = {}
    # Those for anyone go last, so that they do not take the person whom a later row names.
    for id_, request in sorted(wanted.items(), key=lambda item: _requested_calendar_id(item[1]) is None):
        with report.catch_row_error(rows[id_]):
            if id_ in existing:
                report.add_row("unchanged", rows[id_], _describe_booking(business, request))
            else:
                plan = await _place_booking(importer, business, request, id_)
                report.add_row("added", rows[id_], _describe_booking(business, request, plan))
                added[id_] = ImportedContact(request.customer.attendee)
    if not report.applied or not added:
        return []
    if job := IMPORT_EMAIL_JOBS.get(options.email):
        for id_ in (id_ for id_, contact in added.items() if contact.key):
            await job.enqueue(tx, id_)
    try:
        await importer.save()
    except (TimeNotFree, OverlapError):
        raise Conflict(
            "One of these times has just been taken. Nothing was imported: check it again."
        ) from None
    contacts = {each.key: each for each in reversed(added.values()) if each.key}
    contact_ids = await queries.upsert_contacts(tx, contacts.values(), have_booked=True)
    await queries.link_contacts(tx, {id_: contact_ids.get(contact.key) for id_, contact in added.items()})
    await enqueue_calendar_sync(tx, next(iter(added)))  # One is enough: it compares every calendar.
    return list(added)
