"""Many bookings from another system. They are placed in memory, and the lock is taken only to save them."""

from collections import Counter, defaultdict
from datetime import datetime
from uuid import UUID

from msgspec.structs import replace

from deskbell.infra.database import Transaction
from deskbell.scheduling.diary import NOTHING
from deskbell.scheduling.free_times import plan_at
from deskbell.scheduling.needs import Plan
from deskbell.scheduling.occupying import (
    TimeNotFree,
    diary_around,
)
from deskbell.scheduling.setting_aside import wait_in_line
from deskbell.scheduling.spans import Span, minute_of
from deskbell.scheduling.storing import NewBooking, Request, store
from deskbell.tenants.business import Business


class Newcomers:
    def __init__(self, tx: Transaction, business: Business, now: datetime) -> None:
        self._tx, self._business, self._now = tx, business, now
        self._placed: dict[UUID, tuple[Request, Plan]] = {}
        self._spans = defaultdict[UUID, list[Span]](list)
        self._seats = Counter[UUID | None]()

    async def place(self, booking_id: UUID, request: Request) -> Plan:
        """Around what is booked and what has been placed. It writes nothing. Raises TimeNotFree."""
        plan = await self._plan(request)
        self._placed[booking_id] = request, plan
        self._seats[plan.session_id] += plan.seats
        for calendar_id, spans in plan.occupied.items():
            self._spans[calendar_id] += spans
        return plan

    async def _plan(self, request: Request, earlier: Plan | None = None) -> Plan:
        """`earlier` is where it has been placed before, whose seats are its own."""
        business, visit, now = self._business, request.visit, self._now
        diary = await diary_around(self._tx, business, visit, request.start, now)
        ours = {
            key: diary.booked.get(key, NOTHING).plus(spans) for key, spans in self._spans.items() if spans
        }
        seats = self._seats - Counter({earlier.session_id: earlier.seats}) if earlier else self._seats
        sessions = [replace(each, seats_taken=each.seats_taken + seats[each.id]) for each in diary.sessions]
        diary = replace(diary, booked={**diary.booked, **ours}, sessions=sessions)
        if plan := plan_at(business, visit, diary, minute_of(request.start), now, request.rules):
            return plan
        raise TimeNotFree

    async def save(self) -> None:
        """It sets nothing going. Raises TimeNotFree or Overlap for a time that has been taken since."""
        tx, business, placed = self._tx, self._business, self._placed
        await wait_in_line(tx, business, self._now)
        # The constraint refuses an overlap, but nothing counts seats.
        for request, plan in {each[1].session_id: each for each in placed.values()}.values():
            if plan.session_id and await self._plan(request, plan) != plan:
                raise TimeNotFree
        # Foreign keys would go on being checked by plans that were made for a much smaller table.
        await tx.sql.execute("DISCARD PLANS")
        new = [NewBooking(key, *each, "confirmed") for key, each in placed.items()]
        await store(tx, business, new, self._now)
