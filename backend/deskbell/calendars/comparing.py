"""What a reading means for us: the time that it blocks, and how its copies of our bookings must change.

The calendar itself is the record of what was written, so a sync that was cut short, or a copy that someone
moved or deleted, is put right by the next.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from uuid import UUID

from msgspec import Struct

from deskbell.calendars.entries import Entry
from deskbell.calendars.reading import Reading
from deskbell.scheduling.spans import merged

MOST_FREE_DAYS = 5

Ours = Mapping[UUID, bool]
"""This business's bookings among those in the calendar, and whether each is cancelled."""


class Changes(Struct, frozen=True):
    remove: list[str]
    write: list[tuple[Entry, str | None]]


def busy_time(reading: Reading, ours: Ours) -> list[tuple[datetime, datetime]]:
    """An appointment that was booked through another business's Deskbell blocks like any other."""
    blocking = (each for each in reading.occurrences if not each.free and each.booking_id not in ours)
    spans = merged(span for each in blocking if (span := reading.window.clip(each.span)))
    return [(datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end, UTC)) for start, end in spans]


def free_days(reading: Reading, now: datetime) -> tuple[date, ...]:
    spans = (each.span for each in reading.occurrences if each.free and each.all_day)
    starts = (max(start, now.timestamp()) for start, end in spans if end > now.timestamp())
    days = {datetime.fromtimestamp(start, reading.window.zone).date() for start in starts}
    return tuple(sorted(days)[:MOST_FREE_DAYS])


def changes_needed(reading: Reading, ours: Ours, entries: Sequence[Entry]) -> Changes:
    """An event with no stamp came by emailed invite. It counts as the entry, and stays while it is true."""
    copies = [each for each in reading.occurrences if each.booking_id in ours]
    held = {each.booking_id: each for each in sorted(copies, key=lambda each: each.stamp is None)}
    doubles = {each.place for each in copies if each.stamp} - {each.place for each in held.values()}
    missing = [entry for entry in entries if entry.id not in held]
    outdated = [
        (entry, copy.place)
        for entry in entries
        if (copy := held.pop(entry.id, None))
        and (copy.span != entry.span or copy.stamp not in (None, entry.stamp))
    ]
    unwanted = [copy.place for key, copy in held.items() if copy.stamp or (key and ours[key])]
    return Changes([*unwanted, *sorted(doubles)], [*outdated, *((entry, None) for entry in missing)])
