"""An owner at the dashboard, and a business with something on every page."""

from datetime import date, timedelta
from io import BytesIO
from uuid import UUID, uuid4

import httpx
from bs4 import BeautifulSoup
from msgspec.structs import asdict, replace
from PIL import Image

from deskbell.copilot.caller import CopilotCaller
from deskbell.copilot.service import answer_message
from deskbell.flows.tables import WordingProposal
from deskbell.knowledge.imports import import_now
from deskbell.knowledge.queries import list_imports, record_unanswered
from deskbell.knowledge.readers.upload import KnowledgeUpload
from deskbell.knowledge.schemas import EntryContent
from deskbell.knowledge.service import create_entry, edit_entry
from deskbell.tasks.queries import add_task
from tests.support.account_records import fill_accounts
from tests.support.calendars import failing_link
from tests.support.helpdesk_records import fill_helpdesk
from tests.support.shop import TRADES_AT_SET_TIMES, checked

SOON = date.today() + timedelta(days=3)
TRADES = {"template": "trades", "services": TRADES_AT_SET_TIMES}


class Owner:
    """A browser without scripts. Paths are relative to the business's dashboard."""

    def __init__(self, shop, client):
        self.shop, self.client = shop, client
        self.home = f"/dashboard/{shop.slug}"

    async def sign_in(self):
        await self.client.post(await self.shop.sign_in_link())
        self.token = (await self.read("inbox")).select_one("[name=form_token]")["value"]
        return self

    def address(self, path):
        return path if path.startswith("/") else f"{self.home}/{path}"

    async def read(self, path):
        return parsed(await self.client.get(self.address(path)))

    async def post(self, path, fields=None, **options):
        data = {"form_token": self.token} | (fields or {})
        return await self.client.post(self.address(path), data=data, **options)


def parsed(response):
    assert response.status_code == 200, response.text
    return BeautifulSoup(response.text, "lxml")


def texts(page, selector):
    return [" ".join(each.get_text(" ").split()) for each in page.select(selector)]


async def ask_for_a_repair(shop, address="7 Elm Road, Kiel 24103"):
    """Goes through the trades template, photo included, until times are offered. Returns the visitor."""
    visitor, photo = await shop.visitor(), BytesIO()
    Image.linear_gradient("L").save(photo, "PNG")
    offer = await visitor.tap("service:leak")
    await visitor.tap(next(chip for chip in offer.chips if chip.endswith("flexible")))
    await visitor.say(address)
    checked(await visitor.request("POST", "/photos", params={"client_id": "p"}, content=photo.getvalue()))
    await visitor.say("Mia Roy, mia@example.com, +49 151 23456789")
    return visitor


async def book_a_repair(shop, address="7 Elm Road, Kiel 24103"):
    visitor = await ask_for_a_repair(shop, address)
    reply = await visitor.tap(visitor.last.times[-1]["id"], "confirm")
    assert reply.step == "done", reply.text
    return visitor


async def hold_a_class(shop, text):
    """Returns a full session, and the entry of someone waiting for it."""
    lesson = {"name": "Workshop", "minutes": 60, "seats": 1, "timetable": [{"when": f"{SOON:%a} 05:00"}]}
    checked(await shop.admin("POST", "settings/services", lesson | {"description": text}))
    (session,) = await shop.items(f"sessions?from={SOON}&to={SOON}")
    checked(await shop.book(session["start"], "workshop", name=text))
    wish = {"service": "workshop", "earliest": session["start"], "latest": session["start"]}
    return session, checked(
        await shop.admin("POST", "waitlist", wish | {"name": text, "email": "w@example.com"})
    )


async def fill(shop, text="Is there parking?"):
    """For a shop on the trades template. Puts `text` wherever people can write.

    Returns a value for each parameter of the dashboard's routes.
    """
    visitor, business = await book_a_repair(shop, f"7 Elm Road, Kiel 24103 {text}"), await shop.business()
    await visitor.say("Can I talk to a person?", text)
    (booking,) = await shop.items("bookings")
    checked(await shop.book((await shop.slots(str(SOON), service="drain"))[0], "drain", name=text))
    await import_now(
        shop.runtime, business, KnowledgeUpload("faq.csv", b"title,body\nDo you take cards?,Yes.\n"), text
    )
    written = EntryContent(title=text, body=text, questions=(text,), cause=text, reviewed_on=date(2020, 1, 1))
    entry = await create_entry(shop.runtime, business, replace(written, body="Not yet."), text)
    await edit_entry(shop.runtime, business, entry.id, asdict(written), text)
    async with shop.transaction() as tx:
        await record_unanswered(tx, UUID(visitor.id), text)
        proposal = WordingProposal(
            tenant_id=shop.id,
            conversation_id=UUID(visitor.id),
            service_id=business.service_ids["leak"],
            wording_id=uuid4(),
            text=text,
        )
        await tx.save(proposal)
        await tx.sql.execute(
            "UPDATE messages SET feedback = 'down', feedback_comment = $1 WHERE number = 1", text
        )
        (imported,) = await list_imports(tx)
    helpdesk = await fill_helpdesk(shop, visitor, text)
    link = await failing_link(shop, text)
    session, waiting = await hold_a_class(shop, text)
    owner = CopilotCaller(shop.runtime, await shop.business(), shop.owner_email, "owner")
    await answer_message(owner, text)
    await answer_message(owner, f"what's on {SOON}?")
    (draft,) = (await answer_message(owner, f"block {SOON}")).plans
    async with shop.transaction() as tx:
        await add_task(tx, "any", text, text, booking_id=UUID(booking["id"]))
    saved = checked(await shop.admin("POST", "saved-replies", {"title": text[:80], "text": text}))
    return {
        "reply_id": saved["id"],
        "task_id": (await shop.items("tasks"))[0]["id"],
        "plan_id": draft.id,
        "session_id": session["id"],
        "waiting_id": waiting["id"],
        "slug": shop.slug,
        **await fill_accounts(shop, text),
        "chat_id": visitor.id,
        "booking_id": booking["id"],
        "photo_id": next(each["value"] for each in booking["answers"] if each.get("kind") == "photo"),
        "contact_id": (await shop.items("contacts"))[0]["id"],
        "email_id": (await shop.items("emails"))[0]["id"],
        "entry_id": entry.id,
        "import_id": imported.id,
        "calendar_id": link.calendar_id,
        "service_id": business.service_ids["leak"],
        "wording_id": proposal.wording_id,
        "link_id": link.id,
        "number": 1,
        **helpdesk,
    }


def business_routes(app):
    """Each (method, path) inside a business, with its parameters left in braces."""
    return sorted(
        (method, route.path_format)
        for route in app.routes
        if route.path_format.startswith("/dashboard/{slug}")
        for method in route.methods - {"OPTIONS"}
    )


def new_client(runtime):
    return httpx.AsyncClient(
        base_url=runtime.settings.public_url, follow_redirects=True, timeout=30, trust_env=False
    )


def page_routes(app):
    not_pages = ("{slug}", "/events", "/escalated-count", "{photo_id}")
    not_pages += ("/data/spreadsheet", "/data/everything")
    not_pages += ("/billing", "/deposits")  # They exist only with Stripe: see tests/billing.
    return [path for method, path in business_routes(app) if method == "GET" and not path.endswith(not_pages)]


async def sign_in(page, shop, path="inbox"):
    """For a Playwright page."""
    await page.goto(await shop.sign_in_link())
    await page.get_by_role("button", name="Sign in").click()
    await page.wait_for_url("**/today")
    if path != "today":
        await page.goto(page.url.removesuffix("today") + path)
