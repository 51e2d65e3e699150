"""What happens around an example conversation: its business, its owner's deeds, and the jobs that follow."""

from uuid import UUID

from msgspec.structs import replace

from deskbell.chat.news import TELL_DECISIONS
from deskbell.flows.examples import Deed, Example
from deskbell.flows.template import Template
from deskbell.infra import clock
from deskbell.infra.codec import from_plain, to_plain
from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_id
from deskbell.infra.runtime import Runtime
from deskbell.scheduling.booking import Booking, bookings_made_in
from deskbell.scheduling.classes import list_sessions
from deskbell.scheduling.following_up import FOLLOW_UP
from deskbell.scheduling.offering import OFFER_FREED_TIME
from deskbell.scheduling.service import BookingService
from deskbell.setup.applying import apply_blueprint
from deskbell.setup.business_file import Blueprint, starter_helpdesk
from deskbell.tenants.business import Business, find_business
from deskbell.tenants.languages import LANGUAGES
from deskbell.tenants.profile import Key, Person, Profile

_PROFILE = {
    "name": "Example",
    "timezone": "UTC",
    "locale": "en-GB",
    "currency": "GBP",
    "owner_email": "owner@example.com",
    "address": "1 Example Street",
    "widget": {"languages": LANGUAGES},
}


async def open_business(runtime: Runtime, source: Template | Blueprint, example: Example) -> Business:
    blueprint = _from_the_starter(source, example) if isinstance(source, Template) else source
    blueprint = replace(blueprint, slug=f"example-{new_id().hex}")
    return await find_business(runtime.database, await apply_blueprint(runtime.database, blueprint))


def _from_the_starter(template: Template, example: Example) -> Blueprint:
    starter = template.starter
    return Blueprint(
        slug="",
        profile=from_plain(
            _PROFILE | to_plain({"hours": starter.hours, "booking": starter.booking}), Profile
        ),
        template=template,
        stock=None,
        resources=starter.resources,
        staff=[Person(key=Key(f"staff-{number}"), name=name) for number, name in enumerate(example.staff)],
        services=starter.services,
        helpdesk=None,
        starter_helpdesk=starter_helpdesk(template),
        starter_hours=False,
        starter_services=False,
    )


async def act_as_owner(runtime: Runtime, business: Business, deed: Deed, conversation_id: UUID) -> None:
    async with runtime.database.transaction(business.id) as tx:
        await _do(BookingService.for_staff(tx, runtime.settings, business), deed, conversation_id)
    await TELL_DECISIONS.run(runtime, business.id, conversation_id)


async def _do(service: BookingService, deed: Deed, conversation_id: UUID) -> list[Booking]:
    tx, business, now = service.tx, service.business, service.now
    if deed.does in ("approve", "decline"):
        made = await bookings_made_in(tx, business, conversation_id)
        if not (requests := [each.id for each in made if each.status == "awaiting_approval"]):
            raise BadInput("this chat has no request to answer")
        return [await service.answer_request(each, approved=deed.does == "approve") for each in requests]
    sessions = await list_sessions(tx, business, (deed.at.date(), deed.at.date()), now) if deed.at else []
    if not (session := next((each for each in sessions if each.start.replace(tzinfo=None) == deed.at), None)):
        raise BadInput("no class starts `at` that time")
    if deed.does == "substitute":
        return await service.substitute(session.id, deed.staff or "")
    return await service.call_off(session.id)


async def run_due_jobs(runtime: Runtime, business: Business) -> None:
    """No worker runs during a replay."""
    await OFFER_FREED_TIME.run(runtime, business.id, business.id)
    while due := await _due_for_follow_up(runtime, business):
        await FOLLOW_UP.run(runtime, business.id, due)


async def _due_for_follow_up(runtime: Runtime, business: Business) -> UUID | None:
    query = "SELECT id FROM bookings WHERE follow_up_at <= $1 AND email IS NOT NULL LIMIT 1"
    async with runtime.database.transaction(business.id) as tx:
        due: UUID | None = await tx.sql.fetchval(query, clock.now())
    return due
