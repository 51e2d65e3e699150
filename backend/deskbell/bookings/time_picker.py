"""A week of free times for a customer to choose from, in their own time zone."""

from datetime import date, datetime, timedelta
from itertools import groupby

from msgspec import Struct

from deskbell.availability.free_times import last_bookable_day
from deskbell.availability.spans import from_minute, to_minute
from deskbell.availability.visits import Visit
from deskbell.bookings.availability import MAX_SEARCH_DAYS, list_free_starts
from deskbell.bookings.emails import customer_labels, customer_zone
from deskbell.bookings.schemas import Booking
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business

DAY = timedelta(days=1)
WEEK = timedelta(days=7)


class TimePicker(Struct, frozen=True, kw_only=True):
    days: list[tuple[str, list[tuple[int, str]]]]
    """Each day's name, and its starts with their labels."""
    first: str
    last: str
    zone: str
    earlier: date | None
    later: date | None


async def build_time_picker(
    tx: Transaction,
    business: Business,
    booking: Booking,
    visit: Visit,
    first: date | None,
    now: datetime,
    *,
    moving: bool = False,
) -> TimePicker:
    """Lists a week's times for the customer of `booking`, from `first` or else the first day that has one.

    With `moving`, that booking blocks no times, and its own start is left out.
    """
    zone = customer_zone(business, booking)
    labels = customer_labels(business, booking.language)
    today = now.astimezone(zone).date()
    horizon = last_bookable_day(business, now)
    since = min(max(first or today, today), horizon + DAY)
    # A day more on each side, as the customer's dates need not be the business's.
    days = since - DAY, since + (WEEK if first else (MAX_SEARCH_DAYS - 1) * DAY)
    starts = await list_free_starts(tx, business, visit, days, now, booking.id if moving else None)
    own_start = to_minute(booking.customer_start) if moving else None
    free = [from_minute(start, zone) for start in starts if start != own_start]
    since = free[0].date() if free and not first else since
    free = [start for start in free if since <= start.date() < since + WEEK]

    def label(start: datetime) -> str:
        window = visit.first.arrival_window
        ends = [start, from_minute(to_minute(start) + window, zone)] if window else [start]
        return " – ".join(map(labels.time, ends))

    return TimePicker(
        days=[
            (labels.day(day), [(to_minute(start), label(start)) for start in on_that_day])
            for day, on_that_day in groupby(free, datetime.date)
        ],
        first=labels.day(since),
        last=labels.day(since + WEEK - DAY),
        zone=labels.zone(free[0] if free else now.astimezone(zone)),
        earlier=max(since - WEEK, today) if first and since > today else None,
        later=since + WEEK if since + WEEK <= horizon + DAY else None,
    )
