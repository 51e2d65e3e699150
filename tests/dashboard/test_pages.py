from typing import get_args

import pytest

from deskbell.bookings.schemas import BookingStatus
from deskbell.dashboard import display
from deskbell.escalation.schemas import EscalationPriority, EscalationReason
from deskbell.knowledge import schemas
from deskbell.mail.schemas import EmailStatus
from tests.support.dashboard import SOON, parsed, texts
from tests.support.shop import checked


async def test_an_escalated_chat_is_marked_and_counted_until_it_is_resolved(shop, owner, visitor):
    await (await shop.visitor()).tap("book")
    await visitor.tap("human")
    page = await owner.read("inbox")
    assert texts(page, "#chats .tags") == ["Escalated Asked for a person"]
    assert texts(page, ".count") == ["1 escalated"]
    assert len((await owner.read("inbox?status=escalated")).select("#chats li")) == 1

    page = parsed(await owner.post(f"inbox/{visitor.id}/resolve"))
    assert texts(page, "#chats .tags") == ["Resolved"]
    assert not page.select(".count")


async def test_a_notice_is_shown_once_and_a_refresh_does_not_use_it_up(owner, visitor):
    await owner.post(f"inbox/{visitor.id}/resolve", follow_redirects=False)
    await owner.client.get(owner.address("inbox"), headers={"HX-Request": "true"})
    notices = [(await owner.read("inbox")).select_one("#notice")["data-notice"] for _ in range(2)]
    assert notices == ["Marked as resolved.", ""]


async def test_a_transcript_has_the_contact_cards_photo_booking_reasons_and_feedback(busy, owner_of):
    shop, ids = busy
    owner = await owner_of(shop)
    page = await owner.read(f"inbox/{ids['chat_id']}")
    assert [link["href"] for link in page.select(".ways a")] == [
        "mailto:mia@example.com",
        "tel:+4915123456789",
    ]
    assert page.select_one(f"#chat-head a[href$='{ids['booking_id']}']")
    assert "Urgency No rush" in texts(page, ".summary .facts > div")
    assert "Called in your team." in texts(page, ".why li")
    assert texts(page, ".feedback")[0].startswith("The visitor said this didn’t help \"'>")
    photo = await owner.client.get(page.select_one(".photo img")["src"])
    assert photo.headers["content-type"] == "image/jpeg"


async def test_bookings_are_grouped_by_the_businesss_own_days(open_shop, owner_of, travel):
    travel("2031-03-03T12:00+13:00")
    shop = await open_shop(timezone="Pacific/Auckland")
    for start in ("03T14:00", "04T09:00", "04T16:00", "05T09:00"):
        checked(await shop.book(f"2031-03-{start}:00+13:00"))
    travel("2031-03-04T09:10+13:00")
    owner = await owner_of(shop)

    upcoming = await owner.read("bookings")
    assert texts(upcoming, "#bookings h2") == ["Today Tuesday 4 March", "Tomorrow Wednesday 5 March"]
    assert texts(upcoming, "#bookings time") == ["09:00", "16:00", "09:00"]
    assert texts(await owner.read("bookings?show=past"), "#bookings h2") == ["Yesterday Monday 3 March"]


@pytest.mark.parametrize(("provider", "notice"), [(None, "let the customer know"), ("key", "We’re emailing")])
async def test_cancelling_writes_to_the_customer_once_and_says_whether_it_is_sent(
    shop, owner, configure, provider, notice
):
    configure(resend_api_key=provider)  # No worker runs, so nothing leaves.
    booking = checked(
        await shop.book((await shop.slots(str(SOON)))[0], email="kim@example.com", notify=False)
    )
    page = parsed(await owner.post(f"bookings/{booking['id']}/cancel"))
    assert notice in page.select_one("#notice")["data-notice"]
    assert (await owner.post(f"bookings/{booking['id']}/cancel")).status_code == 409

    assert [email["to"] for email in await shop.items("emails")] == ["kim@example.com"]
    assert texts(await owner.read("bookings?show=cancelled"), "#bookings .badge") == ["Cancelled"]
    assert ("Email isn’t set up" in (await owner.read("mail")).text) == (provider is None)


async def test_a_lead_links_to_their_chat(owner, visitor):
    await visitor.reach_slots()
    assert not (await owner.read("contacts?status=customer")).select("#contacts li")
    (lead,) = (await owner.read("contacts?status=lead")).select("#contacts a")
    assert (await owner.read(lead["href"])).select_one(f"a[href$='inbox/{visitor.id}']")


async def test_a_long_list_pages_and_keeps_its_filter(shop, owner):
    async with shop.transaction() as tx:
        await tx.sql.execute(
            """INSERT INTO contacts (tenant_id, id, created_at, email, email_key, status)
               SELECT $1, gen_random_uuid(), now(), n || '@example.com', n,
                      (ARRAY['lead', 'customer'])[n % 2 + 1]
               FROM generate_series(1, 120) n""",
            shop.id,
        )
    first = await owner.read("contacts?status=lead")
    second = await owner.read(first.select_one("[rel=next]")["href"])
    seen = texts(first, "#contacts .muted") + texts(second, "#contacts .muted")
    assert sorted(seen) == sorted(f"{n}@example.com" for n in range(2, 121, 2))
    assert not second.select("[rel=next]")


@pytest.mark.parametrize(
    ("said", "names"),
    [
        (display.ESCALATION_REASONS, get_args(EscalationReason)),
        (display.PRIORITIES, get_args(EscalationPriority)),
        (display.BOOKING_STATUSES, get_args(BookingStatus)),
        (display.EMAIL_STATUSES, get_args(EmailStatus)),
        (display.ENTRY_FIELDS, schemas.EntryContent.__struct_fields__),
        (display.ENTRY_KINDS, get_args(schemas.EntryKind)),
        (display.ENTRY_STATUSES, get_args(schemas.EntryStatus)),
    ],
)
def test_every_name_in_the_code_has_words_for_the_owner(said, names):
    assert set(said) == set(names)
