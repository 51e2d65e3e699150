"""What the booking tools work with during one turn."""

from dataclasses import dataclass

from msgspec.structs import replace

from deskbell.conversations.exchange import Exchange
from deskbell.conversations.messages import Chip
from deskbell.escalation.tables import Priority
from deskbell.flows.bookings import coming_bookings
from deskbell.flows.offers import Offer
from deskbell.flows.state import Flow
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.service import BookingService
from deskbell.tickets.tables import Findings


@dataclass(kw_only=True)
class Desk(Exchange):
    flow: Flow
    offer: Offer | None = None
    needs_person: Priority | None = None
    """The template wants a person for an answer given in this turn."""
    handed_over: Findings | None = None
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

    def change(self, **changes: object) -> None:
        self.flow = self.flow.but(**changes)

    def amend(self, **changes: object) -> None:
        self.change(amendment=replace(self.flow.state.amendment, **changes))

    def await_correction(self, detail: str, *, awaited: bool = True) -> None:
        others = tuple(each for each in self.flow.state.amendment.asking if each != detail)
        self.amend(asking=(*others, detail) if awaited else others)

    def forget_answers(self, *steps: str) -> None:
        self.change(
            answers={name: given for name, given in self.flow.state.answers.items() if name not in steps}
        )

    def note_told(self, booking: Booking) -> None:
        """The visitor now knows how it stands, so only a later change is news."""
        others = {id_: start for id_, start in self.flow.state.told.items() if id_ != booking.id}
        self.change(
            told=others if booking.status == "cancelled" else others | {booking.id: booking.told_start}
        )

    async def reread_bookings(self) -> None:
        bookings = await coming_bookings(self.tx, self.business, self.conversation.id, self.now)
        self.flow = replace(self.flow, bookings=bookings)

    def refuse(self, key: str, /, **values: object) -> None:
        self.refused = True
        self.remark(key, **values)
