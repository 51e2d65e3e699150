from datetime import datetime, timedelta

import pytest

from deskbell.infra import clock
from tests.support.dashboard import parsed, texts
from tests.support.shop import Reply, checked

CUT = {"key": "cut", "name": "Haircut", "minutes": 30, "price": "35.00", "deposit": "10.00"}
SALON = {"services": [CUT, {"key": "colour", "name": "Colour", "minutes": 90}]}


def later(travel, **time):
    travel(clock.now() + timedelta(**time))


async def notices(shop):
    """The headings of what the owner was told about money, oldest first."""
    mail = [each for each in await shop.items("emails") if each["kind"] == "billing_notice"]
    assert all(each["to"] == shop.owner_email for each in mail)
    return [each["subject"].partition(": ")[2] for each in reversed(mail)]


async def words_on(owner, path):
    return texts(await owner.read(path), "main")[0]


async def choose_plan(owner, stripe, plan):
    """Goes as far as Stripe's page, and returns its session."""
    response = await owner.post("billing/checkout", {"plan": plan, "anyway": "true"})
    assert response.status_code == 200, response.text
    return stripe.objects[response.url.path.rpartition("/")[2]]


async def subscribe(owner, stripe, plan):
    """Pays and comes back, with no webhook. Returns the subscription."""
    await owner.client.post((await choose_plan(owner, stripe, plan))["url"])
    return stripe.all("subscription")[-1]


class Payer:
    """A visitor who has said yes to a summary with a deposit."""

    @classmethod
    async def at(cls, shop, stripe):
        self = cls()
        self.shop, self.stripe, self.visitor = shop, stripe, await shop.visitor()
        self.day = (clock.now() + timedelta(days=5)).date()
        self.offer = await self.visitor.reach_confirm(f"{self.day.day} {self.day:%B} at 10:00")
        self.link = (await self.visitor.tap("confirm")).chips["pay"]["url"]
        self.id = (await shop.items("bookings?status=awaiting_payment"))[-1]["id"]
        self.start = datetime.fromisoformat((await self.booking())["start"])
        return self

    async def press_pay(self):
        """Returns the session that it leads to."""
        response = await self.shop.http.get(self.link)
        assert response.status_code == 303, response.text
        return self.stripe.objects[response.headers["location"].rpartition("/")[2]]

    async def page(self, path=""):
        return texts(parsed(await self.shop.http.get(self.link + path)), "main")[0]

    async def pay_and_return(self):
        self.stripe.pay(await self.press_pay())
        return await self.page("/back")

    async def booking(self):
        return checked(await self.shop.admin("GET", f"bookings/{self.id}"))

    async def state(self):
        booking = await self.booking()
        return booking["status"], booking["deposit"]["status"]

    async def act(self, action):
        return checked(await self.shop.admin("POST", f"bookings/{self.id}/{action}"))

    async def time_is_free(self):
        return self.start.isoformat() in await self.shop.slots(str(self.day))

    async def chat(self):
        return Reply(checked(await self.visitor.request("GET")))

    async def mail(self):
        """The kinds, oldest first."""
        emails = reversed(await self.shop.items("emails"))
        return [each["kind"] for each in emails if each["to"] == "mia@example.com"]


def refunded(stripe):
    return [each["amount"] for each in stripe.all("refund") if each["status"] != "failed"]


@pytest.fixture
async def salon(stripe, open_shop):
    """Takes a deposit of €10 on a haircut."""
    shop = await open_shop(**SALON)
    await stripe.connect(shop)
    return shop


@pytest.fixture
async def mia(stripe, salon, run_jobs):
    """Has said yes to a haircut, and has yet to press Pay."""
    return await Payer.at(salon, stripe)
