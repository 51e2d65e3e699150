"""What a replay needs besides the chat: a business, its owner's actions, and background jobs."""

from uuid import UUID

from msgspec.structs import replace

from deskbell.bookings.classes import list_sessions
from deskbell.bookings.jobs import SEND_REMINDER, SEND_WAITLIST_OFFERS
from deskbell.bookings.queries.bookings import list_conversation_bookings
from deskbell.bookings.schemas import Booking
from deskbell.bookings.service import BookingService
from deskbell.business_settings.business_file import Blueprint, read_starter_helpdesk
from deskbell.business_settings.service import apply_blueprint
from deskbell.chat.jobs import POST_BOOKING_UPDATES
from deskbell.flows.template import ExampleConversation, ExampleOwnerAction, FlowTemplate
from deskbell.infra import clock
from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id
from deskbell.replay.queries import find_due_reminder
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.labels import LANGUAGES
from deskbell.tenants.schemas import BusinessProfile, Key
from deskbell.tenants.service import get_business
from deskbell.tenants.services_and_staff import StaffMember

_EXAMPLE_PROFILE = {
    "name": "Example",
    "timezone": "UTC",
    "locale": "en-GB",
    "currency": "GBP",
    "owner_email": "owner@example.com",
    "address": "1 Example Street",
    "widget": {"languages": LANGUAGES},
}


async def create_example_business(
    runtime: Runtime, source: FlowTemplate | Blueprint, example: ExampleConversation
) -> Business:
    blueprint = _starter_blueprint(source, example) if isinstance(source, FlowTemplate) else source
    blueprint = replace(blueprint, slug=f"example-{new_id().hex}")
    return await get_business(runtime.database, await apply_blueprint(runtime.database, blueprint))


def _starter_blueprint(template: FlowTemplate, example: ExampleConversation) -> Blueprint:
    starter = template.starter
    profile = _EXAMPLE_PROFILE | to_plain({"hours": starter.hours, "booking": starter.booking})
    return Blueprint(
        slug="",
        profile=from_plain(profile, BusinessProfile),
        template=template,
        stock=None,
        resources=starter.resources,
        staff=[StaffMember(key=Key(f"staff-{n}"), name=name) for n, name in enumerate(example.staff)],
        services=starter.services,
        helpdesk=None,
        starter_helpdesk=read_starter_helpdesk(template),
        starter_hours=False,
        starter_services=False,
    )


async def run_owner_action(
    runtime: Runtime, business: Business, action: ExampleOwnerAction, conversation_id: UUID
) -> None:
    async with runtime.database.transaction(business.id) as tx:
        service = BookingService.for_staff(tx, runtime.settings, business)
        await _apply_owner_action(service, action, conversation_id)
    await POST_BOOKING_UPDATES.run(runtime, business.id, conversation_id)


async def _apply_owner_action(
    service: BookingService, action: ExampleOwnerAction, conversation_id: UUID
) -> list[Booking]:
    tx = service.tx
    business = service.business
    now = service.now
    if action.does in ("approve", "decline"):
        made = await list_conversation_bookings(tx, business, conversation_id)
        if not (requests := [each.id for each in made if each.status == "awaiting_approval"]):
            raise BadInput("this chat has no request to answer")
        return [await service.answer_request(each, approved=action.does == "approve") for each in requests]
    at = action.at
    sessions = await list_sessions(tx, business, (at.date(), at.date()), now) if at else []
    if not (session := next((each for each in sessions if each.start.replace(tzinfo=None) == at), None)):
        raise BadInput("no class starts `at` that time")
    if action.does == "substitute":
        return await service.substitute_teacher(session.id, action.staff or "")
    return await service.cancel_session(session.id)


async def run_due_jobs(runtime: Runtime, business: Business) -> None:
    """Sends waitlist offers and reminders, because no worker runs during a replay."""
    await SEND_WAITLIST_OFFERS.run(runtime, business.id, business.id)
    while True:
        async with runtime.database.transaction(business.id) as tx:
            due = await find_due_reminder(tx, clock.now())
        if not due:
            return
        await SEND_REMINDER.run(runtime, business.id, due)
