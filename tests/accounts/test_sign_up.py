import re
from datetime import timedelta

import pytest

from deskbell.infra import clock
from tests.accounts.support import PASSWORD, everything_stored, is_signed_in, sign_in, submit
from tests.support.dashboard import parsed, texts

SIGN_UP, START = "/dashboard/sign-up", "/dashboard/_/start"


@pytest.fixture
async def link(stranger, address, mailed_link):
    await stranger.post(SIGN_UP, data={"email": f" {address.upper()} "})
    return await mailed_link(address)


async def test_a_mailed_link_leads_to_a_password_and_a_business_of_ones_own(
    stranger, link, shop, new_device, address
):
    assert (await stranger.post(link, data={"password": PASSWORD})).url.path == START
    taken = {"name": shop.slug, "industry": "salon", "timezone": "Asia/Tokyo"}
    slug = (await submit(stranger, START, **taken)).url.path.split("/")[2]
    assert slug.startswith(f"{shop.slug}-")
    assert (await shop.business()).profile.name == "Corner Cuts"
    assert (await stranger.get(f"/dashboard/{shop.slug}/inbox")).status_code == 404
    assert (await stranger.get(f"/dashboard/{slug}/keys")).status_code == 200
    assert (await stranger.post(f"/api/v1/{slug}/conversations", json={})).is_success
    assert (await sign_in(await new_device(), address)).url.path.startswith(f"/dashboard/{slug}/")


@pytest.mark.parametrize("name", ["美容室", "Account", "7", "L'Été & <b>Co</b> 💇" * 5])
async def test_any_name_gives_a_business(owner, name):
    page = parsed(await owner.post(START, {"name": name, "industry": "general", "timezone": "UTC"}))
    assert texts(page, ".switcher .name") == [name]


@pytest.mark.parametrize("fault", [{"name": " "}, {"industry": "../mine.yaml"}, {"timezone": "Mars/Base"}])
async def test_a_business_is_started_only_from_the_choices(owner, fault):
    assert (
        await owner.post(START, {"name": "A", "industry": "general", "timezone": "UTC"} | fault)
    ).status_code == 422


async def test_a_scanner_spends_nothing_and_the_link_works_once(stranger, link, new_device):
    assert (await stranger.get(link)).status_code == 200
    assert (await stranger.post(link)).status_code == 422
    assert (await stranger.post(link, data={"password": PASSWORD})).status_code == 200
    assert (await (await new_device()).post(link, data={"password": "some other words"})).status_code == 401


async def test_a_link_cannot_be_altered_or_kept(stranger, link, address, travel):
    for forged in (link.replace(address.encode().hex(), b"a@example.com".hex()), link[:-1], f"{SIGN_UP}/é-"):
        assert (await stranger.get(forged)).status_code == 401
    travel(clock.now() + timedelta(hours=25))
    assert (await stranger.post(link, data={"password": PASSWORD})).status_code == 401
    assert not await is_signed_in(stranger)


def told_by(response):
    """Each form gets a new id, whoever asks."""
    page = re.sub(r'(name="client_id" value=")[0-9a-f-]{36}"', r'\1"', response.text)
    return response.status_code, response.url, page


@pytest.mark.parametrize("path", [SIGN_UP, "/dashboard/_/password", "/dashboard/sign-in"])
async def test_no_answer_tells_who_has_an_account(stranger, smtp, shop, address, path):
    known, unknown = [
        await stranger.post(path, data={"email": each, "password": PASSWORD})
        for each in (shop.owner_email, address)
    ]
    assert told_by(known) == told_by(unknown)


async def test_it_is_closed_without_mail(stranger, address):
    assert texts(parsed(await stranger.get(SIGN_UP)), "h1") == ["Sign-up is closed"]
    assert (await stranger.post(SIGN_UP, data={"email": address})).status_code == 403
    assert (await stranger.post("/dashboard/_/password", data={"email": address})).status_code == 409


async def test_the_operator_can_close_it_even_to_links_already_sent(stranger, link, owner, configure):
    configure(sign_up="off")
    assert (await stranger.post(link, data={"password": PASSWORD})).status_code == 403
    assert (
        await owner.post(START, {"name": "A", "industry": "general", "timezone": "UTC"})
    ).status_code == 403


async def test_account_mail_is_sealed_until_sent_and_then_gone(
    stranger, shop, smtp, run_jobs, runtime, mailed_link
):
    smtp.refusals.append("451 Later")
    await stranger.post("/dashboard/_/password", data={"email": shop.owner_email})
    await run_jobs()
    waiting = await everything_stored(runtime, shop.id)
    await run_jobs(retries_too=True)
    assert [to for to, _ in smtp.messages] == [[shop.owner_email]]
    token = (await mailed_link(shop.owner_email)).rpartition("/")[2]
    assert token not in waiting + await everything_stored(runtime, shop.id)
    assert await runtime.database.fetch_global_row("SELECT 1 FROM account_emails") is None
    assert await shop.items("emails") == []


async def test_a_stranger_cannot_flood_an_address(stranger, smtp, address, configure):
    configure(rate_limits="on")
    paths = (SIGN_UP, "/dashboard/_/password") * 2
    assert [(await stranger.post(path, data={"email": address})).status_code for path in paths] == [
        200,
        200,
        200,
        429,
    ]


async def test_more_accounts_do_not_give_one_stranger_more_businesses(shop, colleague, configure):
    people = [await colleague(shop, "staff") for _ in range(2)]
    configure(rate_limits="on")
    business, home = (
        {"name": "A", "industry": "general", "timezone": "UTC"},
        {"X-Forwarded-For": "192.0.2.90"},
    )
    answers = [await person.post(START, business, headers=home) for person in people * 3]
    assert [each.status_code for each in answers] == [200] * 5 + [429]
