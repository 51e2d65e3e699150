"""The one way to make or change a booking, for the chat, the dashboard, the API, links and the copilot.

Each operation takes the lock, checks the rules, writes all or nothing, and ends in `_changed`, which works
out from the booking before and after who is told what.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self
from uuid import UUID

from msgspec.structs import replace

from deskbell.infra import clock
from deskbell.infra.database import Transaction
from deskbell.infra.errors import Conflict
from deskbell.infra.settings import Settings
from deskbell.scheduling import amending, changing, classes, reserving
from deskbell.scheduling.as_booked import booked_visit, reassigned_visit
from deskbell.scheduling.booking import STANDING, Booking, get_booking
from deskbell.scheduling.changing import MOVABLE, customer_may_change, forfeits_deposit
from deskbell.scheduling.collisions import accept_clashes, unavailable_staff, why_it_clashes
from deskbell.scheduling.effects import after_change
from deskbell.scheduling.fitting import Rules
from deskbell.scheduling.needs import Visit
from deskbell.scheduling.notices import send_booking_notices, tell_owner_of_note
from deskbell.scheduling.occupying import Hold, find_plan, lock_calendars, newer_settings
from deskbell.scheduling.placing import AgainstTheRules, rules_to_place
from deskbell.scheduling.setting_aside import set_aside, wait_in_line
from deskbell.scheduling.spans import minute_of
from deskbell.scheduling.storing import Request
from deskbell.scheduling.tables import Answer, BookingStatus
from deskbell.scheduling.timetable import refit_after, refit_diary
from deskbell.tenants.business import Business


class AlreadyThere(Conflict):
    def __init__(self) -> None:
        super().__init__("It’s at that time already.")


@dataclass(frozen=True)
class BookingService:
    """Acts for one party, in one transaction. Make it with `for_customer`, `for_staff` or `silent`."""

    tx: Transaction
    business: Business
    settings: Settings | None
    """For the notices. With None, nobody is told."""
    by_customer: bool = False
    client: str | None = None
    """The customer's address, for caps. None lifts them."""
    now: datetime = field(default_factory=clock.now)

    @classmethod
    def for_customer(
        cls,
        tx: Transaction,
        settings: Settings,
        business: Business,
        client: str | None = None,
        now: datetime | None = None,
    ) -> Self:
        """Listed times, the cut-off, approval and the refund policy bind them. The owner is told too."""
        return cls(tx, business, settings, by_customer=True, client=client, now=now or clock.now())

    @classmethod
    def for_staff(
        cls, tx: Transaction, settings: Settings, business: Business, *, notify: bool = True
    ) -> Self:
        return cls(tx, business, settings if notify else None)

    @classmethod
    def silent(cls, tx: Transaction, business: Business) -> Self:
        """For housekeeping, with staff's rights."""
        return cls(tx, business, None)

    async def book(
        self,
        request: Request,
        *,
        as_request: bool = False,
        to_be_paid: bool = False,
        held: Hold | None = None,
    ) -> Booking:
        """Replaces `held` or the chat's hold. With `as_request`, staff's booking needs approval too."""
        self.business.refuse_if_closed()
        status: BookingStatus = "confirmed"
        if to_be_paid:
            status = "awaiting_payment"
        elif request.past_cap or ((self.by_customer or as_request) and _needs_approval(request.visit)):
            status = "awaiting_approval"
        chats_hold, _ = await wait_in_line(self.tx, self.business, self.now, request.conversation_id)
        held = held or chats_hold
        rules = await self._rules(request.visit, request.start, request.rules, held.id if held else None)
        request = replace(request, rules=rules)
        booking_id = await reserving.reserve(self.tx, self.business, request, self.now, status, held)
        if rules == "overlap":
            await accept_clashes(self.tx, self.business, booking_id, self.now)
        return await self._changed(booking_id, None)

    async def move(
        self,
        booking_id: UUID,
        start: datetime,
        *,
        staff: str | None = None,
        instead_of: str | None = None,
        rules: Rules = "off_grid",
    ) -> Booking:
        """Keeps the booking's own length, buffers and price. `rules` are the fewest that staff accept."""
        await wait_in_line(self.tx, self.business, self.now)
        old = await self._lock(booking_id, MOVABLE)
        self._check_cutoff(old)
        if not (people := {line.staff for line in old.lines if instead_of in (None, line.staff)}):
            raise Conflict("Someone has just given this booking to another person.")
        if start.timestamp() == old.told_start.timestamp() and (not staff or people == {staff}):
            raise AlreadyThere
        visit = await booked_visit(self.tx, self.business, old, staff, instead_of)
        rules = await self._rules(visit, start, rules, old.id)
        plan = await find_plan(self.tx, self.business, visit, start, self.now, rules=rules, replacing=old.id)
        # A time that the owner has not seen needs approval as the first did.
        status = "awaiting_approval" if self.by_customer and _needs_approval(visit) else old.status
        await changing.place(self.tx, old, plan, status, overridden=rules == "overlap")
        if rules == "overlap":
            await accept_clashes(self.tx, self.business, old.id, self.now)
        await changing.adjust_refund(self.tx, old, plan, self.now, by_customer=self.by_customer)
        return await self._changed(old.id, old)

    async def reassign(
        self, booking_id: UUID, staff: str | None = None, *, instead_of: str | None = None
    ) -> Booking:
        """The same time with `staff` or whoever else is free.

        They replace `instead_of`, or else those who cannot do their part, or else everyone.
        """
        await wait_in_line(self.tx, self.business, self.now)
        old = await self._lock(booking_id, MOVABLE)
        if old.session_id:
            raise Conflict("This is a seat in a class: give the class a substitute instead.")
        leaving = {line.calendar_id for line in old.lines if instead_of in (None, line.staff)}
        if len(leaving) > 1:
            leaving = await unavailable_staff(self.tx, self.business, old.id, self.now) or leaving
        visit = await reassigned_visit(self.tx, self.business, old, staff, leaving)
        plan = await find_plan(
            self.tx, self.business, visit, old.start, self.now, rules="off_grid", replacing=old.id
        )
        if [line.calendar.id for line in plan.lines] == [line.calendar_id for line in old.lines]:
            raise Conflict("Nobody else can take this booking.")
        told = old.arrives_by and (minute_of(old.told_start), minute_of(old.arrives_by))
        await changing.place(self.tx, old, replace(plan, arrival=told), old.status, overridden=False)
        return await self._changed(old.id, old)

    async def edit(self, booking_id: UUID, details: amending.Details) -> Booking:
        """Seats keep the price at which they were booked. Raises TimeNotFree if too few are free."""
        await wait_in_line(self.tx, self.business, self.now)
        old = await self._lock(booking_id, STANDING)
        if details == amending.details_of(old):
            return old
        await amending.save_details(self.tx, self.business, old, details, self.now)
        return await self._changed(old.id, old)

    async def set_note(self, booking_id: UUID, note: Answer) -> Booking:
        """A note is for the business alone, and is in no calendar or reminder."""
        old = await self._lock(booking_id, STANDING)
        new = await amending.save_note(self.tx, self.business, old, note)
        if self.settings and self.by_customer:
            await tell_owner_of_note(self.tx, self.settings, self.business, new)
        return new

    async def cancel(self, booking_id: UUID) -> Booking:
        old = await self._lock(booking_id, STANDING)
        self._check_cutoff(old)
        forfeit = self.by_customer and forfeits_deposit(old, self.now)
        await changing.set_status(self.tx, old, "cancelled", keep_deposit=forfeit)
        return await self._changed(old.id, old)

    async def answer_request(self, booking_id: UUID, *, approved: bool, anyway: bool = False) -> Booking:
        """One that no longer fits is approved only `anyway`."""
        old = await self._lock(booking_id, ["awaiting_approval"])
        if approved and (why := await why_it_clashes(self.tx, self.business, old.id, self.now)):
            if not anyway:
                raise AgainstTheRules(f"This request no longer fits: {why}.")
            await accept_clashes(self.tx, self.business, old.id, self.now)
        await changing.set_status(self.tx, old, "confirmed" if approved else "cancelled")
        return await self._changed(old.id, old)

    async def mark_paid(self, booking_id: UUID) -> Booking:
        """One that awaits payment keeps its time until this or `cancel`: it never lapses by itself."""
        old = await self._lock(booking_id, ["awaiting_payment"])
        services = [self.business.services.get(line.service) for line in old.lines]
        to_approve = any(service and service.approval for service in services)
        await changing.set_status(self.tx, old, "awaiting_approval" if to_approve else "confirmed")
        return await self._changed(old.id, old)

    async def record_attendance(self, booking_id: UUID, *, came: bool) -> Booking:
        """A no-show frees its time. Correcting one takes the time back, and is refused if that has gone."""
        await wait_in_line(self.tx, self.business, self.now)
        old = await self._lock(booking_id, ["confirmed", "completed", "no_show"])
        if old.told_start > self.now:
            raise Conflict("This booking has not begun yet.")
        if came and old.status == "no_show":
            await changing.take_time_back(self.tx, self.business, old, self.now)
        await changing.set_status(self.tx, old, "completed" if came else "no_show")
        return await self._changed(old.id, old)

    async def keep(self, booking_id: UUID) -> Booking:
        """Lets it stand in spite of the clashes that it has now, as far as they can be accepted."""
        await self._lock(booking_id, STANDING)
        await accept_clashes(self.tx, self.business, booking_id, self.now)
        await self.tx.sql.execute("UPDATE bookings SET overridden = true WHERE id = $1", booking_id)
        self.tx.announce(self.business.id)
        return await get_booking(self.tx, self.business, booking_id)

    async def call_off(self, session_id: UUID) -> list[Booking]:
        """Cancels one session of a class. Returns the bookings cancelled with it."""
        seats, cancelled = await classes.cancel_session(self.tx, self.business, session_id, self.now), []
        await refit_diary(self.tx, self.business, self.now)
        for old in seats:
            await changing.set_status(self.tx, old, "cancelled")
            cancelled.append(await self._changed(old.id, old, called_off=True))
        return cancelled

    async def substitute(self, session_id: UUID, staff: str) -> list[Booking]:
        """Gives one session to another teacher. Returns the bookings that changed."""
        seats = await classes.change_teacher(self.tx, self.business, session_id, staff, self.now)
        await refit_diary(self.tx, self.business, self.now)
        return [await self._changed(old.id, old) for old in seats]

    async def _lock(self, booking_id: UUID, allowed: Sequence[str]) -> Booking:
        await lock_calendars(self.tx)
        booking = await get_booking(self.tx, self.business, booking_id)
        if booking.status not in allowed:
            state = booking.status.replace("no_show", "a no-show").replace("_", " ")
            raise Conflict(f"This booking is {state}, so that cannot be done.")
        return booking

    def _check_cutoff(self, booking: Booking) -> None:
        if self.by_customer and not customer_may_change(self.business, booking, self.now):
            raise Conflict("It is too late to change this booking.")

    async def _rules(self, visit: Visit, start: datetime, fewest: Rules, replacing: UUID | None) -> Rules:
        """The strictest that allow this time. A customer is bound by all of them."""
        if self.by_customer or fewest == "all":
            return "all"
        return await rules_to_place(
            self.tx, self.business, visit, start, self.now, anyway=fewest == "overlap", moving=replacing
        )

    async def _changed(self, booking_id: UUID, old: Booking | None, *, called_off: bool = False) -> Booking:
        tx, business = self.tx, self.business
        if newer := await newer_settings(tx, business):
            await refit_diary(tx, business := newer, self.now)
        new = await get_booking(tx, business, booking_id)
        await after_change(tx, business, old, new, self.now)
        if old and (
            new.status in ("cancelled", "no_show") or new.lines != old.lines or new.seats < old.seats
        ):
            await self._pass_on(business, old)
        if self.settings:
            await send_booking_notices(
                *(tx, self.settings, business, old, new),
                by_customer=self.by_customer,
                client=self.client,
                called_off=called_off,
            )
        return new

    async def _pass_on(self, business: Business, freed: Booking) -> None:
        """What it held goes to those with a claim, before anyone else can take it."""
        # A seat frees no teacher or room, unless it was the last that kept its session from being dropped.
        if not (freed.session_id and await classes.attendees(self.tx, business, freed.session_id)):
            await refit_after(self.tx, business, freed, self.now)
        await set_aside(self.tx, business, self.now, near=freed.start)


def _needs_approval(visit: Visit) -> bool:
    return any(part.service.approval for part in visit.parts)
