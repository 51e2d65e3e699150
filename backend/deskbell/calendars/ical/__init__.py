"""Parses untrusted iCalendar text in a subprocess with time and memory limits."""

import asyncio
from collections.abc import Mapping

from deskbell.calendars.ical.occurrences import expand_documents
from deskbell.calendars.schemas import MAX_CALENDAR_BYTES, CalendarSnapshot, SyncWindow
from deskbell.infra.errors import TooLarge
from deskbell.infra.subprocess import ResourceLimitExceeded, child_process

PARSE_TIMEOUT_SECONDS = 45.0


async def read_documents(documents: Mapping[str, bytes], window: SyncWindow) -> CalendarSnapshot:
    if sum(map(len, documents.values())) > MAX_CALENDAR_BYTES:
        raise TooLarge(f"The calendar is larger than {MAX_CALENDAR_BYTES // 1_000_000} MB.")
    if not documents:
        return CalendarSnapshot(window)
    try:
        async with child_process() as child, asyncio.timeout(PARSE_TIMEOUT_SECONDS):
            return await child.run(expand_documents, documents, window)
    except (ResourceLimitExceeded, TimeoutError):
        raise TooLarge(
            "The calendar takes too long to read. Look for an event that repeats very often."
        ) from None
