from datetime import timedelta

import pytest

from deskbell.infra import clock
from tests.support.dashboard import parsed, texts


async def test_fetching_a_link_spends_nothing_and_posting_it_works_once(shop, stranger):
    link = await shop.sign_in_link()
    assert texts(parsed(await stranger.get(link)), "button") == ["Sign in"]
    assert not stranger.cookies

    assert (await stranger.post(link)).url.path == f"/dashboard/{shop.slug}/today"
    again = await stranger.post(link)
    assert again.status_code == 401
    assert "used or has expired" in again.text


async def test_a_link_expires(shop, stranger, travel):
    link = await shop.sign_in_link()
    travel(clock.now() + timedelta(hours=2))
    assert (await stranger.post(link)).status_code == 401


async def test_a_link_is_not_itself_a_session(shop, stranger):
    token = (await shop.sign_in_link()).rpartition("/")[2]
    response = await stranger.get("/dashboard", headers={"Cookie": f"deskbell_session={token}"})
    assert response.status_code == 401


@pytest.mark.parametrize("https", [False, True])
async def test_the_cookie_is_kept_from_scripts_and_other_sites(shop, stranger, configure, https):
    link = await shop.sign_in_link()
    if https:
        configure(public_url="https://desk.example.com")
    cookie = (await stranger.post(link, follow_redirects=False)).headers["set-cookie"].lower().split("; ")
    assert {"httponly", "samesite=lax", "path=/dashboard"} <= set(cookie)
    assert ("secure" in cookie) == https


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "https://other.example.com"},
        {"Origin": "null"},
    ],
)
async def test_another_site_cannot_sign_a_browser_in(shop, stranger, runtime, headers):
    link = await shop.sign_in_link()
    assert (await stranger.post(link, headers=headers)).status_code == 403
    assert (await stranger.post(link, headers={"Origin": runtime.settings.public_url})).status_code == 200


async def test_signing_out_ends_the_session_on_the_server(owner, stranger):
    copied = {"Cookie": f"deskbell_session={owner.client.cookies['deskbell_session']}"}
    assert (await owner.client.post("/dashboard/_/sign-out")).status_code == 403
    assert (await stranger.get(owner.home, headers=copied, follow_redirects=False)).status_code == 303

    assert texts(parsed(await owner.post("/dashboard/_/sign-out")), "h1") == ["Sign in"]
    assert (await stranger.get(owner.home, headers=copied, follow_redirects=False)).status_code == 401


async def test_the_switcher_lists_only_ones_own_businesses(shop, open_shop, owner):
    await open_shop(name="Second Shop", owner_email=shop.owner_email)
    await open_shop(name="Not Mine")
    assert texts(await owner.read("inbox"), "#account a .clip") == ["Corner Cuts", "Second Shop"]
    assert texts(await owner.read("/dashboard"), ".row strong") == ["Corner Cuts", "Second Shop"]
