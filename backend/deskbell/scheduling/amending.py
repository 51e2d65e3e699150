"""Correcting a booking's details, seats or note. Its time and its people stay."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct
from msgspec.structs import asdict

from deskbell.contacts.contacts import ContactDetails, record_contact
from deskbell.contacts.editing import ContactChanges, edit_contact
from deskbell.infra.codec import to_json
from deskbell.infra.database import Transaction
from deskbell.scheduling.as_booked import booked_visit
from deskbell.scheduling.booking import Booking, get_booking
from deskbell.scheduling.classes import get_session
from deskbell.scheduling.needs import Visit
from deskbell.scheduling.occupying import TimeNotFree, find_plan
from deskbell.scheduling.tables import Answer
from deskbell.tenants.business import Business
from deskbell.webhooks.events import emit


class Details(Struct, frozen=True, kw_only=True):
    """What can be corrected."""

    name: str
    email: str | None
    phone: str | None
    seats: int
    answers: tuple[Answer, ...]


def details_of(booking: Booking) -> Details:
    return Details(**{name: getattr(booking, name) for name in Details.__struct_fields__})


def address_of(booking: Booking) -> str | None:
    return next((each.value for each in booking.answers if each.kind == "address"), None)


def answer_to(booking: Booking, label: str) -> str | None:
    return next((each.value for each in booking.answers if (each.label, each.kind) == (label, "text")), None)


def with_answer(answers: tuple[Answer, ...], new: Answer) -> tuple[Answer, ...]:
    """In place of the first with its label and kind, or else at the end."""
    for index, each in enumerate(answers):
        if (each.label, each.kind) == (new.label, new.kind):
            return (*answers[:index], new, *answers[index + 1 :])
    return (*answers, new)


async def max_seats(tx: Transaction, business: Business, booking: Booking, now: datetime) -> int:
    """Its own, and those that are on sale. To act on it, call under the lock."""
    if not booking.session_id:
        return booking.seats
    session = await get_session(tx, business, booking.session_id, now)
    one_more = Visit((await booked_visit(tx, business, booking)).parts)
    try:
        await find_plan(tx, business, one_more, booking.start, now, rules="off_grid")
    except TimeNotFree:
        return booking.seats
    return booking.seats + max(session.seats - session.seats_taken, 0)


_AMEND = """
    UPDATE bookings SET name = $2, email = $3, phone = $4, seats = $5, answers = $6::text::jsonb,
                        sequence = sequence + was_confirmed::int,
                        readdressed = readdressed OR lower(email) <> lower(coalesce($3::varchar, '')) IS TRUE
    WHERE id = $1
"""


async def save_details(
    tx: Transaction, business: Business, old: Booking, details: Details, now: datetime
) -> None:
    """Call under the lock."""
    if details.seats > old.seats and details.seats > await max_seats(tx, business, old, now):
        raise TimeNotFree
    await tx.sql.execute(
        _AMEND, old.id, details.name, details.email, details.phone, details.seats, to_json(details.answers)
    )


async def save_note(tx: Transaction, business: Business, booking: Booking, note: Answer) -> Booking:
    """Call under the lock."""
    change = "UPDATE bookings SET answers = $2::text::jsonb WHERE id = $1"
    await tx.sql.execute(change, booking.id, to_json(with_answer(booking.answers, note)))
    new = await get_booking(tx, business, booking.id)
    tx.announce(business.id)
    if new.was_confirmed:
        await emit(tx, "booking.updated", new.id, new)
    return new


_CONTACT = """
    SELECT c.id, c.name, c.email, c.phone, NOT (
        EXISTS (SELECT FROM bookings WHERE contact_id = c.id AND id <> b.id)
        OR EXISTS (SELECT FROM waitlist WHERE contact_id = c.id)
        OR EXISTS (SELECT FROM conversations WHERE contact_id = c.id AND id <> b.conversation_id)
        OR EXISTS (SELECT FROM contacts WHERE email_key = $2 AND id <> c.id)
    ) AS stands_alone
    FROM bookings b JOIN contacts c ON c.id = b.contact_id WHERE b.id = $1
"""


async def follow_with_contact(
    tx: Transaction, booking_id: UUID, old: ContactDetails, new: ContactDetails, own_contact: UUID | None
) -> UUID | None:
    """Brings a corrected booking's contact into line, and returns its id.

    Anyone can type any address, so a contact is edited only if it is `own_contact` and nothing else rests
    on it. Otherwise the booking goes to the contact of its new address, who is made if need be.
    """
    contact = await tx.sql.fetchrow(_CONTACT, booking_id, (new.email or "").lower())
    if contact and contact["id"] == own_contact and contact["stands_alone"] and contact["email"] == old.email:
        # A part that staff have edited since is theirs.
        changes = {part: value for part, value in asdict(new).items() if contact[part] == getattr(old, part)}
        await edit_contact(tx, contact["id"], ContactChanges(**changes))
        return own_contact
    if contact and new.email == old.email:
        return UUID(str(contact["id"]))
    contact_id = await record_contact(tx, new, "customer", None)
    await tx.sql.execute("UPDATE bookings SET contact_id = $2 WHERE id = $1", booking_id, contact_id)
    return contact_id
