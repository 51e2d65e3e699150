from tests.support.calendars import failing_link
from tests.support.dashboard import texts
from tests.support.shop import checked


async def test_a_new_business_is_told_what_to_do_next(owner):
    page = await owner.read(owner.home)
    assert texts(page, "h1, .empty a") == ["Today", "Add the chat to your website"]


async def test_today_has_the_days_visits_what_needs_a_person_and_new_leads(open_shop, owner_of, travel):
    travel("2027-03-08T08:00+13:00")  # Still the 7th in UTC.
    shop = await open_shop(timezone="Pacific/Auckland")
    for name, start in {"Early": "08T09:00", "Late": "08T16:00", "Tomorrow": "09T09:00"}.items():
        checked(await shop.book(f"2027-03-{start}:00+13:00", name=name))
    lead, waiting, answered = [await shop.visitor() for _ in range(3)]
    await lead.say("Do you sell wigs?")
    await waiting.say("do you sell wigs?")
    await lead.reach_slots()
    for each in (answered, waiting):
        await each.tap("human")
    await shop.change(hours={"mon-sun": ["09:00-15:00"]})
    await failing_link(shop, "Home")
    travel("2027-03-08T14:59+13:00")
    owner = await owner_of(shop)
    await owner.post(f"inbox/{answered.id}/reply", {"text": "Hello"})

    today = checked(await shop.admin("GET", "today"))
    assert [each["name"] for each in today["visits"]] == ["Early", "Late"]
    assert [each["conversation_id"] for each in today["escalated"]] == [waiting.id, answered.id]
    assert [each["name"] for each in today["new_leads"]] == ["Mia Roy"]
    page = await owner.read("today")
    assert texts(page, "#needs-you .badge") == ["Replied"]
    assert texts(page, "#needs-you .tags")[0].startswith("Reply by")
    assert texts(page, "#needs-you li")[2:] == [
        "1 booking no longer fits",
        "1 connected calendar can’t be reached",
        "1 question the assistant couldn’t answer",
    ]
    assert texts(page, "#earlier .grow strong") == ["Early"]

    travel("2027-03-16T12:00+13:00")
    assert checked(await shop.admin("GET", "today"))["new_leads"] == []
    assert texts(await (await owner_of(shop)).read("today"), "#needs-you .badge") == ["Overdue", "Replied"]
