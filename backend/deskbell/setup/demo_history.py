"""A past for the demo's businesses: scripted visitors who talk to the real assistant, on earlier days."""

import asyncio
import dataclasses
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from functools import partial

from msgspec.structs import replace

from deskbell.chat.greeting import start_conversation
from deskbell.chat.visitor_events import Sent, Visitor, take_turn
from deskbell.conversations.inbox import list_conversations
from deskbell.conversations.messages import Turn
from deskbell.infra import clock
from deskbell.infra.errors import Refusal
from deskbell.infra.runtime import Runtime
from deskbell.mail.outbox import can_send
from deskbell.scheduling.booking import list_bookings
from deskbell.scheduling.service import BookingService
from deskbell.setup.demo import SAMPLES, SOFTWARE_COMPANY
from deskbell.tenants.business import Business, find_business

BOOK, LEAVE_DETAILS, LOOK = "[done]", "[slots]", "[contact]"
"""Each starts a booking, and follows it as far as the step that it names."""

# How many days ago each came, their name, and what they said.
Script = list[tuple[int, str, list[str]]]
_EVERYWHERE: Script = [
    (12, "Priya Nair", ["When are you open?", BOOK]),
    (9, "Tom Becker", [BOOK]),
    (9, "Elena Rossi", ["Are you hiring?", LOOK]),
    (6, "Omar Haddad", [BOOK]),
    (2, "Grace Liu", ["Where are you?", LEAVE_DETAILS]),
    (1, "Jonas Weber", [BOOK]),
    (1, "Amara Okoye", [BOOK]),
    (0, "Lucy Hart", ["Can I talk to a person?", "Lucy Hart, lucy.hart@example.com"]),
]
_CHARTS = ["[agent:get_help]", "the charts on my dashboard are blank"]
_WITH_A_HELPDESK: Script = [(5, "Ivo", [*_CHARTS, "that worked"]), (3, "Mei", _CHARTS)]
_ANSWERS = {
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
_MOST_STEPS = 10


class _Guest:
    def __init__(self, runtime: Runtime, visitor: Visitor, name: str) -> None:
        self._runtime, self._visitor, self._name, self._sent = runtime, visitor, name, 0

    async def send(self, text: str | None = None, chip: str | None = None) -> Turn:
        self._sent += 1
        sent = Sent(client_id=str(self._sent), text=text, chip=chip)
        return await take_turn(self._runtime, self._visitor, sent)

    async def play(self, line: str) -> None:
        if line in (BOOK, LEAVE_DETAILS, LOOK):
            await self._book(until=line[1:-1])
        else:
            await (self.send(chip=line[1:-1]) if line.startswith("[") else self.send(line))

    async def _book(self, until: str) -> None:
        services, email = list(self._visitor.business.services), self._name.lower().replace(" ", ".")
        answers = _ANSWERS | {"contact": f"{self._name}, {email}@example.com, +1 612 555 01{len(email):02}"}
        turn = await self.send(chip=f"service:{services[len(email) % len(services)]}")
        for _ in range(_MOST_STEPS):
            times = [chip.id for message in turn.messages for chip in message.chips if chip.start]
            if turn.step == until or not (times or turn.step in answers):
                return
            turn = await (self.send(chip=times[0]) if times else self.send(answers[turn.step or ""]))


async def add_history(runtime: Runtime, business: Business, now: datetime) -> None:
    for days_ago, name, lines in _EVERYWHERE + _WITH_A_HELPDESK * (business.slug == SOFTWARE_COMPANY):
        evening = (now.astimezone(business.zone) - timedelta(days=days_ago)).replace(hour=21)
        # The owner may already be changing the settings.
        with clock.stopped_at(min(evening, now)), suppress(Refusal):
            opening = await start_conversation(runtime, business, None, None, None)
            guest = _Guest(runtime, Visitor(business, opening.id, opening.token, None), name)
            for line in lines:
                await guest.play(line)
    with suppress(Refusal):
        async with runtime.database.transaction(business.id) as tx:
            service = BookingService.silent(tx, business)
            earlier = partial(list_bookings, tx, business, beyond=now - timedelta(days=1), backwards=True)
            for request in (await earlier("awaiting_approval")).items:
                await service.answer_request(request.id, approved=True)
            past = await earlier("confirmed")
            for number, booking in enumerate(past.items):
                await service.record_attendance(booking.id, came=number != 1)


async def _add_histories(runtime: Runtime) -> None:
    for slug in SAMPLES:
        business = await find_business(runtime.database, slug)
        async with runtime.database.transaction(business.id) as tx:
            is_new = not (await list_conversations(tx, limit=1)).items
        if is_new:
            await add_history(runtime, business, clock.now())


@asynccontextmanager
async def adding_histories(runtime: Runtime) -> AsyncIterator[None]:
    """Beside the server, which need not wait. It pays no model, and is left out where mail would be sent."""
    if can_send(runtime.settings):
        yield
        return
    settings = replace(runtime.settings, main_model=None, small_model=None)
    adding = asyncio.create_task(_add_histories(dataclasses.replace(runtime, settings=settings)))
    try:
        yield
    finally:
        adding.cancel()
        with suppress(asyncio.CancelledError):
            await adding
