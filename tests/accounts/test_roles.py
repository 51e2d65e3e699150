"""Tries every route of a business as an outsider, another business's owner, staff, an admin and an owner."""

import re
from uuid import uuid4

import pytest
from litestar.routes import HTTPRoute

from deskbell.accounts.roles import ROLES, has_role
from tests.support.dashboard import texts

DASHBOARD, API = "/dashboard/{slug:str}", "/api/v1/{slug:str}/admin"

# The least role that any route of these parts may ask for, whatever its ring says.
FLOORS = {"keys": "owner", "billing": "owner"} | dict.fromkeys(
    ("team", "webhooks", "audit", "calendars", "mail", "data"), "admin"
)


def routes_under(app, base):
    return [
        (method, route.path.removeprefix(base), route.route_handler_map[method][0])
        for route in app.routes
        if isinstance(route, HTTPRoute) and route.path.startswith(base)
        for method in sorted(route.methods - {"OPTIONS"})
    ]


def filled(path):
    values = {"uuid": str(uuid4()), "date": "2027-03-09"}
    return re.sub(r"\{\w+:(\w+)\}", lambda found: values.get(found[1], "1"), path)


async def verdict(client, method, address):
    """Writes carry no form token, whose guard comes last: one that gets that far is in, and does nothing."""
    async with client.stream(
        method, address, headers={"HX-Request": "true"}, follow_redirects=False
    ) as answer:
        if answer.status_code < 400:
            return "in"
        await answer.aread()
    assert answer.status_code < 500, address
    detail = answer.json()["detail"]
    if answer.status_code == 401:
        return "sign in"
    return (
        "unknown"
        if detail == "There is no such business."
        else "no"
        if detail.startswith("Only an")
        else "in"
    )


@pytest.mark.slow
async def test_each_dashboard_route_lets_in_its_ring_and_nobody_else(
    app, shop, open_shop, colleague, stranger
):
    people = {role: (await colleague(shop, role)).client for role in ROLES}
    people |= {"outsider": stranger, "neighbour": (await colleague(await open_shop(), "owner")).client}
    routes = routes_under(app, DASHBOARD)
    assert len(routes) > 50
    for method, path, handler in routes:
        least, part = handler.opt["role" if method == "GET" else "role_to_change"], f"{path}/".split("/")[1]
        assert has_role(least, FLOORS.get(part, "staff")), path
        address = f"/dashboard/{shop.slug}{filled(path)}"
        expected = {role: "in" if has_role(role, least) else "no" for role in ROLES}
        found = {name: await verdict(client, method, address) for name, client in people.items()}
        assert found == expected | {"outsider": "sign in", "neighbour": "unknown"}, (method, path)


async def test_each_api_route_takes_its_own_key_and_no_session(app, http, shop, open_shop, colleague):
    sessions = [
        (await colleague(shop, role)).client.cookies["deskbell_session"] for role in ("staff", "admin")
    ]
    callers = [{"Authorization": f"Bearer {each}", "Cookie": f"deskbell_session={each}"} for each in sessions]
    callers += [{}, {"Authorization": f"Bearer {(await open_shop()).key}"}]
    routes = routes_under(app, API)
    assert len(routes) > 40
    for method, path, _ in routes:
        for headers in callers:
            answer = await http.request(method, f"{shop.base}/admin{filled(path)}", headers=headers)
            assert answer.status_code == 401, (method, path)


async def test_the_menu_offers_only_what_opens(shop, colleague):
    menus = {}
    for role in ROLES:
        person = await colleague(shop, role)
        page = await person.read("inbox")
        menus[role] = set(texts(page, "nav[aria-label=Main] a"))
        for link in page.select("nav[aria-label=Main] a"):
            assert await verdict(person.client, "GET", link["href"]) == "in"
    assert {"Inbox", "Contacts", "Knowledge"} <= menus["staff"]
    assert "Team" in menus["admin"] - menus["staff"]
    assert "API keys" in menus["owner"] - menus["admin"]


async def test_staff_read_knowledge_and_are_offered_no_change_to_it(shop, colleague):
    entry = (await shop.admin("POST", "entries", {"title": "Parking", "body": "Behind the shop."})).json()
    staff = await colleague(shop, "staff")
    assert "Behind the shop." in (await staff.read(f"knowledge/{entry['id']}")).text
    assert (await staff.post(f"knowledge/{entry['id']}/delete")).status_code == 403
    assert (await staff.post("knowledge/try", {"question": "Parking?"})).is_success
    for path in ("", f"/{entry['id']}", f"/{entry['id']}/versions", "/imports", "/unanswered"):
        page = await staff.read(f"knowledge{path}")
        assert not page.select("main a[href*='/knowledge/new']"), path
        assert all(form.select("fieldset[disabled]") for form in page.select("main form[method=post]")), path


async def test_the_api_reference_names_every_route_and_loads_nothing_from_elsewhere(app, http):
    page = (await http.get("/api/docs")).text
    for method, path, _ in routes_under(app, API):
        assert f"{method} " + re.sub(r":\w+\}", "}", API + path) in page
    assert not re.search(r'(src|href)="(https?:)?//', page)
