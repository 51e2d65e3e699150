"""Correcting a booking in the chat that made it."""

from datetime import datetime

import pytest

from deskbell.bookings.schemas import Customer, WaitlistPreferences
from deskbell.bookings.service import BookingService
from deskbell.bookings.waitlist import add_to_waitlist, list_waitlist
from deskbell.contacts.schemas import ContactDetails
from deskbell.flows import calls
from deskbell.infra import clock
from deskbell.understanding.context import Party
from deskbell.webhooks.service import create_endpoint
from tests.support.bookings import link_in, mail
from tests.support.shop import TRADES_AT_SET_TIMES
from tests.support.tool_calls import book, emails_to, summary_shown, yoga

AMEND = calls.StartChange("amend")
CLASS = "2027-03-09T11:00:00+01:00"


@pytest.fixture(autouse=True)
def monday(travel):
    travel("2027-03-08T08:00:00+01:00")


@pytest.fixture
async def booked(monday, visitor, propose):
    await book(propose, visitor)
    return visitor


@pytest.fixture
async def in_class(monday, shop, propose):
    """Mia has two of four seats."""
    await shop.change(services=[yoga(4)])
    visitor = await shop.visitor()
    contact = calls.UpdateLeadStatus("Mia Roy", "mia@example.com")
    offer = await propose(visitor, calls.StartBooking(), calls.RecordParty(Party(size=2)), contact)
    await visitor.tap(offer.times[0]["id"], "confirm")
    return visitor


async def details(shop, path, *names):
    return sorted(tuple(each[name] for name in names) for each in await shop.items(path))


async def remembered(shop):
    async with shop.transaction() as tx:
        query = "SELECT email, name, contact_id, state #>> '{flow, contact, email}' FROM conversations"
        return tuple(await tx.sql.fetchrow(query))


async def test_a_new_email_needs_a_yes_and_then_reaches_everyone(shop, booked, propose):
    async with shop.transaction() as tx:
        await create_endpoint(tx, shop.runtime.settings, "https://hooks.invalid/in", ["booking.updated"])
    reply = await propose(booked, AMEND, calls.UpdateLeadStatus(email="mia.roy@example.com"))
    assert reply.summary["Email"] == "mia.roy@example.com"
    assert await details(shop, "bookings", "email") == [("mia@example.com",)]

    await booked.tap("confirm")
    assert await details(shop, "bookings", "email", "sequence") == [("mia.roy@example.com", 1)]
    assert await details(shop, "contacts", "name", "email") == [("Mia Roy", "mia.roy@example.com")]
    assert (await remembered(shop))[::3] == ("mia.roy@example.com",) * 2
    assert [len(await emails_to(shop, to)) for to in ("mia@example.com", "mia.roy@example.com")] == [1, 1]
    assert "mia.roy@example.com" in (await emails_to(shop, shop.owner_email))[-1]
    async with shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT array_agg(type) FROM webhook_deliveries") == ["booking.updated"]


async def test_a_new_email_ends_the_links_sent_to_the_old_one(shop, booked, propose, http, configure):
    configure(show_signed_links="on")
    await propose(booked, AMEND, calls.UpdateLeadStatus(email="mia.roy@example.com"))
    await booked.tap("confirm")
    await propose(booked, AMEND, calls.UpdateLeadStatus(email="roy@example.com"))
    await booked.tap("confirm")
    links = [link_in(*await mail(shop, to=to)) for to in ("mia.roy@example.com", "roy@example.com")]
    assert [(await http.get(link)).status_code for link in links] == [404, 200]


async def test_dropping_a_correction_leaves_everything_as_it_was(shop, booked, propose):
    async def everything():
        return [await shop.items(path) for path in ("bookings", "contacts", "emails")], await remembered(shop)

    before = await everything()
    await propose(
        booked, AMEND, calls.UpdateLeadStatus("Kim Lee", "kim@example.com"), calls.ReviseDetail("phone")
    )
    await booked.tap("cancel")
    assert await everything() == before


async def test_a_yes_counts_only_with_consent_and_for_the_summary_on_screen(shop, booked, propose):
    await propose(booked, AMEND, calls.UpdateLeadStatus("Mia Roi"))
    yes = calls.AmendBooking(await summary_shown(shop, booked))
    await propose(booked, yes, consented=False)
    await propose(booked, calls.UpdateLeadStatus("Kim"), yes)
    assert await details(shop, "bookings", "name") == [("Mia Roy",)]


async def test_a_detail_that_is_called_wrong_is_asked_for_until_it_can_be_used(shop, booked, propose):
    assert (await booked.tap("amend:booking", "change:email")).input == "email"
    reply = await propose(booked, calls.UpdateLeadStatus(email="mia@"))
    assert (reply.input, [*reply.chips]) == ("email", ["cancel"])
    assert "confirm" in (await propose(booked, calls.UpdateLeadStatus(email="m@example.com"))).chips


async def test_repeating_what_the_booking_has_starts_nothing(booked, propose):
    reply = await propose(booked, AMEND, calls.UpdateLeadStatus("Mia Roy"))
    assert reply.step is None and reply.says("nothing_to_amend")


async def test_a_contact_that_was_there_before_the_chat_is_never_edited(shop, visitor, propose):
    await shop.book("2027-03-10T10:00:00+01:00", email="mia@example.com")
    await book(propose, visitor)
    for change in (calls.UpdateLeadStatus("Eve"), calls.UpdateLeadStatus(email="eve@example.com")):
        await propose(visitor, AMEND, change)
        await visitor.tap("confirm")
    both = [("Eve", "eve@example.com"), ("Kim", "mia@example.com")]
    assert await details(shop, "contacts", "name", "email") == both
    assert await details(shop, "bookings", "name", "email") == both


async def test_a_parents_name_does_not_replace_the_childs(shop, visitor, propose):
    await book(propose, visitor, calls.RecordParty(Party(for_others=True, names=("Leo",))))
    await propose(visitor, AMEND, calls.UpdateLeadStatus("Mia Roi"))
    await visitor.tap("confirm")
    (booking,) = await shop.items("bookings")
    assert (booking["name"], [each["value"] for each in booking["answers"]]) == ("Leo", ["Mia Roi"])
    assert await details(shop, "contacts", "name") == [("Mia Roi",)]


async def test_an_address_is_checked_against_the_area_and_can_be_added_to(open_shop, propose):
    shop = await open_shop(template="trades", services=TRADES_AT_SET_TIMES, service_area=["Leeds"])
    visitor = await shop.visitor()
    answers = {"urgency": "flexible", "address": "14 Elm Road, Leeds", "photo": ""}
    given = [calls.RecordAnswer(*each) for each in answers.items()]
    await book(propose, visitor, *given, calls.UpdateLeadStatus(phone="0113 496 0123"), service="leak")
    reply = await propose(visitor, AMEND, calls.RecordAnswer("address", "9 Oak Lane, York"))
    assert reply.input == "address" and "confirm" not in reply.chips
    await propose(visitor, calls.RecordAnswer("address", "9 Oak Lane, Leeds"))
    await propose(visitor, calls.RecordAnswer("address", "upstairs"))
    await visitor.tap("confirm")
    (booking,) = await shop.items("bookings")
    assert [each["value"] for each in booking["answers"]] == ["No rush", "upstairs, 9 Oak Lane, Leeds"]


async def test_more_seats_cost_what_the_first_did(shop, in_class):
    await shop.change(services=[yoga(4, price="99.00")])
    assert (await in_class.tap("amend:booking", "seats:more")).summary["Price"] == "€30.00"
    await in_class.tap("confirm")
    assert await details(shop, "bookings", "seats", "price") == [(3, "30.00")]


async def test_seats_are_counted_when_asked_for_and_again_at_the_yes(shop, in_class, propose):
    assert (await propose(in_class, AMEND, calls.RecordParty(Party(size=5)))).says("seats_not_free", most=4)
    await propose(in_class, calls.RecordParty(Party(size=4)))
    await shop.book(CLASS, "yoga")
    assert (await in_class.tap("confirm")).says("seats_not_free", most=3)
    assert await details(shop, "bookings", "seats") == [(1,), (2,)]


async def test_a_freed_seat_is_held_for_the_waitlist(shop, in_class):
    await shop.book(CLASS, "yoga", seats=2)
    start, business = datetime.fromisoformat(CLASS), await shop.business()
    wish = WaitlistPreferences(services=(("yoga", None),), earliest=start, latest=start)
    async with shop.transaction() as tx:
        await add_to_waitlist(
            tx, business, wish, Customer(attendee=ContactDetails("Zoe", "zoe@example.com")), clock.now()
        )
    await in_class.tap("amend:booking", "seats:fewer", "confirm")
    async with shop.transaction() as tx:
        assert [each.status for each in await list_waitlist(tx, await shop.business(), clock.now())] == [
            "offered"
        ]


async def test_past_the_cut_off_a_name_can_be_corrected_but_not_the_seats(shop, in_class, propose, travel):
    await in_class.tap("amend:booking", "seats:fewer")
    travel("2027-03-09T10:30:00+01:00")
    assert "human" in (await in_class.tap("confirm")).chips
    await propose(in_class, AMEND, calls.UpdateLeadStatus("Mia Roi"))
    await in_class.tap("confirm")
    assert await details(shop, "bookings", "name", "seats") == [("Mia Roi", 2)]


async def test_seats_with_a_paid_deposit_are_left_to_a_person(stripe, open_shop, propose):
    shop = await open_shop(services=[yoga(4, deposit="5.00")])
    await stripe.connect(shop)
    visitor = await shop.visitor()
    await book(propose, visitor, service="yoga")
    business = await shop.business()
    async with shop.transaction() as tx:
        booking_id = await tx.sql.fetchval("UPDATE deposits SET status = 'paid' RETURNING booking_id")
        await BookingService.silent(tx, business).mark_paid(booking_id)
    reply = await visitor.tap("amend:booking", "seats:more")
    assert reply.says("seats_have_deposit") and [*reply.chips] == ["human"]
    assert await details(shop, "bookings", "seats") == [(1,)]
