"""No form or query string makes a page fail. Forms are found on the pages, and pages in the router."""

from collections import defaultdict
from urllib.parse import parse_qsl, urlsplit
from uuid import UUID, uuid4

import pytest
from bs4 import BeautifulSoup
from sqlmodel import select

from deskbell.bookings.links import signed_link
from deskbell.tickets.tables import TicketReportRow
from tests.fuzzing.api import FETCHING, escaped
from tests.fuzzing.junk import spoiled_fields, word_for
from tests.support.dashboard import SOON, TRADES, Owner, fill, new_client
from tests.support.forms import BY_TYPE, TAKING_AWAY, filled_in

NOT_PAGES = ("/events", "/data/everything")
BY_TYPE |= {"url": "https://hooks.invalid/in", "datetime-local": f"{SOON}T10:00"}


class Browsing:
    def __init__(self, client, failures, dice, fake_url):
        self.client, self.failures, self.dice, self.fake_url = client, failures, dice, fake_url
        self.queries, self.forms = defaultdict(dict), {}

    async def look_at(self, address):
        """Notes the page's forms, and the parameters of its links."""
        response = self.failures.watch(await self.client.get(address))
        if not response.headers["content-type"].startswith("text/html"):
            return
        page = BeautifulSoup(response.text, "lxml")
        for link in page.select("a[href*='?']"):
            if not (target := urlsplit(link["href"])).netloc:
                self.queries[target.path or response.url.path].update(parse_qsl(target.query))
        for form in page.select("form"):
            action, fields = form.get("action") or address, list(filled_in(form))
            if form.get("method", "get").lower() == "get":
                self.queries[urlsplit(action).path].update(fields)
            else:
                for each in (action, *(button["formaction"] for button in form.select("[formaction]"))):
                    self.forms[each] = address, fields

    async def spoil_query(self, path, fields):
        sent = spoiled_fields(
            self.dice, [each for each in fields.items() if self.dice.random() < 0.7] or fields.items()
        )
        self.failures.watch(await self.client.get(f"{path}?{escaped(sent)}"[:60_000]))

    async def spoil_form(self, action):
        page, fields = self.forms[action]
        token = [each for each in fields if each[0] == "form_token"]
        others = [each for each in fields if each not in token] or [("name", "")]
        sent = spoiled_fields(self.dice, others)
        if action.endswith(FETCHING):
            sent = [each for each in sent if each[0] != "address"] + [("address", self.fake_url)]
        if self.dice.random() < 0.1:  # A file where text belongs, and text where a file does.
            files = [(name, (None, value.encode(errors="surrogatepass"))) for name, value in token + sent]
            name = self.dice.choice(others)[0]
            files = [each for each in files if each[0] != name] + [(name, ("a.csv", b"\xff"))] * (
                name != "address"
            )
            response = await self.client.post(action, files=files or {"a": b""})
        else:
            kind = {"Content-Type": "application/x-www-form-urlencoded"}
            response = await self.client.post(action, content=escaped(token + sent), headers=kind)
        self.failures.watch(response, [each for each in sent if each not in fields])
        if response.status_code == 303 and any(name in ("version", "revision") for name, _ in fields):
            await self.look_at(page)


@pytest.fixture
async def browsing(runtime, failures, dice, elsewhere):
    async with new_client(runtime) as client:
        client.timeout = 180
        yield Browsing(client, failures, dice, elsewhere.url)


def addresses(app, root, ids):
    """Each (handler, method, address) under the root."""
    for route in app.routes:
        if route.path.startswith(root) and not route.path.endswith(NOT_PAGES):
            for method in sorted(route.methods - {"OPTIONS"}):
                yield route.route_handler_map[method][0], method, route.path_format.format_map(ids)


async def spoil_everything(browsing, routes, tries):
    pages = [(handler, address) for handler, method, address in routes if method == "GET"]
    for handler, address in pages:
        await browsing.look_at(address)
        for name, field in handler.parsed_fn_signature.parameters.items():
            if name != "request" and name not in handler.paths.copy().pop():
                usual = str(SOON) if "date" in str(field.annotation) else ""
                browsing.queries[address].setdefault(
                    getattr(field.kwarg_definition, "name", None) or name, usual
                )
    for path, fields in list(browsing.queries.items()):
        for _ in tries(min(len(fields), 3) / 3):
            await browsing.spoil_query(path, fields)
        if fields and tries(0.2):
            await browsing.look_at(f"{path}?{escaped(fields)}")

    # A form that no page shows just now gets the fields of the form whose address is most like its own.
    shown = dict(browsing.forms)
    for _, method, address in routes:
        if method == "POST" and address not in shown:
            parts = set(address.split("/"))
            browsing.forms[address] = shown[max(shown, key=lambda each: len(parts & set(each.split("/"))))]
    for action in sorted(
        browsing.forms, key=lambda each: (each.endswith("-out"), each.endswith(TAKING_AWAY))
    ):
        for _ in tries(min(len(browsing.forms[action][1]), 10) / 8):
            await browsing.spoil_form(action)
    return [address for _, address in pages]


async def test_no_junk_makes_the_dashboard_fail(app, open_shop, browsing, failures, tries):
    shop = await open_shop(**TRADES)
    ids = defaultdict(uuid4, await fill(shop), name="base.css", business=shop.slug)
    await Owner(shop, browsing.client).sign_in()
    browsing.client.follow_redirects = False
    pages = await spoil_everything(browsing, list(addresses(app, "/dashboard", ids)), tries)
    assert len(browsing.forms) > 100

    await browsing.client.post(await shop.sign_in_link())
    for address in pages:
        if tries(0.2):
            failures.watch(await browsing.client.get(address))
    failures.check()


async def resolved_report(shop, email):
    visitor = await shop.visitor()
    await visitor.tap("human")
    await visitor.say(email)
    await shop.admin("PATCH", "tickets/T-1", {"status": "resolved"})
    async with shop.transaction() as tx:
        return (await tx.first(select(TicketReportRow))).id


async def test_no_junk_makes_a_signed_links_page_fail(app, shop, browsing, failures, dice, tries):
    business, browsing.client.follow_redirects = await shop.business(), False
    booking = (await shop.book((await shop.slots(str(SOON)))[0], email="kim@example.com")).json()
    subjects = dict.fromkeys(("recall", "pay", "offer", "booking"), (UUID(booking["id"]),))
    subjects["ticket"] = await resolved_report(shop, "kim@example.com"), "kim@example.com"
    routes = []
    for purpose, subject in subjects.items():
        link = signed_link(shop.runtime.settings, business, purpose, *subject)
        start, _, token = link.rpartition("/")
        routes += addresses(app, f"/my/{{slug:str}}/{purpose}", {"slug": shop.slug, "token": token})
        for _ in tries(3):
            place = dice.randrange(len(token))
            forged = escaped({"": token[:place] + (word_for(dice) or "x") * 2 + token[place + 1 :]})[1:9000]
            assert (await browsing.client.get(f"{start}/{forged}")).status_code == 404
    await spoil_everything(browsing, routes, lambda usual: tries(10 * usual))
    assert any("/ticket/" in page for page, _ in browsing.forms.values())
    failures.check()
