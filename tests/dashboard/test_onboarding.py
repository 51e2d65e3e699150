from tests.support.dashboard import texts
from tests.support.forms import notice, submit
from tests.support.loopback import serving

PARKING = "<title>Parking</title><h1>Parking</h1><p>There is free parking in the yard behind the salon.</p>"


async def test_someone_who_hurries_past_their_website_is_still_asked_to_publish(
    shop, owner, configure, run_jobs
):
    configure(allowed_networks="127.0.0.1/32")
    async with serving() as site:
        site.pages["/"] = PARKING
        await submit(owner, "welcome", address=site.url)
        assert (await owner.read("welcome/finish")).select("#reading progress")
        await run_jobs()
    assert texts(await owner.read("today"), "#needs-you li, .empty a") == [
        "1 draft answer to publish",
        "Add the chat to your website",
    ]
    assert "We found 1 answer" in texts(await owner.read("welcome/finish"), "#reading")[0]
    published = await submit(owner, "welcome/finish", action="then=finish")
    assert (published.url.path, notice(published)) == (owner.address("welcome/finish"), "Published 1 answer.")
    assert (await owner.read("welcome/finish")).select("#reading[hidden]")
    assert "yard" in (await (await shop.visitor()).say("Is there free parking?")).text


async def test_what_is_not_a_websites_address_is_refused_at_once(owner):
    for typed in ("My Salon", "mysalon", "mia@example.com"):
        refusal = await owner.post("welcome", {"address": typed})
        assert refusal.status_code == 422 and "such as example.com" in refusal.text
    assert not (await owner.read("welcome/try")).select("#reading")


async def test_an_owner_is_shown_the_examples_that_they_have_yet_to_check(open_shop, owner_of):
    owner = await owner_of(await open_shop(template="fitness", services=None, hours=None, staff=None))
    assert [each.partition(":")[0] for each in texts(await owner.read("today"), "#needs-you li")] == [
        "Check your services",
        "Check your hours",
    ]
    assert texts(await owner.read("welcome/services"), ".offered .hint")[0].startswith("A class of 12: Tue")
