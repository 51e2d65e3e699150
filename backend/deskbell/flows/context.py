"""`TurnContext`, which the booking tools work with during one turn."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from msgspec.structs import replace

from deskbell.bookings.queries.bookings import list_conversation_bookings
from deskbell.bookings.schemas import ACTIVE_STATUSES, Booking
from deskbell.bookings.service import BookingService
from deskbell.conversations.context import ConversationContext
from deskbell.conversations.schemas import Chip
from deskbell.database.transaction import Transaction
from deskbell.escalation.schemas import EscalationPriority
from deskbell.flows.offers import TimeOffer
from deskbell.flows.state import Flow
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
    """A booking past every cap, for a person to make."""
    refused: bool = False
    """Something given in this turn could not be used, and a remark says why."""
    offer_person: bool = False
    needs_person_to_change: bool = False
    """The chat cannot make the change that was asked for, and a remark says why."""
    chips: tuple[Chip, ...] = ()
    """They go with the remarks, beside the chips of whatever is asked next."""

    @property
    def booking_service(self) -> BookingService:
        return BookingService.for_customer(self.tx, self.settings, self.business, self.client, self.now)

    def update_state(self, **changes: object) -> None:
        self.flow = self.flow.with_state(**changes)

    def update_amendment(self, **changes: object) -> None:
        self.update_state(amendment=replace(self.flow.state.amendment, **changes))

    def await_correction(self, detail: str, *, awaited: bool = True) -> None:
        others = tuple(each for each in self.flow.state.amendment.asking if each != detail)
        self.update_amendment(asking=(*others, detail) if awaited else others)

    def clear_answers(self, *steps: str) -> None:
        self.update_state(
            answers={name: given for name, given in self.flow.state.answers.items() if name not in steps}
        )

    def mark_reported(self, booking: Booking) -> None:
        """The visitor now knows how it stands, so only a later change is news."""
        others = {id_: start for id_, start in self.flow.state.told.items() if id_ != booking.id}
        self.update_state(
            told=others if booking.status == "cancelled" else others | {booking.id: booking.customer_start}
        )

    async def reload_bookings(self) -> None:
        bookings = await list_upcoming_bookings(self.tx, self.business, self.conversation.id, self.now)
        self.flow = replace(self.flow, bookings=bookings)

    def refuse(self, key: str, /, **values: object) -> None:
        self.refused = True
        self.remark(key, **values)
