"""Reads a submitted form. Rows are fields named `ROWS.NUMBER.FIELD`."""

from collections.abc import Iterable
from datetime import date, time
from typing import Self

from deskbell.infra.errors import BadInput
from deskbell.infra.text import one_line, strip_unprintable
from deskbell.web.requests import Request

FORM_OVERHEAD_BYTES = 100_000


class FormFields:
    def __init__(self, pairs: Iterable[tuple[str, object]]) -> None:
        self._values: dict[str, list[str]] = {}
        for name, value in pairs:
            self._values.setdefault(name, []).append(strip_unprintable(str(value)))

    @classmethod
    async def from_request(cls, request: Request) -> Self:
        form = await request.form() if request.method == "POST" else request.query_params
        # Not `multi_items`, which loses the order of the page.
        return cls((name, value) for name in dict.fromkeys(form) for value in form.getall(name))

    def all(self, name: str) -> list[str]:
        return [each for each in self._values.get(name, ()) if each]

    def text(self, name: str) -> str | None:
        """None when it was left empty."""
        return next(iter(self.all(name)), None)

    def line(self, name: str) -> str | None:
        return one_line(self.text(name) or "") or None

    def lines(self, name: str) -> list[str]:
        return [line for each in (self.text(name) or "").splitlines() if (line := one_line(each))]

    def is_checked(self, name: str) -> bool:
        return "on" in self.all(name)

    def rows(self, name: str) -> list["FormFields"]:
        """In the order of the page."""
        rows: dict[str, list[tuple[str, str]]] = {}
        for full, values in self._values.items():
            if full.startswith(f"{name}."):
                number, _, field = full.removeprefix(f"{name}.").partition(".")
                rows.setdefault(number, []).extend((field, value) for value in values)
        return [FormFields(pairs) for pairs in rows.values()]

    def parse_date(self, name: str, otherwise: date | None = None) -> date:
        if otherwise and not self.text(name):
            return otherwise
        try:
            day = date.fromisoformat(self.text(name) or "")
        except ValueError:
            raise BadInput("Please choose a date.") from None
        if not 2000 <= day.year < 2199:
            raise BadInput("The year must be from 2000 to 2198.")
        return day

    def parse_time(self, name: str) -> time:
        try:
            given = time.fromisoformat(self.text(name) or "")
        except ValueError:
            raise BadInput("Please fill in the time, such as 09:30.") from None
        return time(given.hour, given.minute)


async def read_form_values(request: Request, *names: str) -> list[str]:
    """These fields of the form. One that is missing is empty."""
    form = await request.form()
    return [value if isinstance(value := form.get(name), str) else "" for name in names]
