"""Jobs that post booking and helpdesk case updates into a chat."""

from contextlib import suppress
from uuid import UUID

from deskbell.chat.events.updates import BookingUpdateEvent, CaseUpdateEvent
from deskbell.chat.turn import run_locking_turn, run_turn
from deskbell.conversations.service import BOOKING_UPDATED
from deskbell.helpdesk.casework import CASE_CHANGED
from deskbell.infra.errors import NotFound
from deskbell.jobs.queue import Job
from deskbell.runtime import Runtime
from deskbell.tenants.service import get_business


async def _post_booking_updates(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    with suppress(NotFound):
        await run_locking_turn(BookingUpdateEvent(runtime, business, conversation_id))


async def _resume_case(runtime: Runtime, tenant_id: UUID, conversation_id: UUID) -> None:
    business = await get_business(runtime.database, tenant_id)
    with suppress(NotFound):
        await run_turn(CaseUpdateEvent(runtime, business, conversation_id))


POST_BOOKING_UPDATES = Job(BOOKING_UPDATED.name, _post_booking_updates)
RESUME_CASE = Job(CASE_CHANGED.name, _resume_case, concurrency=16, per_tenant=4)
