from tests.dashboard.forms import notice, submit
from tests.dashboard.support import texts
from tests.knowledge.readers.loopback import serving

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
    assert "We found 1 answer" in texts(await owner.read("welcome/finish"), "#reading")[0]
    published = await submit(owner, "welcome/finish", action="then=finish")
    assert (published.url.path, notice(published)) == (owner.address("welcome/finish"), "Published 1 answer.")
    assert (await owner.read("welcome/finish")).select("#reading[hidden]")
    assert "yard" in (await (await shop.visitor()).say("Is there free parking?")).text
