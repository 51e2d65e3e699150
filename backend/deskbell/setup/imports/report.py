"""What an import did, or would do, row by row."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, TypeVar

from msgspec import Struct

from deskbell.infra.errors import BadInput, Conflict
from deskbell.setup.imports.moments import DateOrder
from deskbell.setup.imports.reading import Record

T = TypeVar("T")

Emails = Literal["none", "reminders", "confirmations"]
"""What customers get for imported bookings. Confirmations include reminders."""
Outcome = Literal["added", "updated", "unchanged", "skipped", "refused"]

MOST_LISTED = 100
MOST_REFUSALS_LISTED = 1000


class Choices(Struct, frozen=True, kw_only=True):
    dates: DateOrder | None = None
    email: Emails = "none"


class ReportedRow(Struct, frozen=True):
    row: int
    text: str
    """What it holds, or why it is left out."""


class Group(Struct):
    count: int = 0
    rows: list[ReportedRow] = []
    """The first of them."""


class ImportReport(Struct, kw_only=True):
    applied: bool = False
    outcomes: dict[Outcome, Group] = {}
    notes: list[str] = []
    digest: str = ""
    """Of all that is added or updated. An import can be held to that of its preview."""

    def note(self, outcome: Outcome, row: int, text: str) -> None:
        group = self.outcomes.setdefault(outcome, Group())
        group.count += 1
        if group.count <= (MOST_REFUSALS_LISTED if outcome == "refused" else MOST_LISTED):
            group.rows.append(ReportedRow(row, text))
        if outcome in ("added", "updated"):
            self.digest = hashlib.blake2b(
                f"{self.digest}{outcome}{text}".encode(), digest_size=10
            ).hexdigest()

    def count(self, *outcomes: Outcome) -> int:
        return sum(self.outcomes[each].count for each in outcomes if each in self.outcomes)

    @contextmanager
    def trying(self, row: int) -> Iterator[None]:
        """A refusal inside is this row's alone."""
        try:
            yield
        except (BadInput, Conflict) as refusal:
            self.note("refused", row, str(refusal))

    def readable(self, records: Iterable[Record], read: Callable[[Record], T]) -> list[tuple[int, T]]:
        found = []
        for record in records:
            with self.trying(record.row):
                if record.damage:
                    raise BadInput(record.damage)
                found.append((record.row, read(record)))
        return found
