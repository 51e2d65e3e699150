"""Cuts iCalendar text into components, keeping only the lines that decide when someone is busy.

So a broken event spoils no other, a broken description spoils nothing, and parsing has less to do.
"""

import re
from collections.abc import Iterator

from deskbell.infra.errors import BadInput

STAMP = "X-DESKBELL-COPY"
MAX_DEPTH = 20

_WHEN = {"DTSTART", "RRULE", "RDATE", "EXDATE"}
_KEPT = {
    "VEVENT": _WHEN | {"DTEND", "DURATION", "RECURRENCE-ID", "UID", "SEQUENCE", "STATUS", "TRANSP", STAMP},
    "VFREEBUSY": {"FREEBUSY"},
    "VTIMEZONE": {"TZID"},
    "STANDARD": _WHEN | {"TZOFFSETFROM", "TZOFFSETTO"},
    "DAYLIGHT": _WHEN | {"TZOFFSETFROM", "TZOFFSETTO"},
}
_NAME = re.compile(r"[\w-]*")


def _lines(document: bytes) -> list[str]:
    if document.startswith((b"\xff\xfe", b"\xfe\xff")):
        document = document.decode("utf-16", "replace").encode()
    # Unfolded before decoding: a fold may fall inside a character.
    unfolded = re.sub(rb"\n[ \t]", b"", re.sub(rb"[\r\n]+", b"\n", document))
    return [line.strip() for line in unfolded.decode("utf-8-sig", "replace").split("\n")]


def components(document: bytes) -> Iterator[tuple[str, str]]:
    """The kind and text of each. Refuses all but a whole calendar: the rest could pass for an empty one."""
    inside: list[str] = []
    kept: list[str] = []
    is_calendar = False
    for line in _lines(document):
        head, _, value = line.partition(":")
        name, value = _NAME.findall(head)[0].upper(), value.strip()
        if not inside and (name, value.upper()) != ("BEGIN", "VCALENDAR"):
            continue
        is_calendar = True
        if name == "BEGIN":
            inside.append(value.upper())
            if len(inside) > MAX_DEPTH:
                raise BadInput(f"The calendar is damaged: it is nested more than {MAX_DEPTH} deep.")
            if inside[-1] in _KEPT:
                kept.append(f"BEGIN:{inside[-1]}")
        elif name == "END" and value.upper() in inside[-2:]:
            if inside[-1] != value.upper() and inside.pop() in _KEPT:
                raise BadInput("The calendar is damaged: one of its events has no end.")
            if (kind := inside.pop()) in _KEPT:
                kept.append(f"END:{kind}")
                if not any(outer in _KEPT for outer in inside):
                    yield kind, "\r\n".join(kept)
                    kept = []
        elif value and name in _KEPT.get(inside[-1], ()):
            kept.append(line.rstrip(",;"))
    if not is_calendar:
        raise BadInput("That is not a calendar. A calendar’s link usually ends in .ics.")
    if inside:
        raise BadInput("The calendar is damaged: it breaks off before its end.")
