"""Jobs that post booking, ticket and helpdesk case updates into a chat."""

from contextlib import suppress
from uuid import UUID

from deskbell.chat.events.tickets import TicketUpdateEvent
from deskbell.chat.events.updates import BookingUpdateEvent, CaseUpdateEvent
from deskbell.chat.turn import run_locking_turn, run_turn
from deskbell.conversations.service import BOOKING_UPDATED
from deskbell.helpdesk.casework import CASE_CHANGED
from deskbell.infra.errors import NotFound
from deskbell.jobs.queue import Job
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business
from deskbell.tickets.queries import list_untold_conversation_ids
from deskbell.tickets.reporters import TICKET_STATUS_CHANGED

TICKET_UPDATE_BATCH_SIZE = 100


async def _post_booking_updates(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    with suppress(NotFound):
        await run_locking_turn(BookingUpdateEvent(runtime, business, conversation_id))


async def _post_ticket_updates(runtime: Runtime, tenant_id: UUID, ticket_id: UUID) -> None:
    """Queues itself again after a full batch, so that other work gets its turn."""
    business = await get_business(runtime.database, tenant_id)
    async with runtime.database.transaction(tenant_id) as tx:
        untold = await list_untold_conversation_ids(tx, ticket_id, TICKET_UPDATE_BATCH_SIZE)
    for conversation_id in untold:
        with suppress(NotFound):
            await run_locking_turn(TicketUpdateEvent(runtime, business, conversation_id))
    if len(untold) == TICKET_UPDATE_BATCH_SIZE:
        async with runtime.database.transaction(tenant_id) as tx:
            await TICKET_STATUS_CHANGED.enqueue(tx, ticket_id)


async def _resume_case(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    with suppress(NotFound):
        await run_turn(CaseUpdateEvent(runtime, business, conversation_id))


POST_BOOKING_UPDATES = Job(BOOKING_UPDATED.name, _post_booking_updates)
POST_TICKET_UPDATES = Job(TICKET_STATUS_CHANGED.name, _post_ticket_updates)
RESUME_CASE = Job(CASE_CHANGED.name, _resume_case, concurrency=16, per_tenant=4)
