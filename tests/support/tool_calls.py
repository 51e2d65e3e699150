"""Turns whose tool calls the test chooses, so that a flow is tested apart from the reading of words."""

from uuid import UUID

import pytest

from deskbell.chat.decision import Decision
from deskbell.chat.events.visitor import MessageEvent
from deskbell.flows import calls
from deskbell.tools.policy import visitor_rights

PROPOSAL = "…"


def proposer(monkeypatch):
    """Returns `propose(visitor, *calls)`. Other messages and taps are decided as usual."""
    real_decide, proposed = MessageEvent.decide, {}

    async def decide(event, chat):
        if event.sent.text != PROPOSAL:
            return await real_decide(event, chat)
        event.rights, event._shown = visitor_rights(consented=proposed["consented"]), PROPOSAL
        return Decision(calls=proposed["calls"])

    async def propose(visitor, *batch, consented=True):
        proposed.update(calls=list(batch), consented=consented)
        return await visitor.say(PROPOSAL)

    monkeypatch.setattr(MessageEvent, "decide", decide)
    return propose


def yoga(seats, **more):
    """A class with one session a week."""
    timetable = [{"when": "tue 11:00"}]
    return {
        "key": "yoga",
        "name": "Yoga",
        "minutes": 60,
        "price": "10.00",
        "seats": seats,
        "timetable": timetable,
    } | more


async def reach_summary(propose, visitor, *more, service="cut"):
    """Mia's booking at the last time on offer."""
    contact = calls.UpdateLeadStatus("Mia Roy", "mia@example.com")
    offer = await propose(visitor, calls.StartBooking(), calls.SelectService((service,)), contact, *more)
    return await visitor.tap(offer.times[-1]["id"])


async def book(propose, visitor, *more, service="cut"):
    await reach_summary(propose, visitor, *more, service=service)
    return await visitor.tap("confirm")


async def summary_shown(shop, visitor):
    async with shop.transaction() as tx:
        query = "SELECT state -> 'flow' ->> 'summary_shown' FROM conversations WHERE id = $1"
        return await tx.sql.fetchval(query, UUID(visitor.id))


async def emails_to(shop, address):
    """Their texts, oldest first."""
    async with shop.transaction() as tx:
        rows = await tx.sql.fetch('SELECT subject, text FROM emails WHERE "to" = $1 ORDER BY id', address)
    return [f"{subject}\n{text}" for subject, text in rows]


@pytest.fixture
def propose(monkeypatch):
    return proposer(monkeypatch)
