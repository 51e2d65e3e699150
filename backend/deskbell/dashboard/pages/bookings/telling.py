"""The booking service as a form asks for it, and telling the owner whether customers were told."""

from collections.abc import Sequence

from litestar import Response

from deskbell.dashboard.fields import Fields
from deskbell.dashboard.office import OfficeRequest
from deskbell.dashboard.words import counted
from deskbell.infra.database import Transaction
from deskbell.mail.outbox import can_send
from deskbell.scheduling.booking import Booking
from deskbell.scheduling.service import BookingService


async def service_for(request: OfficeRequest, tx: Transaction) -> BookingService:
    """It emails customers unless the form's box was cleared."""
    notify = (await Fields.of(request)).all("notify") != ["off"]
    return BookingService.for_staff(tx, request.runtime.settings, request.business, notify=notify)


def who_was_told(service: BookingService, bookings: Sequence[Booking]) -> str:
    """A sentence for the notice."""
    if not bookings:
        return ""
    if not (settings := service.settings):
        return "No email was sent."
    untold = sum(not (each.email and can_send(settings)) for each in bookings)
    if len(bookings) == 1:
        return "Please let the customer know." if untold else "We’re emailing the customer."
    return (
        f"Please tell {counted(untold, 'customer')} yourself: see Today."
        if untold
        else "We’re emailing everyone."
    )


def back(request: OfficeRequest, notice: str, otherwise: str) -> Response[str]:
    """Someone who is working through a list stays in it."""
    lists = {
        "clashes": request.link("bookings", "clashes"),
        "requests": request.link("bookings", show="requests"),
    }
    return request.done(notice.strip(), lists.get(request.query_params.get("back", ""), otherwise))
