"""Importing bookings to come. As when an owner books, only an overlap or a full class refuses one."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from uuid import NAMESPACE_OID, UUID, uuid5

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict, TooLarge
from deskbell.infra.sealing import signature
from deskbell.infra.settings import Settings
from deskbell.scheduling.booking import STANDING, Booking, find_bookings
from deskbell.scheduling.needs import Plan
from deskbell.scheduling.newcomers import Newcomers
from deskbell.scheduling.occupying import TimeNotFree
from deskbell.scheduling.outside import signal_change
from deskbell.scheduling.storing import Overlap, Request
from deskbell.setup.imports.contacts import NewContact, save_contacts
from deskbell.setup.imports.mailing import START_MAILING
from deskbell.setup.imports.moments import order_of_dates
from deskbell.setup.imports.naming import Names, plain
from deskbell.setup.imports.reading import Record
from deskbell.setup.imports.report import Choices, ImportReport
from deskbell.setup.imports.visits import Passed, request_in
from deskbell.tenants.business import Business

MOST_BOOKINGS = 2000
"""They are saved under the business's lock, for which its visitors wait."""

_LINK_CONTACTS = """
    UPDATE bookings b SET contact_id = given.contact_id
    FROM unnest($1::uuid[], $2::uuid[]) AS given (id, contact_id) WHERE b.id = given.id
"""


def _named(request: Request) -> UUID | None:
    calendars = request.visit.parts[0].calendars
    return calendars[0].id if len(calendars) == 1 else None


def _essence(start: datetime, name: str | None, service: str) -> str:
    return f"{start.timestamp():.0f} {service} {plain(name or '')}"


def _essence_of(request: Request) -> str:
    return _essence(request.start, request.customer.attendee.name, request.visit.first.key)


def _id_for(settings: Settings, business: Business, request: Request) -> UUID:
    """The same on every import, so a booking that has since been moved or cancelled does not come back."""
    text = f"{business.id} {_essence_of(request)} {_named(request)}"
    return uuid5(NAMESPACE_OID, signature(settings, "imported booking", text))


def _in_words(business: Business, request: Request, plan: Plan | None = None) -> str:
    labels, person, start = (
        business.labels,
        request.customer.attendee,
        request.start.astimezone(business.zone),
    )
    what = " + ".join(part.service.name for part in request.visit.parts)
    text = f"{person.name}, {what}, {labels.full_date(start.date())} at {labels.time(start)}"
    if not plan:
        return text
    staff = dict.fromkeys(f"with {line.calendar.name}" for line in plan.lines if line.calendar.name)
    terms = labels.duration(plan.end - plan.start), labels.price(plan.price, business.profile.currency)
    return ", ".join(filter(None, (text, *terms, *staff, person.email, person.phone)))


async def _already_here(
    tx: Transaction, business: Business, wanted: Sequence[tuple[UUID, Request]]
) -> set[UUID]:
    """Imported before, or entered by hand."""
    ids, starts = [key for key, _ in wanted], [request.start for _, request in wanted]
    found = {key for (key,) in await tx.sql.fetch("SELECT id FROM bookings WHERE id = ANY($1)", ids)}
    others: dict[str, list[Booking]] = {}
    where = "b.status = ANY($1) AND b.starts_at = ANY($2)"
    for booking in await find_bookings(tx, business, where, STANDING, starts):
        if booking.id not in found:
            others.setdefault(_essence(booking.start, booking.name, booking.service), []).append(booking)
    for key, request in wanted:
        if key not in found and (alike := others.get(_essence_of(request))):
            alike.pop()
            found.add(key)
    return found


async def _place(newcomers: Newcomers, business: Business, request: Request, key: UUID) -> Plan:
    try:
        return await newcomers.place(key, request)
    except TimeNotFree:
        full = "there is no such class then, or it is full"
        cause = full if request.visit.first.seats else "it overlaps another booking"
        raise Conflict(f"{_in_words(business, request)}: {cause}.") from None


async def import_bookings(
    tx: Transaction,
    business: Business,
    settings: Settings,
    records: list[Record],
    choices: Choices,
    report: ImportReport,
) -> list[UUID]:
    order, names, now = (
        order_of_dates(records, ["date", "start"], choices.dates),
        Names(business),
        clock.now(),
    )
    read = await asyncio.to_thread(
        report.readable, records, lambda record: request_in(record.values, business, names, order, now)
    )
    wanted: dict[UUID, tuple[int, Request]] = {}
    for row, request in read:
        if isinstance(request, Passed):
            report.note("skipped", row, request.why)
        elif (first := wanted.setdefault(_id_for(settings, business, request), (row, request))[0]) != row:
            report.note("skipped", row, f"It is the same booking as row {first}.")
    if len(wanted) > MOST_BOOKINGS:
        raise TooLarge(f"The file has more than {MOST_BOOKINGS:,} bookings to come. Split it.")

    if report.applied:  # One at a time, so that a file sent twice is found to be here already.
        await tx.sql.execute("SELECT pg_advisory_xact_lock(12, hashtext($1))", tx.tenant_id.hex)
    newcomers = Newcomers(tx, business, now)
    here = await _already_here(tx, business, [(key, request) for key, (_, request) in wanted.items()])
    added: dict[UUID, NewContact] = {}
    # Those for anyone go last, so that they do not take the person whom a later row names.
    for key, (row, request) in sorted(wanted.items(), key=lambda each: _named(each[1][1]) is None):
        with report.trying(row):
            if key in here:
                report.note("unchanged", row, _in_words(business, request))
            else:
                plan = await _place(newcomers, business, request, key)
                report.note("added", row, _in_words(business, request, plan))
                added[key] = NewContact(request.customer.attendee)
    if not report.applied or not added:
        return []
    if job := START_MAILING.get(choices.email):
        for key in (key for key, contact in added.items() if contact.key):
            await job.enqueue(tx, key)
    try:
        await newcomers.save()
    except (TimeNotFree, Overlap):
        raise Conflict(
            "One of these times has just been taken. Nothing was imported: check it again."
        ) from None
    contacts = {each.key: each for each in reversed(added.values()) if each.key}
    ids = await save_contacts(tx, contacts.values(), have_booked=True)
    await tx.sql.execute(_LINK_CONTACTS, list(added), [ids.get(each.key) for each in added.values()])
    await signal_change(tx, next(iter(added)))  # One does for all: it has every calendar compared.
    return list(added)
