"""A booking's deposit: its amount in Stripe's minor units, and the record that holds its time until paid."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from decimal import ROUND_UP, Decimal
from uuid import UUID

from deskbell.billing.queries import find_deposit
from deskbell.billing.stripe_accounts import find_deposit_account_id, load_account
from deskbell.billing.tables import DepositRow
from deskbell.bookings.emails import format_start
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.locks import lock_bookings
from deskbell.bookings.schemas import Booking
from deskbell.bookings.signals import DEPOSIT_CHANGED
from deskbell.database.transaction import Transaction
from deskbell.infra.errors import NotFound
from deskbell.infra.settings import Settings
from deskbell.infra.text import truncate
from deskbell.tasks.queries import remove_task
from deskbell.tenants.business import Business
from deskbell.tenants.services_and_staff import Service

MAX_CLOCK_SKEW = timedelta(seconds=5)

# UGX and ISK have no cents, but Stripe counts them in hundredths, like all that are not named here.
ZERO_DECIMAL = {
    "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF",
}  # fmt: skip
THREE_DECIMAL = {"BHD", "JOD", "KWD", "OMR", "TND"}
WHOLE_ONLY = ZERO_DECIMAL | {"ISK", "UGX"}
MAX_CHARGE_UNITS = 99_999_999
# Stripe's minimum is by the currency that an account is paid out in, which is taken to be the business's own.
DEFAULT_MIN_CHARGE_UNITS = 50
MIN_CHARGE_UNITS = {
    "AED": 200, "CZK": 1500, "DKK": 250, "GBP": 30, "HKD": 400, "HUF": 17500, "MXN": 1000, "MYR": 200,
    "NOK": 300, "PLN": 200, "RON": 200, "SEK": 300, "THB": 1000,
}  # fmt: skip


def deposit_amount(services: Iterable[Service], seats: int) -> Decimal:
    return sum((service.deposit for service in services if service.deposit), Decimal(0)) * seats


def _find_services(business: Business, keys: Iterable[str]) -> list[Service]:
    return [business.services[key] for key in keys if key in business.services]


async def requires_deposit(
    tx: Transaction, settings: Settings, business: Business, keys: Iterable[str]
) -> bool:
    amount = deposit_amount(_find_services(business, keys), 1)
    return bool(amount and await find_deposit_account_id(tx, settings, business))


async def request_deposit(
    tx: Transaction, settings: Settings, business: Business, booking: Booking, now: datetime
) -> Booking:
    """Call on any booking that a customer has just made. Stripe is not asked until they press Pay."""
    if booking.status != "awaiting_payment":
        return booking
    rules = business.profile.booking
    services = _find_services(business, (line.service for line in booking.lines))
    wait = timedelta(minutes=rules.pay_minutes)
    account_id = (await load_account(tx, settings)).account_id
    assert account_id
    row = DepositRow(
        tenant_id=tx.tenant_id,
        booking_id=booking.id,
        amount=deposit_amount(services, booking.seats),
        currency=booking.currency,
        refund_hours=rules.refund_hours,
        pay_by=now + wait,
        label=f"{truncate(booking.service_name, 150)}, {format_start(business, booking)}",
        account_id=account_id,
    )
    await tx.save(row)
    await DEPOSIT_CHANGED.enqueue(tx, booking.id, wait + MAX_CLOCK_SKEW)
    return await get_booking(tx, business, booking.id)


async def lock_deposit(tx: Transaction, business: Business, booking_id: UUID) -> tuple[DepositRow, Booking]:
    """Takes the bookings lock, and loads the deposit with its booking."""
    await lock_bookings(tx)
    booking = await get_booking(tx, business, booking_id)
    if row := await find_deposit(tx, booking_id):
        return row, booking
    raise NotFound("This booking has no deposit.")


async def save_deposit(tx: Transaction, row: DepositRow) -> None:
    row.version += 1
    await tx.save(row)
    if row.status in ("paid", "unpaid", "refunded"):  # Or someone might pay it back a second time.
        await remove_task(tx, f"deposit {row.id}")
    tx.notify(tx.tenant_id)


def _minor_unit_factor(currency: str) -> int:
    return 1 if currency in ZERO_DECIMAL else 1000 if currency in THREE_DECIMAL else 100


def to_minor_units(amount: Decimal, currency: str) -> int:
    return int(amount * _minor_unit_factor(currency))


def from_minor_units(units: int, currency: str) -> Decimal:
    return Decimal(units) / _minor_unit_factor(currency)


def amount_error(amount: Decimal, currency: str) -> str | None:
    """Why Stripe could not charge exactly this, if it could not."""
    step = Decimal(1 if currency in WHOLE_ONLY else "0.01")
    if to_minor_units(amount, currency) > MAX_CHARGE_UNITS:
        return f"cards can be charged at most {MAX_CHARGE_UNITS // _minor_unit_factor(currency):,} {currency}"
    if amount % step:
        return f"cards are charged {currency} in steps of {step}"
    least = from_minor_units(MIN_CHARGE_UNITS.get(currency, DEFAULT_MIN_CHARGE_UNITS), currency)
    if amount < least:
        return f"cards must be charged at least {least.quantize(step, ROUND_UP)} {currency}"
    return None
