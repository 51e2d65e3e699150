"""A business and its visitors, driven over HTTP as their users drive them."""

import json
import uuid
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from deskbell.accounts.api_keys import create_api_key
from deskbell.accounts.queries import find_user
from deskbell.accounts.sessions import create_sign_in_link
from deskbell.business_settings.business_file import read_blueprint
from deskbell.business_settings.service import apply_blueprint
from deskbell.flows.template import read_template, stock_template_file
from deskbell.infra import clock
from deskbell.infra.codec import to_plain
from deskbell.infra.yaml_file import YamlFile
from deskbell.tenants.service import get_business
from tests.support.wording import has_line

USUAL = {
    "name": "Corner Cuts",
    "timezone": "Europe/Berlin",
    "locale": "en-GB",
    "currency": "EUR",
    "address": "4 Mill Lane, Kiel",
    "phone": "+49 431 555 0100",
    "hours": {"mon-sun": ["09:00-17:00"]},
    "booking": {"step_minutes": 30, "notice_hours": 0, "horizon_days": 365},
    "staff": [{"key": "ana", "name": "Ana"}],
    "services": [
        {"key": "cut", "name": "Haircut", "minutes": 30, "price": "35.00", "aliases": ["trim"]},
        {"key": "colour", "name": "Colour", "minutes": 90, "price": "80.00"},
    ],
}
# The template's own have arrival windows, and wait for the owner's approval.
TRADES_AT_SET_TIMES = [
    to_plain(replace(service, arrival_window=None, approval=False, travel_minutes=0))
    for service in read_template(stock_template_file("trades")).starter.services
]


def checked(response):
    assert response.is_success, (response.status_code, response.text)
    return response.json()


class Shop:
    def __init__(self, app, http):
        self.app, self.http = app, http
        self.slug = f"shop-{uuid.uuid4().hex[:10]}"
        self.base = f"/api/v1/{self.slug}"
        self.settings = USUAL | {"slug": self.slug, "owner_email": f"owner@{self.slug}.example.com"}

    @classmethod
    async def open(cls, app, http, settings):
        shop = cls(app, http)
        await shop.change(**settings)
        async with shop.transaction() as tx:
            shop.key = await create_api_key(tx)
        return shop

    @property
    def runtime(self):
        return self.app.state.runtime

    @property
    def owner_email(self):
        return self.settings["owner_email"]

    async def change(self, **settings):
        """Applies its business file again. None leaves a setting out."""
        self.settings = {key: value for key, value in (self.settings | settings).items() if value is not None}
        file = YamlFile("shop.yaml", json.dumps(self.settings, ensure_ascii=False).encode())
        self.id = await apply_blueprint(self.runtime.database, read_blueprint(file, Path()))

    async def business(self):
        return await get_business(self.runtime.database, self.slug)

    def transaction(self):
        return self.runtime.database.transaction(self.id)

    async def sign_in_link(self):
        async with self.transaction() as tx:
            owner = await find_user(tx, self.owner_email)
            return await create_sign_in_link(tx, owner, self.runtime.settings.public_url, clock.now())

    async def admin(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.key}"}
        return await self.http.request(method, f"{self.base}/admin/{path}", json=body, headers=headers)

    async def items(self, path):
        return checked(await self.admin("GET", path))["items"]

    async def book(self, start, service="cut", **more):
        return await self.admin(
            "POST", "bookings", {"service": service, "start": start, "name": "Kim"} | more
        )

    async def slots(self, first, last=None, service="cut", **more):
        query = {"service": service, "from": first, "to": last or first} | more
        page = checked(await self.http.get(f"{self.base}/slots", params=query))
        return [slot["start"] for slot in page["slots"]]

    async def visitor(self, **opening):
        turn = checked(await self.http.post(f"{self.base}/conversations", json=opening))
        return Visitor(self, turn)


@dataclass
class Reply:
    turn: dict

    def __getattr__(self, name):
        return self.turn[name]

    @property
    def text(self):
        return " ".join(message["text"] for message in self.messages if message["role"] != "visitor")

    def says(self, *keys, **values):
        return has_line(self.text, *keys, **values)

    @property
    def chips(self):
        return {chip["id"]: chip for message in self.messages for chip in message["chips"]}

    @property
    def times(self):
        return [chip for chip in self.chips.values() if "start" in chip]

    @property
    def sources(self):
        return [source for message in self.messages for source in message["sources"]]

    @property
    def summary(self):
        cards = [message["card"] for message in self.messages if message["card"]]
        return {row["label"]: row["value"] for card in cards for row in card.get("rows", ())}


class Visitor:
    def __init__(self, shop, opening):
        self.shop, self.id, self.last = shop, opening["id"], Reply(opening)
        self.path = f"{shop.base}/conversations/{self.id}"
        self.headers = {"Authorization": f"Bearer {opening['token']}"}

    async def request(self, method, path="", **options):
        return await self.shop.http.request(method, self.path + path, headers=self.headers, **options)

    async def post(self, **body):
        return await self.request("POST", "/messages", json={"client_id": uuid.uuid4().hex} | body)

    async def send(self, **body):
        self.last = Reply(checked(await self.post(**body)))
        return self.last

    async def post_and_keep(self, **body):
        """Like `send`, but a refusal leaves the last reply as it was."""
        if (response := await self.post(**body)).is_success:
            self.last = Reply(response.json())
        return self.last

    async def say(self, *texts):
        """Returns the reply to the last."""
        for text in texts:
            await self.send(text=text)
        return self.last

    async def tap(self, *chips):
        for chip in chips:
            await self.send(chip=chip)
        return self.last

    async def reach_slots(self, email="mia@example.com", service="cut"):
        await self.tap(f"service:{service}")
        return await self.say(f"Mia Roy, {email}")

    async def reach_confirm(self, when=None, **details):
        offer = await self.reach_slots(**details)
        reply = await (self.say(when) if when else self.tap(offer.times[-1]["id"]))
        assert reply.step == "confirm", reply.text
        return reply
