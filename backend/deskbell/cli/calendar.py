"""`deskbell calendar busy`: prints the time that an iCalendar file would block."""

import asyncio
import sys
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from deskbell.availability.spans import merge_spans
from deskbell.calendars.ical import read_documents
from deskbell.calendars.schemas import MAX_CALENDAR_BYTES, SyncWindow
from deskbell.cli.json_lines import write_line
from deskbell.infra.errors import BadInput

YEARS = range(1900, 3000)


def _parse_time(flag: str, text: str, zone: ZoneInfo) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise BadInput(f"{flag}: {text!r} is not a time. One looks like 2027-03-08T09:00:00Z.") from None
    if moment.year not in YEARS:
        raise BadInput(f"{flag}: the year must be from {YEARS[0]} to {YEARS[-1]}.")
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def busy(file: Path, zone: str, start: str, end: str) -> None:
    if zone not in available_timezones():
        raise BadInput(f"--zone: {zone!r} is not a time zone. One looks like Europe/Berlin.")
    local = ZoneInfo(zone)
    window = SyncWindow(_parse_time("--from", start, local), _parse_time("--to", end, local), local)
    if window.end <= window.start:
        raise BadInput("--to must be after --from.")
    try:
        with file.open("rb") as opened:
            document = opened.read(MAX_CALENDAR_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{file}: {error.strerror}") from None
    reading = asyncio.run(read_documents({"": document}, window))
    if reading.unreadable:
        print(f"deskbell: events partly or wholly unreadable: {reading.unreadable}", file=sys.stderr)
    spans = merge_spans(
        span for each in reading.occurrences if not each.free and (span := window.clip(each.span))
    )
    write_line([[datetime.fromtimestamp(edge, UTC) for edge in span] for span in spans])
