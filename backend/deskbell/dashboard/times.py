"""Moments as the business's own clock shows them."""

from collections.abc import Iterable
from datetime import date, datetime

from deskbell.tenants.business import Business

_NEAR_DAYS = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}


class Times:
    def __init__(self, business: Business, now: datetime) -> None:
        self._labels = business.labels
        self._zone = business.zone
        self.now = now.astimezone(business.zone)
        self.today = self.now.date()
        self.zone = self._labels.zone(self.now)

    def date_of(self, moment: datetime) -> date:
        return moment.astimezone(self._zone).date()

    def near(self, day: date) -> str | None:
        return _NEAR_DAYS.get((day - self.today).days)

    def day(self, day: date) -> str:
        return self._labels.day(day) if day.year == self.today.year else self._labels.full_date(day)

    def columns(self, starts: Iterable[date], grain: str) -> list[str]:
        """For a chart by day, week or month."""
        return [f"{day:%b %Y}" if grain == "month" else self._labels.day_and_month(day) for day in starts]

    def clock(self, moment: datetime) -> str:
        return self._labels.time(moment.astimezone(self._zone))

    def brief(self, moment: datetime) -> str:
        """For lists: the time if it is today, else the day."""
        day = self.date_of(moment)
        if day == self.today:
            return self.clock(moment)
        year = f" {day.year}" * (day.year != self.today.year)
        return self.near(day) or self._labels.day_and_month(day) + year

    def full(self, moment: datetime) -> str:
        day = self.date_of(moment)
        return f"{self.near(day) or self.day(day)} at {self.clock(moment)}"
