"""Asking for a deposit: how much, and the record that holds a booking's time until it is paid."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import Decimal
from uuid import UUID

from sqlmodel import select

from deskbell.billing.accounts import load_account, paid_into
from deskbell.billing.notices import tell_owner
from deskbell.billing.tables import DepositRow
from deskbell.infra.database import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.text import shortened
from deskbell.scheduling.booking import Booking, get_booking
from deskbell.scheduling.deposits import DEPOSIT_CHANGED
from deskbell.scheduling.describing import when_of
from deskbell.scheduling.occupying import lock_calendars
from deskbell.tasks.service import add_task, remove_task
from deskbell.tenants.business import Business
from deskbell.tenants.profile import Service

CLOCKS_MAY_DIFFER = timedelta(seconds=5)


def deposit_for(services: Iterable[Service], seats: int) -> Decimal:
    return sum((service.deposit for service in services if service.deposit), Decimal(0)) * seats


def _services_of(business: Business, keys: Iterable[str]) -> list[Service]:
    return [business.services[key] for key in keys if key in business.services]


async def wants_deposit(tx: Transaction, settings: Settings, business: Business, keys: Iterable[str]) -> bool:
    return bool(deposit_for(_services_of(business, keys), 1) and await paid_into(tx, settings, business))


async def ask_for_deposit(
    tx: Transaction, settings: Settings, business: Business, booking: Booking, now: datetime
) -> Booking:
    """Call on any booking that a customer has just made. Stripe is not asked until they press Pay."""
    if booking.status != "awaiting_payment":
        return booking
    rules, services = (
        business.profile.booking,
        _services_of(business, (line.service for line in booking.lines)),
    )
    wait = timedelta(minutes=rules.pay_minutes)
    account_id = (await load_account(tx, settings)).account_id
    assert account_id
    row = DepositRow(
        tenant_id=tx.tenant_id,
        booking_id=booking.id,
        amount=deposit_for(services, booking.seats),
        currency=booking.currency,
        refund_hours=rules.refund_hours,
        pay_by=now + wait,
        label=f"{shortened(booking.service_name, 150)}, {when_of(business, booking)}",
        account_id=account_id,
    )
    await tx.save(row)
    await DEPOSIT_CHANGED.enqueue(tx, booking.id, wait + CLOCKS_MAY_DIFFER)
    return await get_booking(tx, business, booking.id)


async def load_deposit(tx: Transaction, business: Business, booking_id: UUID) -> tuple[DepositRow, Booking]:
    """Takes the lock."""
    await lock_calendars(tx)
    booking = await get_booking(tx, business, booking_id)
    if row := await tx.first(select(DepositRow).filter_by(booking_id=booking_id)):
        return row, booking
    raise NotFound("This booking has no deposit.")


async def save_deposit(tx: Transaction, row: DepositRow) -> None:
    row.version += 1
    await tx.save(row)
    if row.status in ("paid", "unpaid", "refunded"):  # Or someone might pay it back a second time.
        await remove_task(tx, f"deposit {row.id}")
    tx.announce(tx.tenant_id)


async def tell_of_deposit(
    tx: Transaction,
    settings: Settings,
    business: Business,
    row: DepositRow,
    heading: str,
    text: str,
    *,
    again: bool = False,
    topic: str = "deposit",
) -> None:
    """By email, and as a task that replaces the last on its topic. Once for each heading, unless `again`."""
    booking = await get_booking(tx, business, row.booking_id)
    which = f"{booking.name}, {booking.service_name}, {business.labels.short_moment(booking.told_start)}"
    text = f"{text} The deposit is {business.labels.price(row.amount, row.currency)}"
    about, page = f"{row.id} {heading} {row.version if again else ''}", f"bookings/{booking.id}"
    if await tell_owner(tx, settings, business, about, heading, f"{text}, for {which}.", page):
        await add_task(tx, f"{topic} {row.id}", heading, f"{text}.", booking_id=booking.id)
