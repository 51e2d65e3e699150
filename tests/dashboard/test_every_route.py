"""These walk the router, so a new page is covered without being named."""

from uuid import uuid4

import pytest

from tests.support.dashboard import business_routes, page_routes, parsed

# What each write needs to get as far as looking up its id.
FIELDS = {
    "title": "A title",
    "kind": "faq",
    "status": "draft",
    "audience": "visitor",
    "validation": "validated",
    "refresh_days": "7",
    "entries": "delete",
    "text": "Hello",
    "name": "A name",
    "minutes": "30",
    "events": "contact.created",
}


async def test_only_the_way_in_is_open_to_strangers(app, busy, stranger):
    _, ids = busy
    ids = ids | {
        "name": "base.css",
        "token": "wrong",
        "business": "x",
        "session_id": uuid4(),
        "tenant_id": uuid4(),
    }
    answered = {
        (method, route.path_format)
        for route in app.routes
        if route.path.startswith("/dashboard")
        for method in route.methods - {"OPTIONS"}
        if (await stranger.request(method, route.path_format.format(**ids))).status_code != 401
    }
    assert answered == {
        ("GET", "/dashboard/_/assets/{name}"),
        ("GET", "/dashboard/sign-in"),
        ("GET", "/dashboard/sign-in/{token}"),
        ("GET", "/dashboard/_/code"),
        ("GET", "/dashboard/_/check-your-email"),
        *(
            (method, f"/dashboard/{path}")
            for method in ("GET", "POST")
            for path in ("sign-up", "sign-up/{token}", "_/password")
        ),
        ("POST", "/dashboard/sign-in"),
    }


async def test_someone_elses_business_looks_like_one_that_does_not_exist(app, busy, owner):
    _, ids = busy
    missing = await owner.client.get("/dashboard/no-such-shop/inbox")
    for method, path in business_routes(app):
        response = await owner.client.request(method, path.format(**ids), data={"form_token": owner.token})
        assert (response.status_code, response.text) == (404, missing.text), path


async def test_someone_elses_ids_look_like_ones_that_do_not_exist(app, busy, owner):
    _, ids = busy
    missing = await owner.client.get(owner.address(f"inbox/{uuid4()}"))
    for method, path in business_routes(app):
        if "_id}" in path:
            address = path.format(**ids | {"slug": owner.shop.slug})
            fields = (
                FIELDS | {"form_token": owner.token} | ({"status": "open"} if "/tickets/" in path else {})
            )
            response = await owner.client.request(method, address, params={"version": 2}, data=fields)
            assert (response.status_code, response.text) == (404, missing.text), path


@pytest.mark.slow
async def test_every_write_needs_this_sessions_token_and_this_site(app, busy, owner_of):
    shop, ids = busy
    owner, other_session = await owner_of(shop), await owner_of(shop)
    writes = [path.format(**ids) for method, path in business_routes(app) if method != "GET"]
    assert writes
    for path in writes:
        for token in ("", "é", other_session.token):
            assert (await owner.post(path, {"form_token": token})).status_code == 403, path
        assert (await owner.post(path, headers={"Sec-Fetch-Site": "cross-site"})).status_code == 403, path


@pytest.mark.slow
async def test_what_people_type_stays_text_and_no_page_has_inline_code(app, busy, owner_of):
    shop, ids = busy
    owner, showing = await owner_of(shop), set()
    for path in page_routes(app):
        response = await owner.client.get(path.format(**ids))
        page, policy = parsed(response), response.headers["content-security-policy"]
        assert not page.select("i, style, [style], script:not([src])"), path
        assert (
            "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        )
        assert response.headers["cache-control"] == "no-store"
        if "<i id=x>{{7*7}}" in page.main.text:
            showing.add(path.split("/")[3])
    assert showing >= {"inbox", "bookings", "knowledge", "tickets", "approvals", "helpdesk"}


async def test_errors_are_pages_for_people_and_problem_details_for_scripts(owner):
    for path, status in {"nowhere": 404, "inbox/7": 404, "inbox?status=x": 400, "mail?cursor=x": 422}.items():
        page = await owner.client.get(owner.address(path))
        assert (page.status_code, page.headers["content-type"]) == (status, "text/html; charset=utf-8")
        assert "frame-ancestors 'none'" in page.headers["content-security-policy"]
        problem = await owner.client.get(owner.address(path), headers={"HX-Request": "true"})
        assert problem.json()["status"] == status
    assert (await owner.client.get("/api/v1/nobody/widget")).json()["status"] == 404
