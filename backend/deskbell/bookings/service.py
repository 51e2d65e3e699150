"""Creates, moves, edits and cancels bookings, for every surface.

Each operation takes the lock, checks the rules, writes, and ends in `_finish_change`, which compares the
booking before and after to decide on notifications, webhooks and jobs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from operator import attrgetter
from typing import Self
from uuid import UUID

from msgspec.structs import replace

from deskbell.availability.rules import RuleSet
from deskbell.availability.spans import to_minute
from deskbell.availability.visits import Visit
from deskbell.bookings import availability, classes, holds
from deskbell.bookings.availability import find_plan
from deskbell.bookings.cancellation_policy import (
    can_customer_change,
    cancel_deposit,
    forfeits_deposit,
    update_refund_terms_after_move,
)
from deskbell.bookings.classes import rebuild_schedule, rebuild_schedule_if_needed
from deskbell.bookings.collisions import accept_collisions, describe_collisions, find_unavailable_staff
from deskbell.bookings.notifications import notify_booking_change, notify_owner_of_note, remove_phone_tasks
from deskbell.bookings.queries import bookings as queries
from deskbell.bookings.queries.bookings import get_booking
from deskbell.bookings.queries.busy_times import delete_occupancies
from deskbell.bookings.queries.classes import list_attendees
from deskbell.bookings.queries.locks import lock_bookings, reload_business_if_changed
from deskbell.bookings.reminders import MIN_REMINDER_DELAY, schedule_reminders
from deskbell.bookings.schemas import (
    ACTIVE_STATUSES,
    MOVABLE_STATUSES,
    AlreadyAtThatTime,
    Booking,
    BookingAnswer,
    BookingDetails,
    BookingRequest,
    BookingStatus,
    Hold,
    OverrideRequired,
    TimeNotFree,
    booking_details,
    replace_answer,
)
from deskbell.bookings.signals import enqueue_calendar_sync, enqueue_waitlist_check
from deskbell.bookings.staff_overrides import find_strictest_rule_set
from deskbell.bookings.waitlist_holds import hold_for_waitlist, lock_and_expire_holds
from deskbell.conversations.service import notify_booking_updated
from deskbell.database.transaction import Transaction
from deskbell.infra import clock
from deskbell.infra.errors import Conflict
from deskbell.infra.settings import Settings
from deskbell.mail.queries import cancel_emails_about, supersede_booking_emails
from deskbell.tenants.business import Business
from deskbell.webhooks.deliveries import emit_webhook_event
from deskbell.webhooks.schemas import WebhookEventType


@dataclass(frozen=True)
class BookingService:
    """Acts for one party, in one transaction. Make it with `for_customer`, `for_staff` or `silent`."""

    tx: Transaction
    business: Business
    settings: Settings | None
    """With None, nobody is notified."""
    by_customer: bool = False
    client: str | None = None
    """The customer's network address, for rate limits. None lifts them."""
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
        """Enforces listed times, the cut-off, approval and the refund policy, and notifies the owner too."""
        return cls(tx, business, settings, by_customer=True, client=client, now=now or clock.now())

    @classmethod
    def for_staff(
        cls, tx: Transaction, settings: Settings, business: Business, *, notify: bool = True
    ) -> Self:
        return cls(tx, business, settings if notify else None)

    @classmethod
    def silent(cls, tx: Transaction, business: Business) -> Self:
        """Has staff's rights and notifies nobody."""
        return cls(tx, business, None)

    async def book(
        self,
        request: BookingRequest,
        *,
        as_request: bool = False,
        to_be_paid: bool = False,
        held: Hold | None = None,
    ) -> Booking:
        """Replaces `held` or the conversation's hold. With `as_request`, staff need approval too."""
        self.business.require_open()
        status: BookingStatus = "confirmed"
        if to_be_paid:
            status = "awaiting_payment"
        elif request.past_cap or ((self.by_customer or as_request) and _needs_approval(request.visit)):
            status = "awaiting_approval"
        own_hold, _ = await lock_and_expire_holds(self.tx, self.business, self.now, request.conversation_id)
        held = held or own_hold
        hold_id = held.id if held else None
        rules = await self._choose_rule_set(request.visit, request.start, request.rules, hold_id)
        request = replace(request, rules=rules)
        booking_id = await holds.create_booking(self.tx, self.business, request, self.now, status, held)
        if rules == "overlap_only":
            await accept_collisions(self.tx, self.business, booking_id, self.now)
        return await self._finish_change(booking_id, None)

    async def move(
        self,
        booking_id: UUID,
        start: datetime,
        *,
        staff: str | None = None,
        instead_of: str | None = None,
        rules: RuleSet = "ignore_grid_and_notice",
    ) -> Booking:
        """Keeps the booking's own length, buffers and price. `rules` are the fewest that staff accept."""
        await lock_and_expire_holds(self.tx, self.business, self.now)
        old = await self._lock_booking(booking_id, MOVABLE_STATUSES)
        self._check_cutoff(old)
        if not (people := {line.staff for line in old.lines if instead_of in (None, line.staff)}):
            raise Conflict("Someone has just given this booking to another person.")
        if start.timestamp() == old.customer_start.timestamp() and (not staff or people == {staff}):
            raise AlreadyAtThatTime
        visit = await availability.load_booked_visit(self.tx, self.business, old, staff, instead_of)
        rules = await self._choose_rule_set(visit, start, rules, old.id)
        plan = await find_plan(self.tx, self.business, visit, start, self.now, rules=rules, replacing=old.id)
        # A time that the owner has not seen needs approval as the first did.
        status = "awaiting_approval" if self.by_customer and _needs_approval(visit) else old.status
        await queries.update_plan(self.tx, old.id, plan, status, overridden=rules == "overlap_only")
        if rules == "overlap_only":
            await accept_collisions(self.tx, self.business, old.id, self.now)
        await update_refund_terms_after_move(self.tx, old, plan, self.now, by_customer=self.by_customer)
        return await self._finish_change(old.id, old)

    async def reassign(
        self, booking_id: UUID, staff: str | None = None, *, instead_of: str | None = None
    ) -> Booking:
        """Keeps the time, and gives the booking to `staff` or to whoever else is free.

        They replace `instead_of`, or else those who cannot do their part, or else everyone.
        """
        await lock_and_expire_holds(self.tx, self.business, self.now)
        old = await self._lock_booking(booking_id, MOVABLE_STATUSES)
        if old.session_id:
            raise Conflict("This is a seat in a class: give the class a substitute instead.")
        leaving = {line.calendar_id for line in old.lines if instead_of in (None, line.staff)}
        if len(leaving) > 1:
            leaving = await find_unavailable_staff(self.tx, self.business, old.id, self.now) or leaving
        visit = await availability.load_reassigned_visit(self.tx, self.business, old, staff, leaving)
        plan = await find_plan(
            self.tx,
            self.business,
            visit,
            old.start,
            self.now,
            rules="ignore_grid_and_notice",
            replacing=old.id,
        )
        if [line.calendar.id for line in plan.lines] == [line.calendar_id for line in old.lines]:
            raise Conflict("Nobody else can take this booking.")
        arrival = old.arrives_by and (to_minute(old.customer_start), to_minute(old.arrives_by))
        await queries.update_plan(
            self.tx, old.id, replace(plan, arrival=arrival), old.status, overridden=False
        )
        return await self._finish_change(old.id, old)

    async def edit(self, booking_id: UUID, details: BookingDetails) -> Booking:
        """Seats keep the price at which they were booked. Raises TimeNotFree if too few are free."""
        await lock_and_expire_holds(self.tx, self.business, self.now)
        old = await self._lock_booking(booking_id, ACTIVE_STATUSES)
        if details == booking_details(old):
            return old
        if details.seats > old.seats:
            most = await availability.max_seats(self.tx, self.business, old, self.now)
            if details.seats > most:
                raise TimeNotFree
        await queries.update_details(self.tx, old.id, details)
        return await self._finish_change(old.id, old)

    async def set_note(self, booking_id: UUID, note: BookingAnswer) -> Booking:
        """A note is for the business alone, and is in no calendar or reminder."""
        old = await self._lock_booking(booking_id, ACTIVE_STATUSES)
        await queries.update_answers(self.tx, old.id, replace_answer(old.answers, note))
        new = await get_booking(self.tx, self.business, old.id)
        self.tx.notify(self.business.id)
        if new.was_confirmed:
            await emit_webhook_event(self.tx, "booking.updated", new.id, new)
        if self.settings and self.by_customer:
            await notify_owner_of_note(self.tx, self.settings, self.business, new)
        return new

    async def cancel(self, booking_id: UUID) -> Booking:
        old = await self._lock_booking(booking_id, ACTIVE_STATUSES)
        self._check_cutoff(old)
        forfeit = self.by_customer and forfeits_deposit(old, self.now)
        return await self._set_status(old, "cancelled", keep_deposit=forfeit)

    async def answer_request(self, booking_id: UUID, *, approved: bool, anyway: bool = False) -> Booking:
        """Approves or declines a request. One that no longer fits is approved only with `anyway`."""
        old = await self._lock_booking(booking_id, ["awaiting_approval"])
        if approved and (why := await describe_collisions(self.tx, self.business, old.id, self.now)):
            if not anyway:
                raise OverrideRequired(f"This request no longer fits: {why}.")
            await accept_collisions(self.tx, self.business, old.id, self.now)
        return await self._set_status(old, "confirmed" if approved else "cancelled")

    async def mark_paid(self, booking_id: UUID) -> Booking:
        """A booking that awaits payment keeps its time until this or `cancel`: it never expires."""
        old = await self._lock_booking(booking_id, ["awaiting_payment"])
        services = [self.business.services.get(line.service) for line in old.lines]
        to_approve = any(service and service.approval for service in services)
        return await self._set_status(old, "awaiting_approval" if to_approve else "confirmed")

    async def record_attendance(self, booking_id: UUID, *, came: bool) -> Booking:
        """A no-show frees its time. Correcting one takes the time back, and is refused if that has gone."""
        await lock_and_expire_holds(self.tx, self.business, self.now)
        old = await self._lock_booking(booking_id, ["confirmed", "completed", "no_show"])
        if old.customer_start > self.now:
            raise Conflict("This booking has not begun yet.")
        if came and old.status == "no_show":
            await availability.undo_no_show(self.tx, self.business, old, self.now)
        return await self._set_status(old, "completed" if came else "no_show")

    async def accept_collisions(self, booking_id: UUID) -> Booking:
        """Keeps the booking in spite of its current collisions, as far as they can be accepted."""
        await self._lock_booking(booking_id, ACTIVE_STATUSES)
        await accept_collisions(self.tx, self.business, booking_id, self.now)
        await queries.mark_overridden(self.tx, booking_id)
        self.tx.notify(self.business.id)
        return await get_booking(self.tx, self.business, booking_id)

    async def cancel_session(self, session_id: UUID) -> list[Booking]:
        """Cancels one session of a class. Returns the bookings cancelled with it."""
        seats = await classes.cancel_session(self.tx, self.business, session_id, self.now)
        await rebuild_schedule(self.tx, self.business, self.now)
        return [await self._set_status(old, "cancelled", called_off=True) for old in seats]

    async def substitute_teacher(self, session_id: UUID, staff: str) -> list[Booking]:
        """Gives one session to another teacher. Returns the bookings that changed."""
        seats = await classes.change_teacher(self.tx, self.business, session_id, staff, self.now)
        await rebuild_schedule(self.tx, self.business, self.now)
        return [await self._finish_change(old.id, old) for old in seats]

    async def _lock_booking(self, booking_id: UUID, allowed: Sequence[str]) -> Booking:
        await lock_bookings(self.tx)
        booking = await get_booking(self.tx, self.business, booking_id)
        if booking.status not in allowed:
            state = booking.status.replace("no_show", "a no-show").replace("_", " ")
            raise Conflict(f"This booking is {state}, so that cannot be done.")
        return booking

    def _check_cutoff(self, booking: Booking) -> None:
        if self.by_customer and not can_customer_change(self.business, booking, self.now):
            raise Conflict("It is too late to change this booking.")

    async def _choose_rule_set(
        self, visit: Visit, start: datetime, fewest: RuleSet, replacing: UUID | None
    ) -> RuleSet:
        """The strictest rules that allow this time. A customer is bound by all of them."""
        if self.by_customer or fewest == "all":
            return "all"
        return await find_strictest_rule_set(
            self.tx, self.business, visit, start, self.now, anyway=fewest == "overlap_only", moving=replacing
        )

    async def _set_status(
        self, old: Booking, status: BookingStatus, *, keep_deposit: bool = False, called_off: bool = False
    ) -> Booking:
        if status == "cancelled" and old.deposit:
            await cancel_deposit(self.tx, old.id, old.deposit, keep=keep_deposit)
        if status in ("cancelled", "no_show"):
            await delete_occupancies(self.tx, old.id)
        await queries.update_status(self.tx, old.id, status)
        return await self._finish_change(old.id, old, called_off=called_off)

    async def _finish_change(
        self, booking_id: UUID, old: Booking | None, *, called_off: bool = False
    ) -> Booking:
        tx = self.tx
        business = self.business
        if newer := await reload_business_if_changed(tx, business):
            business = newer
            await rebuild_schedule(tx, business, self.now)
        new = await get_booking(tx, business, booking_id)
        await _run_side_effects(tx, business, old, new, self.now)
        if old and (
            new.status in ("cancelled", "no_show") or new.lines != old.lines or new.seats < old.seats
        ):
            await self._reallocate_freed_time(business, old)
        if self.settings:
            await notify_booking_change(
                tx,
                self.settings,
                business,
                old,
                new,
                by_customer=self.by_customer,
                client=self.client,
                called_off=called_off,
            )
        return new

    async def _reallocate_freed_time(self, business: Business, freed: Booking) -> None:
        """Gives freed time to classes, bookings without a room and the waitlist before anyone else."""
        # A seat frees no teacher or room, unless it was the last that kept its session from being dropped.
        if not (freed.session_id and await list_attendees(self.tx, business, freed.session_id)):
            await rebuild_schedule_if_needed(self.tx, business, freed, self.now)
        await hold_for_waitlist(self.tx, business, self.now, near=freed.start)


def _needs_approval(visit: Visit) -> bool:
    return any(part.service.approval for part in visit.parts)


async def _run_side_effects(
    tx: Transaction, business: Business, old: Booking | None, new: Booking, now: datetime
) -> None:
    tx.notify(business.id)
    if new.was_confirmed:
        await enqueue_calendar_sync(tx, new.id)
    if event := _webhook_event(old, new):
        await emit_webhook_event(tx, event, new.id, new)
    if old:
        await cancel_emails_about(tx, new.id)
        if (old.status, old.customer_start.timestamp()) != (new.status, new.customer_start.timestamp()):
            await supersede_booking_emails(tx, new.id)
            await remove_phone_tasks(tx, new.id)
        await enqueue_waitlist_check(tx)
        await notify_booking_updated(tx, old.conversation_id)
    if new.email and (old or new.status == "confirmed"):
        await schedule_reminders(tx, business, [new], now, after=now + MIN_REMINDER_DELAY)


def _webhook_event(old: Booking | None, new: Booking) -> WebhookEventType | None:
    """There are no events for a booking until it has been confirmed."""
    if not new.was_confirmed:
        return None
    if not old or not old.was_confirmed or (old.status, new.status) == ("awaiting_approval", "confirmed"):
        return "booking.confirmed"
    if new.status == "cancelled":
        return "booking.cancelled" if old.status != "cancelled" else None
    if old.lines != new.lines:
        return "booking.moved"
    details = attrgetter("name", "email", "phone", "seats", "answers")
    return "booking.updated" if details(old) != details(new) else None
