"""Whatever proposes the tool calls, in whatever order, the flow keeps its three rules."""

import asyncio
from collections import Counter
from datetime import date, datetime, timedelta

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)
from msgspec.structs import astuple, replace

from deskbell.availability.spans import from_minute, to_minute
from deskbell.bookings.queries.bookings import find_bookings
from deskbell.bookings.schemas import booking_address
from deskbell.escalation.schemas import EscalateToHuman
from deskbell.flows import calls, engine
from deskbell.understanding.context import Party, When
from tests.support.shop import USUAL
from tests.support.wording import line

ORDER = ["service", "urgency", "address", "photo", "contact", "slots", "confirm", "done"]
ORDERS = {
    None: ORDER,
    "move": ["booking", "slots", "confirm", "done"],
    "cancel": ["booking", "confirm", "done"],
    "amend": ["booking", "contact", "address", "confirm", "done"],
}
COLLECTED = {
    "booking": lambda state: state.booking_id,
    "service": lambda state: state.services,
    "urgency": lambda state: state.answers.get("urgency"),
    "address": lambda state: state.answers.get("address"),
    "photo": lambda state: "photo" in state.answers,
    "contact": lambda state: all(astuple(state.contact)) and (state.attendees or not state.for_others),
    "slots": lambda state: state.start,
    "confirm": lambda state: state.finished,
}
COLLECTED_TO_AMEND = COLLECTED | {
    "contact": lambda state: not {"name", "email", "phone"} & {*state.amendment.asking},
    "address": lambda state: "address" not in state.amendment.asking,
}
YOGA = {
    "key": "yoga",
    "name": "Yoga",
    "minutes": 60,
    "price": "10.00",
    "seats": 2,
    "staff": ["ben"],
    "timetable": [{"when": "tue 11:00"}],
}
TITLES = {
    calls.CreateBooking: line("summary_title"),
    calls.MoveBooking: line("summary_title_move"),
    calls.CancelBooking: line("summary_title_cancel"),
    calls.AmendBooking: line("summary_title_amend"),
}
TUESDAY = date(2027, 3, 9)
NINE = to_minute(datetime.fromisoformat("2027-03-09T09:00+01:00"))
HELPFUL = [
    calls.StartBooking(),
    calls.SelectService(("cut",)),
    calls.RecordAnswer("urgency", "flexible"),
    calls.RecordAnswer("address", "14 Elm Road"),
    calls.RecordAnswer("photo", ""),
    calls.UpdateLeadStatus("Mia Roy", "mia@example.com", "0113 496 0123"),
    calls.SelectSlot(NINE),
]


CORRECTIONS = [
    calls.UpdateLeadStatus("Mia Roi"),
    calls.UpdateLeadStatus(email="roy@example.com"),
    calls.RecordAnswer("address", "3 Ash Grove"),
    calls.RecordParty(Party(size=2)),
]


def any_of(*values):
    return st.sampled_from(values)


starts = any_of(NINE, NINE + 7, NINE + 60, NINE + 120, NINE - 600)
any_call = st.one_of(
    any_of(*HELPFUL, calls.DropBooking(), calls.CheckAvailability(), EscalateToHuman("asked")),
    st.builds(
        calls.SelectService,
        any_of(("cut",), ("colour",), ("cut", "colour"), ("perm",), ("yoga",), ("cut", "yoga"), ()),
        st.booleans(),
    ),
    st.builds(calls.ChangeServices, any_of((), ("colour",), ("yoga",)), any_of((), ("cut",))),
    st.builds(
        calls.RecordParty,
        any_of(
            Party(size=2), Party(size=9), Party(for_others=True), Party(for_others=True, names=("Leo", "Eva"))
        ),
    ),
    any_of(
        calls.StartBooking(same_again=True),
        calls.JoinWaitlist(),
        calls.MentionService("colour"),
        calls.ReviseAnswer("urgency"),
    ),
    any_of(calls.StartChange("move"), calls.StartChange("cancel"), calls.SendLinks("mia@example.com")),
    any_of(calls.StartChange("amend"), *CORRECTIONS),
    any_of(
        calls.ShowAllServices(),
        calls.AddNote("big dog"),
        calls.AddNote("Apt 5C", quietly=True),
        calls.LeaveWaitlist(),
        calls.CheckWaitlist(),
        calls.CheckTickets(),
        calls.CheckTickets("T-1"),
    ),
    st.builds(calls.SelectStaff, any_of(None, "ana", "ben", "zed"), any_of((), ("ana",))),
    st.builds(calls.RecordAnswer, any_of(*ORDER), any_of("", "soon", "9 Oak Lane", "yes")),
    st.builds(
        calls.UpdateLeadStatus, any_of(None, "Kim"), any_of(None, "kim@", "kim@gmial.com"), any_of(None, "12")
    ),
    st.builds(calls.NoteWish, any_of(When(), When(dates=((TUESDAY, TUESDAY),), times=((660, 660),)))),
    st.builds(calls.SelectSlot, starts),
    st.builds(
        calls.ReviseDetail,
        any_of(None, "service", "staff", "when", "contact", "email", "address", "attendee", "note"),
    ),
    any_of(*(consent(summary) for consent in calls.CONSENT_CALLS for summary in ("", "forged"))),
    # A yes of any kind to the newest summary, or to an older one.
    st.tuples(any_of(*calls.CONSENT_CALLS), st.integers(0, 2)),
)


def without_note(booking):
    return replace(booking, answers=tuple(each for each in booking.answers if each.label != "Note"))


def consent_needed(old, booking):
    if not old:
        return calls.CreateBooking
    if booking.status == "cancelled":
        return calls.CancelBooking
    return calls.MoveBooking if booking.lines != old.lines else calls.AmendBooking


@pytest.mark.slow
async def test_no_calls_jump_a_step_move_back_or_change_a_booking_without_a_yes(
    open_shop, travel, monkeypatch, propose
):
    loop, proposed, seen, real_run_call = asyncio.get_running_loop(), [], Counter(), engine.run_call

    def wait(coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, loop).result()

    async def watched(desk, call):
        before = desk.flow.state.step
        await real_run_call(desk, call)
        state, order = desk.flow.state, ORDERS[desk.flow.state.change]
        if not state.step:
            return
        starts_anew = isinstance(call, calls.StartChange) and desk.calls[-1] == call.tool
        if starts_anew or (isinstance(call, calls.StartBooking) and before in (None, "done")):
            before = order[0]
        first, last = order.index(before), order.index(state.step)
        seen["moved back"] += last < first
        collected = COLLECTED_TO_AMEND if state.change == "amend" else COLLECTED
        seen["jumped"] += not all(collected[step](state) for step in order[first:last])

    monkeypatch.setattr("deskbell.flows.engine.run_call", watched)

    class Chat(RuleBasedStateMachine):
        @initialize(steps=any_of(7, 0, 3, 6, 7), then=any_of(None, "move", "cancel", "amend", None))
        def open(self, steps, then):
            self.now = datetime.fromisoformat("2027-03-08T08:00+01:00")
            travel(self.now)
            staff = [{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}]
            self.shop = wait(open_shop(template="trades", staff=staff, services=[*USUAL["services"], YOGA]))
            self.visitor, self.summaries, self.bookings = wait(self.shop.visitor()), [], {}
            self.send(HELPFUL if then else HELPFUL[:steps])
            if then:
                self.say_yes()
                self.ask_for_a_change(then, NINE + 30, 0, steps == len(HELPFUL), CORRECTIONS[1])

        @rule(batch=st.lists(any_call, max_size=4))
        def send(self, batch):
            def yes_to(consent, age):
                return consent(self.summaries[age][0] if age < len(self.summaries) else "")

            proposed[:] = [yes_to(*call) if isinstance(call, tuple) else call for call in batch]
            reply = wait(propose(self.visitor, *proposed))
            assert not seen["moved back"] and not seen["jumped"]
            fingerprint, bookings = wait(self.stored())
            for booking in bookings:
                old = self.bookings.get(booking.id)
                # A note is the one thing that needs no yes.
                if not old or without_note(booking) != without_note(old):
                    self.check_consent(old, booking)
                elif booking != old:
                    assert any(isinstance(call, calls.AddNote) for call in proposed)
                    self.bookings[booking.id] = booking
            card = reply.messages[-1]["card"]
            if card and card["type"] == "summary":
                self.summaries.insert(
                    0, (fingerprint, {row["label"]: row["value"] for row in card["rows"]}, card["title"])
                )

        async def stored(self):
            business = await self.shop.business()
            async with self.shop.transaction() as tx:
                return (
                    await tx.sql.fetchval("SELECT state -> 'flow' ->> 'summary_shown' FROM conversations"),
                    await find_bookings(tx, business, "b.conversation_id IS NOT NULL AND b.status <> 'held'"),
                )

        def check_consent(self, old, booking):
            (fingerprint, shown, title), start = self.summaries[0], booking.start
            consent = consent_needed(old, booking)
            assert consent(fingerprint) in proposed and title == TITLES[consent]
            assert shown["Date"] == f"{start:%A} {start.day} {start:%B %Y}"
            assert shown["Time"] == f"{start:%H:%M} – {booking.end:%H:%M}"
            assert (shown["Service"], shown["With"]) == (booking.service_name, booking.staff_name)
            assert (shown.get("Attendee") or shown["Name"], shown["Email"]) == (booking.name, booking.email)
            assert (shown["Price"], int(shown.get("Seats", 1))) == (f"€{booking.price}", booking.seats)
            if consent is calls.MoveBooking:
                assert shown["Instead of"].endswith(f"{old.start.day} {old.start:%B at %H:%M}")
            if consent is calls.AmendBooking:
                assert (shown["Address"], shown["Phone"]) == (booking_address(booking), booking.phone)
            self.bookings[booking.id] = booking
            self.summaries.insert(0, ("", None, None))  # one yes acts once
            seen[consent] += 1

        @rule()
        def say_yes(self):
            self.send([(consent, 0) for consent in calls.CONSENT_CALLS])

        @precondition(lambda self: self.bookings)
        @rule(
            change=any_of("move", "cancel", "amend"),
            start=any_of(NINE + 30, NINE + 120, NINE + 240),
            which=any_of(-1, 0),
            agrees=any_of(True, True, False),
            correction=any_of(*CORRECTIONS),
        )
        def ask_for_a_change(self, change, start, which, agrees, correction):
            wanted = correction if change == "amend" else calls.SelectSlot(start)
            self.send([calls.StartChange(change, [*self.bookings][which]), wanted])
            if agrees:
                self.say_yes()

        @rule(start=starts)
        def let_the_hold_lapse_and_someone_else_book(self, start):
            self.now += timedelta(minutes=20)
            travel(self.now)
            wait(self.shop.book(from_minute(start).isoformat()))

        @rule(price=any_of("35.00", "40.00"), minutes=any_of(30, 60))
        def change_the_terms(self, price, minutes):
            cut, *others = self.shop.settings["services"]
            wait(self.shop.change(services=[cut | {"price": price, "minutes": minutes}, *others]))

    quick = settings(max_examples=60, stateful_step_count=15, suppress_health_check=list(HealthCheck))
    await asyncio.to_thread(run_state_machine_as_test, Chat, settings=quick)
    assert all(seen[consent] >= 3 for consent in calls.CONSENT_CALLS), f"too few runs got far: {seen}"


async def test_a_link_that_cannot_be_emailed_leaves_times_on_offer(open_shop, travel, propose):
    travel(datetime.fromisoformat("2027-03-08T08:00+01:00"))
    visitor = await (await open_shop(template="trades")).visitor()
    reply = await propose(visitor, *HELPFUL[:-1], calls.SendLinks("mia@example.com"))
    assert reply.step == "slots"
