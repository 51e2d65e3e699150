"""Where the widget may be used."""

import pytest

from tests.support.shop import checked

ORIGINS = {
    "https://example.com": True,
    "http://www.example.com:8080": True,
    "https://xn--salon-mller-zhb.example": True,
    "https://notexample.com": False,
    "https://example.com.other.example": False,
    "https://[": False,
}


async def test_only_listed_sites_reach_any_visitor_route(shop, visitor):
    async def statuses(origin):
        headers = visitor.headers | {"Origin": origin}
        return {
            (await shop.http.get(f"{shop.base}/widget", headers=headers)).is_success,
            (await shop.http.post(f"{shop.base}/conversations", headers=headers)).is_success,
            (await shop.http.get(visitor.path, headers=headers)).is_success,
        }

    assert await statuses("https://notexample.com") == {True}
    sites = ["https://WWW.Example.com/prices", "salon-müller.example"]
    assert checked(await shop.admin("PATCH", "widget", {"sites": sites}))["sites"][0] == "example.com"
    for origin, admitted in (ORIGINS | {"null": True}).items():
        assert await statuses(origin) == {admitted}, origin
    checked(await shop.admin("PATCH", "widget", {"hosted_page": False}))
    assert await statuses("null") == {False}
    assert (await shop.http.get(f"/chat/{shop.slug}")).status_code == 404
    checked(await visitor.request("GET"))


@pytest.mark.parametrize("site", ["com", "a b.com", "x.com; script-src *", "", "https://"])
async def test_what_is_not_a_site_is_refused(shop, site):
    refusal = await shop.admin("PATCH", "widget", {"sites": [site]})
    assert refusal.status_code == 422 and "is not a website" in refusal.text


async def test_hosted_pages_are_sandboxed_even_when_they_refuse(shop, runtime, configure):
    configure(chat_url=runtime.settings.public_url)
    preview = checked(await shop.admin("GET", "template"))["preview_url"]
    pages = {f"/chat/{shop.slug}": 200, preview: 200, f"{preview}x": 404, "/chat/nobody": 404}
    for address, status in pages.items():
        page = await shop.http.get(address)
        policy = page.headers["content-security-policy"]
        assert page.status_code == status
        assert policy.startswith("sandbox ") and "allow-same-origin" not in policy


async def test_the_very_next_message_sees_a_change_of_settings(shop, visitor):
    await visitor.say("hello")
    await shop.change(address="9 Ferry Road, Kiel")
    assert "9 Ferry Road" in (await visitor.say("Where are you?")).text

    visitor.headers["Origin"] = "https://new.example.com"
    for site, status in (("old.example.com", 403), ("new.example.com", 200), ("old.example.com", 403)):
        await shop.change(widget={"sites": [site]})
        assert (await visitor.post(text="hello")).status_code == status
