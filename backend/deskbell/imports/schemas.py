"""An import's options, its rows, and the report of what it did with each."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, TypeVar

from msgspec import Struct

from deskbell.infra.errors import BadInput, Conflict

T = TypeVar("T")

ImportEmails = Literal["none", "reminders", "confirmations"]
"""What customers get for imported bookings. Confirmations include reminders."""
RowOutcome = Literal["added", "updated", "unchanged", "skipped", "refused"]

MAX_ROWS_LISTED = 100
MAX_ERRORS_LISTED = 1000

ImportKind = Literal["contacts", "services", "bookings"]

DateOrder = Literal["day_first", "month_first"]


class ImportOptions(Struct, frozen=True, kw_only=True):
    dates: DateOrder | None = None
    email: ImportEmails = "none"


class ReportedRow(Struct, frozen=True):
    row: int
    text: str
    """What it holds, or why it is left out."""


class OutcomeGroup(Struct):
    count: int = 0
    rows: list[ReportedRow] = []
    """The first rows of the group."""


class ImportRecord(Struct, frozen=True):
    row: int
    values: dict[str, str]
    """The cells that are not empty, by field."""
    error: str | None = None


class ImportReport(Struct, kw_only=True):
    applied: bool = False
    outcomes: dict[RowOutcome, OutcomeGroup] = {}
    notes: list[str] = []
    digest: str = ""
    """A hash of all that is added or updated. An import can be required to match its preview's."""

    def add_row(self, outcome: RowOutcome, row: int, text: str) -> None:
        group = self.outcomes.setdefault(outcome, OutcomeGroup())
        group.count += 1
        if group.count <= (MAX_ERRORS_LISTED if outcome == "refused" else MAX_ROWS_LISTED):
            group.rows.append(ReportedRow(row, text))
        if outcome in ("added", "updated"):
            chained = f"{self.digest}{outcome}{text}"
            self.digest = hashlib.blake2b(chained.encode(), digest_size=10).hexdigest()

    def count(self, *outcomes: RowOutcome) -> int:
        return sum(self.outcomes[each].count for each in outcomes if each in self.outcomes)

    @contextmanager
    def catch_row_error(self, row: int) -> Iterator[None]:
        """Reports an error raised inside against this row, and lets the import go on."""
        try:
            yield
        except (BadInput, Conflict) as error:
            self.add_row("refused", row, str(error))

    def parse_records(
        self, records: Iterable[ImportRecord], parse: Callable[[ImportRecord], T]
    ) -> list[tuple[int, T]]:
        found = []
        for record in records:
            with self.catch_row_error(record.row):
                if record.error:
                    raise BadInput(record.error)
                found.append((record.row, parse(record)))
        return found


class ImportSheet(Struct, frozen=True):
    records: list[ImportRecord]
    notes: list[str]
