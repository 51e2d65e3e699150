import asyncio
from datetime import timedelta

import pytest

from deskbell.infra import clock
from tests.accounts.support import ACCOUNT, PASSWORD, everything_stored, is_signed_in, submit
from tests.support.dashboard import parsed, texts


async def roles(shop):
    return {each["email"]: each["role"] for each in await shop.items("team")}


async def id_of(shop, email):
    return next(each["id"] for each in await shop.items("team") if each["email"] == email)


@pytest.fixture
def invite(mailed_link):
    async def send(inviter, email, role="staff"):
        parsed(await inviter.post("team/invitations", {"email": email, "role": role}))
        return await mailed_link(email)

    return send


async def test_a_newcomer_joins_by_choosing_a_password(
    owner, shop, invite, address, stranger, new_device, runtime
):
    link = await invite(owner, address, "admin")
    assert link.rpartition("/")[2] not in await everything_stored(runtime, shop.id)
    assert [(await stranger.request(method, link)).status_code for method in ("GET", "POST")] == [200, 422]
    assert (await stranger.post(link, data={"password": PASSWORD})).url.path.startswith(owner.home)
    assert await roles(shop) == {shop.owner_email: "owner", address: "admin"}
    assert (await (await new_device()).post(link, data={"password": PASSWORD})).status_code == 401
    assert [each["kind"] for each in await shop.items("emails")] == ["invitation"]


async def test_an_invitation_is_no_way_into_an_existing_account(
    owner, shop, open_shop, owner_of, invite, stranger
):
    other = await open_shop(name="Other")
    link, invited = await invite(owner, other.owner_email), await owner_of(other)
    assert (await stranger.post(link, data={"password": PASSWORD})).status_code == 401
    assert not await is_signed_in(stranger)
    assert (await owner.client.post(link, data={"form_token": owner.token})).status_code == 401
    assert (await invited.client.post(link)).status_code == 403

    await invited.client.post(link, data={"form_token": invited.token})
    assert [
        (await invited.client.get(f"/dashboard/{each.slug}/keys")).status_code for each in (other, shop)
    ] == [200, 403]


async def test_an_invitation_ends_when_replaced_withdrawn_old_or_its_sender_leaves(
    owner, shop, colleague, invite, address, stranger, travel
):
    async def works(link):
        return (await stranger.get(link)).is_success

    first, second = await invite(owner, address), await invite(owner, address)
    assert not await works(first) and await works(second)
    await owner.post((await owner.read("team")).select_one("[action$=withdraw]")["action"])
    assert not await works(second)

    admin = await colleague(shop, "admin")
    third = await invite(admin, address)
    await owner.post(f"team/{admin.user.id}/remove")
    assert not await works(third)
    assert (await admin.client.get(admin.address("inbox"))).status_code == 404

    fourth = await invite(owner, address)
    travel(clock.now() + timedelta(days=8))
    assert not await works(fourth)


async def test_without_mail_nobody_is_invited(owner, address):
    assert (await owner.post("team/invitations", {"email": address})).status_code == 409
    assert texts(await owner.read("team"), ".callout strong") == [
        "Invitations go by email, which isn’t set up yet."
    ]


async def test_an_admin_can_neither_make_nor_unmake_an_owner(shop, colleague, smtp, address):
    admin, second = await colleague(shop, "admin"), await colleague(shop, "owner")
    before = await roles(shop)
    for path, role in (
        ("invitations", "owner"),
        (f"{admin.user.id}/role", "owner"),
        (f"{second.user.id}/role", "staff"),
        (f"{second.user.id}/remove", ""),
    ):
        assert (await admin.post(f"team/{path}", {"email": address, "role": role})).status_code == 403
    assert await roles(shop) == before


async def test_the_last_owner_stays_even_when_two_leave_at_once(owner, shop, colleague):
    own, leave = await id_of(shop, shop.owner_email), f"{ACCOUNT}/businesses/{shop.id}/leave"
    for path in (f"team/{own}/remove", f"team/{own}/role", leave):
        assert (await owner.post(path, {"role": "admin"})).status_code == 409
    second = await colleague(shop, "owner")
    answers = await asyncio.gather(owner.post(leave), second.post(leave))
    assert sorted(each.status_code for each in answers) == [200, 409]
    assert list((await roles(shop)).values()) == ["owner"]


async def test_applying_the_file_again_undoes_no_change_to_the_team(shop, colleague):
    heir, first = await colleague(shop, "owner"), await id_of(shop, shop.owner_email)
    await heir.post(f"team/{first}/role", {"role": "staff"})
    await shop.change()
    assert await roles(shop) == {shop.owner_email: "staff", heir.user.email: "owner"}

    await heir.post(f"team/{first}/remove")
    await shop.change()
    assert await roles(shop) == {heir.user.email: "owner"}
    assert (await shop.business()).profile.owner_email == heir.user.email


async def test_a_corrected_owner_email_replaces_that_owner_alone(shop, colleague, address):
    staff = await colleague(shop, "staff")
    await shop.change(owner_email=address)
    assert await roles(shop) == {address: "owner", staff.user.email: "staff"}


async def test_a_key_is_shown_once_notes_its_use_and_can_be_revoked(owner, shop, runtime):
    assert (await owner.post("keys", {"name": " "})).status_code == 422
    shop.key = parsed(await owner.post("keys", {"name": "Till"})).select_one("#new-key").text
    page = await owner.read("keys")
    assert shop.key not in str(page) + await everything_stored(runtime, shop.id)
    assert "Never used" in texts(page, ".row .lines")[0]
    assert (await shop.admin("GET", "bookings")).is_success
    assert "Last used" in texts(await owner.read("keys"), ".row .lines")[0]
    await owner.post(page.select_one("[action$=revoke]")["action"])
    assert (await shop.admin("GET", "bookings")).status_code == 401


@pytest.mark.parametrize(("path", "changes"), [("remove", {}), ("role", {"role": "admin"})])
async def test_the_keys_of_an_owner_who_goes_are_listed_and_revoked_unless_kept(
    owner, shop, invite, address, stranger, http, path, changes
):
    await stranger.post(await invite(owner, address, "owner"), data={"password": PASSWORD})
    made = [await submit(stranger, owner.address("keys"), name=name) for name in ("Kept", "Laptop")]
    keys = [parsed(each).select_one("#new-key").text for each in made]
    action = f"team/{await id_of(shop, address)}/{path}"
    ticks = (await owner.read("team")).select(f"form[action$='{action}'] [name=revoke][checked]")
    assert [" ".join(each.parent.text.split()) for each in ticks] == ["LaptopNever used", "KeptNever used"]

    assert "1 API key revoked" in (await owner.post(action, changes | {"revoke": ticks[0]["value"]})).text
    for key, status in zip([*keys, shop.key], (200, 401, 200), strict=True):
        used = await http.get(f"{shop.base}/admin/team", headers={"Authorization": f"Bearer {key}"})
        assert used.status_code == status
    assert texts(await owner.read("keys"), ".row .tags") == [f"Made by {address} Not an owner now"]
