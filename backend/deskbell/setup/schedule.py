"""Changes to when a business works: time off and special dates."""

from datetime import date
from typing import Any

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import BadInput, NotFound
from deskbell.infra.text import shortened
from deskbell.setup.editing import editing_settings
from deskbell.tenants.business import Business, load_business
from deskbell.tenants.days_off import TimeOff


async def set_special_date(tx: Transaction, day: date, periods: list[str] | None) -> None:
    """No periods closes the day, and None gives it its usual hours back."""
    async with editing_settings(tx) as file:
        dates = file.get("overrides", {}) | {day.isoformat(): periods}
        file["overrides"] = {each: hours for each, hours in dates.items() if hours is not None}


def _parsed(when: str) -> TimeOff:
    try:
        return TimeOff.parse(when)
    except ValueError as error:
        raise BadInput(f"when: {error}") from None


def _whose(file: dict[str, Any], staff: str | None) -> dict[str, Any]:
    people: list[dict[str, Any]] = [each for each in file.get("staff", ()) if each["key"] == staff]
    if staff and not people:
        raise BadInput(f"Nobody has the key {shortened(staff, 60)!r}.")
    return people[0] if staff else file


async def add_time_off(tx: Transaction, when: str, staff: str | None) -> Business:
    """For everyone, unless `staff` is given. What ended over a year ago is dropped."""
    new, last_year = _parsed(when).written(), clock.now().year - 1
    async with editing_settings(tx) as file:
        owner = _whose(file, staff)
        kept = [each for each in owner.get("time_off", ()) if TimeOff.parse(each).end.year >= last_year]
        owner["time_off"] = sorted({*kept, new})
    return await load_business(tx)


async def remove_time_off(tx: Transaction, when: str, staff: str | None) -> None:
    old = _parsed(when).written()
    async with editing_settings(tx) as file:
        if old not in (listed_now := _whose(file, staff).get("time_off", [])):
            raise NotFound(f"There is no time off {old}.")
        listed_now.remove(old)
