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


PRICES = """<h1>Prices</h1><ul><li>Fringe &lt;b&gt;trim (15 min): £9<li>Updo: from £55</ul>
<footer>Open Tue-Sat 10am-6pm<br>4 Mill Lane, York YO1 7HH<br><a href="tel:+442079460123">Call</a></footer>"""


async def test_the_website_proposes_settings_that_only_the_owner_saves(
    open_shop, owner_of, configure, run_jobs
):
    configure(allowed_networks="127.0.0.1/32")
    shop = await open_shop(template="salon", services=None, hours=None, staff=None)
    owner, before = await owner_of(shop), await shop.business()
    async with serving() as site:
        site.pages["/"] = f"<meta charset=utf-8>{PRICES}"
        await submit(owner, "welcome", address=site.url)
        assert (await owner.read("welcome/services")).select("#proposal[data-live] progress")
        await run_jobs()
    assert (
        "We found 2 services" in texts(await owner.read("welcome/services?source=settings"), "#proposal")[0]
    )
    assert "check the minutes" in texts(await owner.read("welcome/services"), ".offered .hint")[0]
    unsaved = await shop.business()
    assert (unsaved.services, unsaved.settings_version) == (before.services, before.settings_version)

    await submit(owner, "welcome/services", {"services.1.minutes": "50"})
    await submit(owner, "welcome/hours")
    saved = await shop.business()
    offered = [(each.name, each.minutes, each.price) for each in saved.services.values()]
    assert offered == [("Fringe <b>trim", 15, 9), ("Updo", 50, 55)]
    assert saved.hours.serialize() == {"tue-sat": ["10:00-18:00"]}
    profile = saved.profile
    assert (profile.currency, profile.address) == ("GBP", "4 Mill Lane, York YO1 7HH")
    assert profile.phone == "+44 20 7946 0123"

    # What the owner has saved is kept, even when they ask for the website's again.
    await submit(owner, "welcome/services", {"services.0.name": "Fringe", "services.1.price": "60"})
    await submit(owner, "welcome/services")
    assert [each.price for each in (await shop.business()).services.values()] == [9, 60]
    await submit(owner, "welcome/services?source=website")
    offered = [(each.name, each.minutes) for each in (await shop.business()).services.values()]
    assert offered == [("Fringe", 15), ("Fringe <b>trim", 15), ("Updo", 50)]
