"""Gives the sample businesses a history, by running scripted conversations on earlier days."""

import asyncio
import dataclasses
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from functools import partial

from msgspec.structs import replace

from deskbell.bookings.queries.bookings import list_bookings
from deskbell.bookings.service import BookingService
from deskbell.chat.events.greeting import start_conversation
from deskbell.chat.events.visitor import Visitor, VisitorMessage, send_message
from deskbell.conversations.queries import list_conversations
from deskbell.conversations.schemas import InboxFilters, Turn
from deskbell.demo.businesses import SAMPLE_BUSINESSES, SOFTWARE_COMPANY_SLUG
from deskbell.infra import clock
from deskbell.infra.errors import AppError
from deskbell.mail.service import can_send_email
from deskbell.runtime import Runtime
from deskbell.tenants.business import Business
from deskbell.tenants.service import get_business

# Each starts a booking, and follows it as far as the step that it names.
BOOK = "[done]"
LEAVE_DETAILS = "[slots]"
VIEW_TIMES = "[contact]"

# How many days ago each came, their name, and what they said.
VisitorScript = list[tuple[int, str, list[str]]]
_COMMON_SCRIPT: VisitorScript = [
    (12, "Priya Nair", ["When are you open?", BOOK]),
    (9, "Tom Becker", [BOOK]),
    (9, "Elena Rossi", ["Are you hiring?", VIEW_TIMES]),
    (6, "Omar Haddad", [BOOK]),
    (2, "Grace Liu", ["Where are you?", LEAVE_DETAILS]),
    (1, "Jonas Weber", [BOOK]),
    (1, "Amara Okoye", [BOOK]),
    (0, "Lucy Hart", ["Can I talk to a person?", "Lucy Hart, lucy.hart@example.com"]),
]
_BLANK_CHARTS_MESSAGES = ["[agent:get_help]", "the charts on my dashboard are blank"]
_HELPDESK_SCRIPT: VisitorScript = [
    (5, "Ivo", [*_BLANK_CHARTS_MESSAGES, "that worked"]),
    (3, "Mei", _BLANK_CHARTS_MESSAGES),
]
_STEP_ANSWERS = {
    "staff": "anyone",
    "urgency": "no rush",
    "address": "16 Oak St, Minneapolis 55401",
    "photo": "skip",
    "patient": "been before",
    "pain": "no pain",
    "topic": "Setting up our first report",
    "waiver": "I agree",
    "confirm": "yes",
}
_MAX_STEPS = 10


@dataclasses.dataclass
class _ScriptedVisitor:
    runtime: Runtime
    visitor: Visitor
    name: str
    sent: int = 0

    async def send(self, text: str | None = None, chip: str | None = None) -> Turn:
        self.sent += 1
        message = VisitorMessage(client_id=str(self.sent), text=text, chip=chip)
        return await send_message(self.runtime, self.visitor, message)

    async def play(self, line: str) -> None:
        if line in (BOOK, LEAVE_DETAILS, VIEW_TIMES):
            await self._book(until=line[1:-1])
        else:
            await (self.send(chip=line[1:-1]) if line.startswith("[") else self.send(line))

    async def _book(self, until: str) -> None:
        services = list(self.visitor.business.services)
        email = self.name.lower().replace(" ", ".")
        answers = _STEP_ANSWERS | {
            "contact": f"{self.name}, {email}@example.com, +1 612 555 01{len(email):02}"
        }
        turn = await self.send(chip=f"service:{services[len(email) % len(services)]}")
        for _ in range(_MAX_STEPS):
            times = [chip.id for message in turn.messages for chip in message.chips if chip.start]
            if turn.step == until or not (times or turn.step in answers):
                return
            turn = await (self.send(chip=times[0]) if times else self.send(answers[turn.step or ""]))


async def create_history(runtime: Runtime, business: Business, now: datetime) -> None:
    for days_ago, name, lines in _COMMON_SCRIPT + _HELPDESK_SCRIPT * (business.slug == SOFTWARE_COMPANY_SLUG):
        evening = (now.astimezone(business.zone) - timedelta(days=days_ago)).replace(hour=21)
        # The owner may already be changing the settings.
        with clock.freeze(min(evening, now)), suppress(AppError):
            opening = await start_conversation(runtime, business, None, None, None)
            guest = _ScriptedVisitor(runtime, Visitor(business, opening.id, opening.token, None), name)
            for line in lines:
                await guest.play(line)
    with suppress(AppError):
        async with runtime.database.transaction(business.id) as tx:
            service = BookingService.silent(tx, business)
            earlier = partial(list_bookings, tx, business, beyond=now - timedelta(days=1), backwards=True)
            for request in (await earlier("awaiting_approval")).items:
                await service.answer_request(request.id, approved=True)
            past = await earlier("confirmed")
            for number, booking in enumerate(past.items):
                await service.record_attendance(booking.id, came=number != 1)


async def _create_missing_histories(runtime: Runtime) -> None:
    for slug in SAMPLE_BUSINESSES:
        business = await get_business(runtime.database, slug)
        async with runtime.database.transaction(business.id) as tx:
            is_new = not (await list_conversations(tx, InboxFilters(), limit=1)).items
        if is_new:
            await create_history(runtime, business, clock.now())


@asynccontextmanager
async def create_histories_in_background(runtime: Runtime) -> AsyncIterator[None]:
    """Creates missing histories while the server runs, with no LLM. Does nothing if email would be sent."""
    if can_send_email(runtime.settings):
        yield
        return
    settings = replace(runtime.settings, main_model=None, small_model=None)
    task = asyncio.create_task(_create_missing_histories(dataclasses.replace(runtime, settings=settings)))
    try:
        yield
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task
