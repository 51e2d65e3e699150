"""Whatever state a chat is in, a danger gets advice and a person."""

import asyncio
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from deskbell.chat.events.staff import take_over

TYPED = {
    "address": "14 Elm Road, Leeds",
    "contact": "Mia Roy, mia@example.com, 0113 496 0123",
}
DETOURS = [
    {"chip": "agent"}, {"chip": "get_help"}, {"chip": "create_ticket"}, {"chip": "human"}, {"chip": "change"},
    {"chip": "cancel:booking"}, {"chip": "move:booking"}, {"chip": "skip"},
    {"text": "My invoice page is blank"},
]  # fmt: skip
DANGERS = [
    "I can smell gas", "I can smell gas, I'll call you", "yes, I smell gas", "hang on, I can smell gas",
    "cancel that, there's a gas leak", "never mind. The socket is sparking",
]  # fmt: skip


def is_advice(reply):
    return any((message["card"] or {}).get("type") == "notice" for message in reply.messages)


async def move_on(visitor):
    last = visitor.last
    if last.step in TYPED:
        return await visitor.post_and_keep(text=TYPED[last.step])
    onward = ("answer:urgency:flexible", "skip", "confirm", *(each["id"] for each in last.times))
    return await visitor.post_and_keep(
        chip=next((id_ for id_ in onward if id_ in last.chips), "service:leak")
    )


@pytest.mark.slow
async def test_a_danger_gets_advice_and_a_person_in_every_state(open_shop, runtime):
    shop = await open_shop(template="trades", services=None, hours={"mon-sun": ["00:00-24:00"]})
    loop, seen = asyncio.get_running_loop(), Counter()

    async def play(steps, detours, staffed, danger):
        visitor = await shop.visitor()
        for _ in range(steps):
            await move_on(visitor)
        for detour in detours:
            await visitor.post_and_keep(**detour)
        if staffed:
            await take_over(runtime, await shop.business(), visitor.id, "ana@example.com")
        seen.update([visitor.last.step, visitor.last.mode])
        booked = await shop.items("bookings?status=awaiting_approval")
        reply = await visitor.say(danger)
        assert is_advice(reply) and (staffed or reply.status == "escalated"), reply.text
        assert await shop.items("bookings?status=awaiting_approval") == booked

    @settings(max_examples=10, suppress_health_check=list(HealthCheck))
    @given(
        st.lists(st.sampled_from(DETOURS), max_size=3),
        st.sampled_from([False, False, False, True]),
        st.sampled_from(DANGERS),
    )
    def in_any_state(steps, detours, staffed, danger):
        asyncio.run_coroutine_threadsafe(play(steps, detours, staffed, danger), loop).result()

    for steps in range(8):
        await asyncio.to_thread(in_any_state, steps)
    assert {None, "urgency", "address", "photo", "contact", "slots", "confirm", "done", "agent"} <= {*seen}


async def test_a_danger_in_a_ticket_under_review_gets_advice(open_shop):
    visitor = await (await open_shop(template="trades", services=None)).visitor()
    await visitor.tap("agent", "create_ticket")
    await visitor.say("My invoice page is blank")
    assert (await visitor.tap("skip", "skip")).mode == "ticket_review"
    reply = await visitor.say("I can smell gas")
    assert is_advice(reply) and reply.status == "escalated"


async def test_asking_for_a_person_keeps_the_advice_about_a_flood(visitor, read_as):
    reply = await visitor.say(read_as("water everywhere, get me a person", flood=1, human=1))
    assert reply.status == "escalated" and "main valve" in str(reply.messages)


async def test_a_doubtful_danger_gets_the_emergency_line_while_staff_have_the_chat(
    shop, visitor, runtime, read_as
):
    await visitor.tap("human")
    await take_over(runtime, await shop.business(), visitor.id, "ana@example.com")
    reply = await visitor.say(read_as("he looks a funny colour", medical=0.2))
    assert "emergency number" in reply.text


async def test_a_medical_emergency_beside_a_safety_phrase_gets_both_kinds_of_advice(open_shop):
    visitor = await (await open_shop(template="salon")).visitor()
    said = str((await visitor.say("my scalp is burning and she has collapsed and is not breathing")).messages)
    assert said.index("medical emergency") < said.index("Rinse")
