"""`TurnContext`, which the booking tools work with during one turn."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from msgspec.structs import replace

from deskbell.bookings.holds import release_hold
from deskbell.bookings.queries.bookings import list_conversation_bookings
from deskbell.bookings.queries.waitlist import has_open_waitlist_entries
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking
from deskbell.bookings.service import BookingService
from deskbell.bookings.waitlist_holds import hold_for_waitlist
from deskbell.contacts.schemas import ContactDetails
from deskbell.conversations.context import ConversationContext
from deskbell.conversations.schemas import Chip
from deskbell.database.transaction import Transaction
from deskbell.escalation.schemas import EscalationPriority
from deskbell.flows.descriptions import booking_placeholders
from deskbell.flows.offers import TimeOffer
from deskbell.flows.state import ChangeKind, Flow, FlowState
from deskbell.flows.versions import load_template
from deskbell.tenants.business import Business
from deskbell.tickets.schemas import TicketFindings


async def list_upcoming_bookings(
    tx: Transaction, business: Business, conversation_id: UUID, now: datetime
) -> tuple[Booking, ...]:
    made = await list_conversation_bookings(tx, business, conversation_id)
    return tuple(each for each in made if each.status in ACTIVE_STATUSES and each.end > now)


@dataclass(kw_only=True)
class TurnContext(ConversationContext):
    flow: Flow
    offer: TimeOffer | None = None
    needs_person: EscalationPriority | None = None
    """The template wants a person for an answer given in this turn."""
    handed_over: TicketFindings | None = None
    """A booking past every limit, for a person to make."""
    refused: bool = False
    """Something given in this turn could not be used, and a remark says why."""
    offer_person: bool = False
    needs_person_to_change: bool = False
    """The chat cannot make the change that was asked for, and a remark says why."""
    chips: tuple[Chip, ...] = ()
    """They go with the remarks, beside the chips of whatever is asked next."""

    @property
    def state(self) -> FlowState:
        return self.flow.state

    @property
    def booking_service(self) -> BookingService:
        return BookingService.for_customer(self.tx, self.settings, self.business, self.client, self.now)

    def update_state(self, **changes: object) -> None:
        self.flow = self.flow.with_state(**changes)

    def update_amendment(self, **changes: object) -> None:
        self.update_state(amendment=replace(self.state.amendment, **changes))

    def await_correction(self, detail: str, *, awaited: bool = True) -> None:
        others = tuple(each for each in self.state.amendment.asking if each != detail)
        self.update_amendment(asking=(*others, detail) if awaited else others)

    def clear_answers(self, *steps: str) -> None:
        answers = {name: given for name, given in self.state.answers.items() if name not in steps}
        self.update_state(answers=answers)

    def mark_reported(self, booking: Booking) -> None:
        """Records that the visitor knows how a booking stands, so that only a later change is reported."""
        told = {id_: start for id_, start in self.state.told.items() if id_ != booking.id}
        if booking.status != "cancelled":
            told[booking.id] = booking.customer_start
        self.update_state(told=told)

    async def reload_bookings(self) -> None:
        bookings = await list_upcoming_bookings(self.tx, self.business, self.conversation.id, self.now)
        self.flow = replace(self.flow, bookings=bookings)

    async def untranslated_flow(self) -> Flow:
        """The flow in the template's own words, in which a booking's answers are stored for the owner."""
        template = await load_template(self.tx, self.conversation.flow_version)
        return replace(self.flow, template=template, language="en")

    async def reset_flow(self, step: str | None = None, change: ChangeKind | None = None) -> None:
        """Ends the flow and releases its hold, or starts a new one at `step`."""
        old = self.state
        if old.holding_since:
            await release_hold(self.tx, self.conversation.id)
            if await has_open_waitlist_entries(self.tx):
                await hold_for_waitlist(self.tx, self.business, self.now)
        # Who the visitor is stays known, as does what they booked and how long they have been holding times.
        state = FlowState(
            step=step,
            change=change,
            contact=old.contact,
            email_meant=old.email_meant,
            holding_since=old.holding_since,
            has_booked=old.has_booked,
            requests=old.requests,
            paying=old.paying,
            told=old.told,
            waiting=old.waiting,
            own_contact=old.own_contact,
            takes_deposits=old.takes_deposits,
        )
        self.flow = replace(self.flow, state=state)

    def set_contact(self, contact: ContactDetails) -> None:
        self.update_state(contact=contact)
        self.conversation.name = contact.name
        self.conversation.email = contact.email
        self.conversation.phone = contact.phone

    def remark_booking(self, key: str, booking: Booking) -> None:
        self.remark(key, **booking_placeholders(self.flow, booking))

    def refuse(self, key: str, /, *, offer_person: bool = False, **values: object) -> None:
        """Says why something that the visitor gave cannot be used."""
        self.refused = True
        self.offer_person |= offer_person
        self.remark(key, **values)
