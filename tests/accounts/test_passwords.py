import asyncio
from datetime import timedelta

import pytest

from deskbell.accounts.passwords import hash_new_password, verify_password
from deskbell.infra import clock
from deskbell.infra.errors import BadInput
from tests.accounts.support import ACCOUNT, PASSWORD, is_signed_in, sign_in
from tests.support.dashboard import texts

NEW = "seven quiet harbours"


@pytest.fixture
async def email(owner, shop):
    assert (await owner.post(f"{ACCOUNT}/password", {"password": PASSWORD})).is_success
    return shop.owner_email


@pytest.mark.parametrize(
    "weak", ["short", "x y z" * 60, "aaaabbbbcccc", "1234567890", "Password123!", "mia.roy2027"]
)
async def test_weak_passwords_are_refused(weak):
    with pytest.raises(BadInput):
        await hash_new_password(weak, "mia.roy@example.com")


async def test_a_password_is_hashed_with_argon2_however_its_accents_are_typed(monkeypatch):
    monkeypatch.undo()
    hashed = await hash_new_password("caf\u00e9 au lait noir", "mia@example.com")
    assert hashed.startswith("$argon2id$v=19$m=65536,t=3,")
    assert await verify_password(hashed, "cafe\u0301 au lait noir")
    assert not await verify_password(hashed, "cafe au lait noir")


async def test_signing_in_returns_to_the_page_asked_for_but_never_leaves_the_dashboard(
    stranger, email, owner
):
    assert f'value="{owner.home}/team"' in (await stranger.get(f"{owner.home}/team")).text
    assert (await sign_in(stranger, email, NEW)).status_code == 401
    stranger.follow_redirects = False
    for onward, landing in ((f"{owner.home}/team",) * 2, ("//elsewhere.invalid/dashboard", "/dashboard")):
        assert (await sign_in(stranger, email, onward=onward)).headers["location"] == landing


async def test_guesses_are_capped_even_when_sent_together(stranger, email, configure, travel):
    configure(rate_limits="on")
    guesses = await asyncio.gather(*(sign_in(stranger, email.upper(), f"guess {n}") for n in range(12)))
    assert sorted(each.status_code for each in guesses) == [401] * 10 + [429] * 2
    assert (await sign_in(stranger, email)).status_code == 429
    travel(clock.now() + timedelta(minutes=16))
    assert (await sign_in(stranger, email)).status_code == 200


async def test_a_reset_works_once_and_ends_every_other_way_in(
    stranger, owner, email, shop, mailed_link, new_device
):
    unused = await shop.sign_in_link()
    await stranger.post("/dashboard/_/password", data={"email": email})
    link = await mailed_link(email)
    assert [(await stranger.request(method, link)).status_code for method in ("GET", "POST")] == [200, 422]
    assert await is_signed_in(owner.client)

    await stranger.post(link, data={"password": NEW})
    assert await is_signed_in(stranger) and not await is_signed_in(owner.client)
    other = await new_device()
    for spent in (link, unused):
        assert (await other.post(spent, data={"password": PASSWORD})).status_code == 401
    assert [(await sign_in(other, email, each)).status_code for each in (PASSWORD, NEW)] == [401, 200]


async def test_changing_it_needs_the_old_one_and_signs_other_devices_out(owner, owner_of, email, shop):
    other = await owner_of(shop)
    assert (await owner.post(f"{ACCOUNT}/password", {"password": NEW, "current": NEW})).status_code == 422
    assert await is_signed_in(other.client)
    await owner.post(f"{ACCOUNT}/password", {"password": NEW, "current": PASSWORD})
    assert await is_signed_in(owner.client) and not await is_signed_in(other.client)


async def test_devices_are_listed_and_only_their_owner_signs_them_out(owner, shop, stranger, colleague):
    await stranger.post(
        await shop.sign_in_link(), headers={"User-Agent": "(iPhone; like Mac OS X) Safari/604"}
    )
    page = await owner.read(ACCOUNT)
    assert texts(page, "#devices strong") == ["Safari on iPhone", "A browser"]
    action = page.select_one("#devices form")["action"]
    assert (await (await colleague(shop, "owner")).post(action)).status_code == 404
    assert await is_signed_in(stranger)
    await owner.post(action)
    assert not await is_signed_in(stranger) and await is_signed_in(owner.client)
