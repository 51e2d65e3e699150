"""Imports many bookings at once. They are planned in memory, and the lock is taken only to save them."""

from collections import Counter, defaultdict
from datetime import datetime
from uuid import UUID

from msgspec.structs import replace

from deskbell.availability.busy_times import NO_SPANS
from deskbell.availability.free_times import plan_visit
from deskbell.availability.spans import Span, to_minute
from deskbell.availability.visits import VisitPlan
from deskbell.bookings.availability import load_busy_times_around
from deskbell.bookings.queries.bookings import discard_query_plans, insert_bookings
from deskbell.bookings.schemas import BookingRequest, PlannedBooking, TimeNotFree
from deskbell.bookings.waitlist_holds import lock_and_expire_holds
from deskbell.database.transaction import Transaction
from deskbell.tenants.business import Business


class BookingImporter:
    def __init__(self, tx: Transaction, business: Business, now: datetime) -> None:
        self._tx = tx
        self._business = business
        self._now = now
        self._placed: dict[UUID, tuple[BookingRequest, VisitPlan]] = {}
        self._spans = defaultdict[UUID, list[Span]](list)
        self._seats = Counter[UUID | None]()

    async def add(self, booking_id: UUID, request: BookingRequest) -> VisitPlan:
        """Plans a booking around the stored ones and those added so far. Raises TimeNotFree."""
        plan = await self._plan(request)
        self._placed[booking_id] = request, plan
        self._seats[plan.session_id] += plan.seats
        for calendar_id, spans in plan.occupied.items():
            self._spans[calendar_id] += spans
        return plan

    async def _plan(self, request: BookingRequest, earlier: VisitPlan | None = None) -> VisitPlan:
        """`earlier` is the request's own previous plan, whose seats do not count against it."""
        business = self._business
        visit = request.visit
        now = self._now
        busy = await load_busy_times_around(self._tx, business, visit, request.start, now)
        ours = {
            key: busy.booked.get(key, NO_SPANS).union(spans) for key, spans in self._spans.items() if spans
        }
        seats = self._seats - Counter({earlier.session_id: earlier.seats}) if earlier else self._seats
        sessions = [replace(each, seats_taken=each.seats_taken + seats[each.id]) for each in busy.sessions]
        busy = replace(busy, booked={**busy.booked, **ours}, sessions=sessions)
        if plan := plan_visit(business, visit, busy, to_minute(request.start), now, request.rules):
            return plan
        raise TimeNotFree

    async def save(self) -> None:
        """Enqueues and sends nothing. Raises TimeNotFree or OverlapError if a time has been taken since."""
        tx = self._tx
        business = self._business
        placed = self._placed
        await lock_and_expire_holds(tx, business, self._now)
        # The constraint refuses an overlap, but nothing counts seats.
        for request, plan in {each[1].session_id: each for each in placed.values()}.values():
            if plan.session_id and await self._plan(request, plan) != plan:
                raise TimeNotFree
        await discard_query_plans(tx)
        new = [PlannedBooking(key, *each, "confirmed") for key, each in placed.items()]
        await insert_bookings(tx, business, new, self._now)
