"""What can be exported."""

from typing import Literal

ExportSheet = Literal["contacts", "bookings", "tickets", "chats", "audit"]

ExportKind = Literal[ExportSheet, "everything"]
