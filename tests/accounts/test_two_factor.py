import asyncio
from datetime import timedelta
from types import SimpleNamespace

import pyotp
import pytest

from deskbell.infra import clock
from tests.accounts.support import ACCOUNT, PASSWORD, everything_stored, is_signed_in, sign_in
from tests.support.dashboard import parsed

CODE = "/dashboard/_/code"


@pytest.fixture
async def phone(owner):
    app = pyotp.TOTP(parsed(await owner.post(f"{ACCOUNT}/two-step/begin")).select_one("#secret").text)
    assert (await owner.post(f"{ACCOUNT}/two-step", {"code": "12345"})).status_code == 422
    used = app.at(clock.now())
    saved = parsed(await owner.post(f"{ACCOUNT}/two-step", {"code": used})).select_one("#codes").text.split()
    return SimpleNamespace(
        app=app, used=used, next=app.at(clock.now() + timedelta(seconds=30)), recovery=saved
    )


async def test_a_link_a_password_and_a_reset_all_stop_at_the_code(phone, shop, stranger, mailed_link):
    await stranger.post("/dashboard/_/password", data={"email": shop.owner_email})
    reset = await mailed_link(shop.owner_email)
    for way_in in (
        stranger.post(await shop.sign_in_link()),
        stranger.post(reset, data={"password": PASSWORD}),
        sign_in(stranger, shop.owner_email),
    ):
        assert (await way_in).url.path == CODE
        assert not await is_signed_in(stranger)
    for wrong in (phone.used, phone.app.at(clock.now() + timedelta(minutes=5)), "", "é"):
        assert (await stranger.post(CODE, data={"code": wrong})).status_code == 422
    await stranger.post(CODE, data={"code": f"{phone.next[:3]} {phone.next[3:]}"})
    assert await is_signed_in(stranger)


@pytest.mark.parametrize("kind", ["app", "recovery"])
async def test_a_code_lets_in_one_of_two_who_race(phone, shop, new_device, kind):
    code, devices = (
        phone.next if kind == "app" else phone.recovery[0].upper(),
        [await new_device(), await new_device()],
    )
    for device in devices:
        await device.post(await shop.sign_in_link())
    answers = await asyncio.gather(*(device.post(CODE, data={"code": code}) for device in devices))
    assert sorted(each.status_code for each in answers) == [200, 422]


async def test_a_code_alone_is_no_way_in_and_guesses_are_capped(phone, shop, stranger, configure):
    assert (await stranger.post(CODE, data={"code": phone.next})).status_code == 401
    configure(rate_limits="on")
    for _ in range(10):
        await stranger.post(await shop.sign_in_link(), follow_redirects=False)
        assert (await stranger.post(CODE, data={"code": "wrong"})).status_code == 422
    assert (await stranger.post(CODE, data={"code": phone.next})).status_code == 429


async def test_the_secret_is_not_shown_again_stored_readable_or_replaced(phone, owner, runtime):
    seen = (await owner.read(f"{ACCOUNT}/two-step")).text + await everything_stored(runtime)
    assert phone.app.secret not in seen and phone.recovery[0].replace("-", "") not in seen.replace("-", "")
    assert (await owner.post(f"{ACCOUNT}/two-step/begin")).status_code == 409


async def test_new_recovery_codes_void_the_old_and_turning_off_takes_a_code(phone, owner, shop, stranger):
    renewed = (
        parsed(await owner.post(f"{ACCOUNT}/two-step", {"code": phone.next}))
        .select_one("#codes")
        .text.split()
    )
    assert (await owner.post(f"{ACCOUNT}/two-step/off", {"code": phone.recovery[0]})).status_code == 422
    await owner.post(f"{ACCOUNT}/two-step/off", {"code": renewed[0]})
    await stranger.post(await shop.sign_in_link())
    assert await is_signed_in(stranger)
