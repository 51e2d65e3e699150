"""What a new business starts with: nothing of it is booked, or passed on, without the owner seeing it."""

from datetime import timedelta

import pytest

from deskbell.accounts.api_keys import create_api_key
from deskbell.tenants.services_and_staff import Service
from tests.support.dashboard import SOON, Owner, texts
from tests.support.data import imported
from tests.support.forms import refusal, submit
from tests.support.previews import preview_chat
from tests.support.shop import Shop, checked


@pytest.fixture
def sign_up(app, http, owner, configure):
    """Starts a business as the sign-up page does, and returns its owner."""

    async def start(industry):
        form = {"name": "New", "industry": industry, "timezone": "Europe/Berlin"}
        shop = Shop(app, http)
        shop.slug = (await owner.post("/dashboard/_/start", form)).url.path.split("/")[2]
        shop.base, shop.id = f"/api/v1/{shop.slug}", (await shop.business()).id
        async with shop.transaction() as tx:
            shop.key = await create_api_key(tx)
        new = Owner(shop, owner.client)
        new.token = owner.token
        return new

    return start


async def can_be_booked(shop, service="cut"):
    reply = await (await shop.visitor()).tap("book")
    slots = await shop.slots(str(SOON), str(SOON + timedelta(days=6)), service)
    assert bool(slots) == bool(reply.step), reply.text
    return bool(slots)


async def test_the_public_can_book_only_once_services_and_hours_are_saved(sign_up):
    owner = await sign_up("salon")
    shop = owner.shop
    reply = await (await shop.visitor()).say("I'd like to book a haircut")
    assert "can't take new bookings" in reply.text and "human" in reply.chips
    assert "can’t book" in (await owner.read("welcome/finish")).text
    preview = await preview_chat(shop, checked(await shop.admin("GET", "template")))
    await preview.reach_confirm()
    assert (await preview.tap("confirm")).step == "done"

    await submit(owner, "welcome/services")
    assert not await can_be_booked(shop)
    await submit(owner, "details")
    assert not await can_be_booked(shop)
    await submit(owner, "welcome/hours")
    assert await can_be_booked(shop)
    assert checked(await shop.admin("GET", "settings"))["unconfirmed"] == []


async def test_saving_one_service_does_not_publish_the_other_examples(sign_up):
    owner = await sign_up("salon")
    shop, ids = owner.shop, (await owner.shop.business()).service_ids
    await submit(owner, "hours")
    await submit(owner, "services/new", name="Massage")
    await submit(owner, f"services/{ids['cut']}")
    await owner.post(f"services/{ids['colour']}/archive")
    assert "each of these: Highlights, Blow-dry" in texts(await owner.read("services"), ".callout")[0]
    assert not await can_be_booked(shop)
    await imported(shop, "services", "Service,Minutes\nPerm,30\n")
    assert list((await shop.business()).services) == ["cut", "massage", "perm"]
    assert await can_be_booked(shop)


async def test_an_example_that_is_written_over_or_shortened_keeps_no_waiting_time(sign_up):
    owner = await sign_up("salon")
    assert "45 min of waiting time" in texts(await owner.read("welcome/services"), ".offered .hint")[0]
    changes = {"services.1.minutes": "60", "services.2.name": "Massage", "services.2.minutes": "90"}
    await submit(owner, "welcome/services", changes)
    services = (await owner.shop.business()).services
    assert services["massage"] == Service(key="massage", name="Massage", minutes=90)
    assert (services["colour"].minutes, services["colour"].processing) == (60, None)
    assert "highlights" not in services and "dye" in services["colour"].aliases


async def test_a_renamed_example_keeps_only_what_its_row_shows(sign_up):
    owner = await sign_up("dental")
    assert texts(await owner.read("welcome/services"), ".offered .hint")[0].startswith("Needs: Chair")
    await submit(owner, "welcome/services", {"services.0.name": "Whitening"})
    services = (await owner.shop.business()).services
    assert services["whitening"] == Service(key="whitening", name="Whitening", minutes=30, needs=("chair",))
    assert services["hygiene"].recall_days == 182


async def test_an_import_takes_nothing_from_the_examples(sign_up):
    shop = (await sign_up("salon")).shop
    report = await imported(shop, "services", "Service,Minutes\nColour,60\nHighlights,120\n")
    assert list(report) == ["added"]
    assert list((await shop.business()).services.values()) == [
        Service(key="colour", name="Colour", minutes=60),
        Service(key="highlights", name="Highlights", minutes=120),
    ]


async def test_an_import_that_changes_a_length_says_that_the_waiting_time_goes(open_shop):
    pause = {"after": 30, "minutes": 45}
    colour = {"key": "colour", "name": "Colour", "minutes": 90, "processing": pause}
    shop = await open_shop(services=[colour | {"by_staff": [{"staff": "ana", "processing": pause}]}])
    assert list(await imported(shop, "services", "Service,Minutes\nColour,90\n")) == ["unchanged"]
    report = await imported(shop, "services", "Service,Minutes\nColour,60\n")
    assert report["updated"][2].endswith("no longer with waiting time")
    assert (await shop.business()).services["colour"].for_staff("ana").processing is None


async def test_the_wizard_refuses_a_name_twice(owner):
    twice = await submit(owner, "welcome/services", {"services.1.name": "haircut"})
    assert "“Name”: there is already a service called “haircut”." in refusal(twice)
