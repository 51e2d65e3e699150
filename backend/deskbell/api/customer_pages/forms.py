"""The forms on the customers' pages. Any field may be missing: the page then asks again in its own words."""

from datetime import datetime

from msgspec import Struct

from deskbell.availability.spans import from_minute


class CancelLinkForm(Struct):
    sure: str = ""


class OfferAnswerForm(Struct):
    wanted: str = ""


class ReopenTicketForm(Struct):
    note: str = ""


class TimeChoiceForm(Struct):
    start: str = ""
    """In minutes since 1970."""

    def parse_start(self) -> datetime | None:
        is_minute = self.start.isascii() and self.start.isdigit() and len(self.start) == 8
        return from_minute(int(self.start)) if is_minute else None
