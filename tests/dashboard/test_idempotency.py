"""A form that is sent again changes nothing, and gets the first answer."""

import asyncio
import re
from collections import defaultdict
from pathlib import Path
from uuid import uuid4

import pytest
from litestar.datastructures import FormMultiDict

from deskbell import dashboard
from deskbell.dashboard import idempotency
from deskbell.dashboard.request import DashboardRequest
from deskbell.database.introspection import list_tenant_tables
from deskbell.form_submissions.jobs import DELETE_OLD_SUBMISSIONS, RETENTION
from deskbell.infra import clock
from tests.fuzzing.api import FETCHING
from tests.support.dashboard import SOON, TRADES, fill, page_routes, parsed
from tests.support.forms import TAKING_AWAY, fields_of, filled_in

SCRIPT = {"HX-Request": "true"}


async def everything_stored(shop):
    async with shop.transaction() as tx:
        each = "SELECT '{0}', md5(string_agg(t::text, '' ORDER BY t::text)) FROM {0} t"
        tables = " UNION ALL ".join(each.format(table.name) for table in await list_tenant_tables(tx))
        return dict(await tx.sql.fetch(f"{tables} UNION ALL SELECT 'jobs', count(*)::text FROM pgqueuer"))


def answer(response):
    headers = [response.headers.get(name) for name in ("hx-redirect", "set-cookie")]
    return response.status_code, headers, response.text


def test_no_template_makes_a_form_that_writes_without_an_id():
    templates = Path(dashboard.__file__).parent.glob("templates/**/*.html")
    for text in map(Path.read_text, templates):
        assert text.count('method="post"') == text.count("client_id() }}")


@pytest.mark.slow
async def test_every_form_is_safe_to_send_twice(app, open_shop, owner_of):
    shop = await open_shop(**TRADES)
    ids, owner, forms = defaultdict(uuid4, await fill(shop)), await owner_of(shop), {}
    for path in [*page_routes(app), "/dashboard/account"]:
        for form in (await owner.read(path.format_map(ids))).select("form[method=post]"):
            assert len(form.select("[name=client_id]")) == 1, form["action"]
            forms[form["action"]] = dict(filled_in(form))

    saved = 0
    for action in sorted(forms, key=lambda each: each.partition("?")[0].endswith(TAKING_AWAY)):
        if action.endswith(FETCHING) or re.search(r"/sign-out$|/leave$|/team/.*/remove$", action):
            continue  # These call other servers, or end the access that the rest need.
        first = await owner.client.post(action, data=forms[action], headers=SCRIPT)
        if first.is_success:
            saved, stored = saved + 1, await everything_stored(shop)
            second = await owner.client.post(action, data=forms[action], headers=SCRIPT)
            assert await everything_stored(shop) == stored, action
            assert answer(second) == answer(first), action
    assert saved > 50


@pytest.fixture
async def book(open_shop, owner_of):
    """Sends one New booking form, at a business where the same time can be booked twice."""
    shop = await open_shop(staff=[{"key": "ana", "name": "Ana"}, {"key": "ben", "name": "Ben"}])
    owner = await owner_of(shop)
    page = await owner.read(f"bookings/new?service=cut&date={SOON}")
    form = page.select_one("form[action$='bookings/new']")
    time = form.select_one("#times input[type=radio]")
    fields = fields_of(form) | {time["name"]: time["value"], "name": "Kim"}

    def send(headers=SCRIPT, **changes):
        return owner.client.post(form["action"], data=fields | changes, headers=headers)

    send.shop = shop
    return send


async def test_book_pressed_many_times_at_once_books_once(book):
    first, *others = await asyncio.gather(*(book() for _ in range(5)))
    assert first.status_code == 200 and all(answer(each) == answer(first) for each in others)
    assert len(await book.shop.items("bookings")) == 1
    async with book.shop.transaction() as tx:
        assert await tx.sql.fetchval("SELECT count(*) FROM audit_entries WHERE area = 'bookings'") == 1


async def test_a_repeat_is_known_by_a_process_that_lists_its_fields_in_another_order(book, monkeypatch):
    first, usual = await book(), FormMultiDict.multi_items
    monkeypatch.setattr(FormMultiDict, "multi_items", lambda form: reversed(list(usual(form))))
    assert answer(await book()) == answer(first)


async def test_a_refused_form_can_be_put_right(book):
    assert (await book(email="not an address")).status_code == 422
    assert (await book()).status_code == 200
    assert len(await book.shop.items("bookings")) == 1


async def test_a_form_changed_after_a_lost_answer_says_that_the_first_arrived(book):
    await book()
    again = await book(name="Kim Lee")
    assert (again.status_code, again.json()["type"]) == (409, "/problems/already-sent")
    assert [each["name"] for each in await book.shop.items("bookings")] == ["Kim"]


async def test_without_the_script_a_changed_form_is_a_new_one(book):
    for name in ("Kim", "Kim", "Lee"):
        assert (await book(headers={}, name=name)).status_code == 200
    assert sorted(each["name"] for each in await book.shop.items("bookings")) == ["Kim", "Lee"]


async def test_a_failure_after_the_commit_does_not_let_it_be_saved_again(book, monkeypatch):
    monkeypatch.setattr("deskbell.dashboard.idempotency.MAX_WAIT_SECONDS", idempotency.POLL_SECONDS)
    with monkeypatch.context() as broken:
        broken.setattr(DashboardRequest, "done", None)
        assert (await book()).status_code == 500
    assert "may have been saved" in (await book()).json()["detail"]
    assert len(await book.shop.items("bookings")) == 1


async def test_a_kept_answer_is_unreadable_and_is_forgotten_after_a_day(owner, runtime, travel):
    fields = {"name": "Books", "client_id": uuid4().hex}
    key = parsed(await owner.post("keys", fields)).select_one("#new-key").text
    assert parsed(await owner.post("keys", fields)).select_one("#new-key").text == key
    kept = "SELECT count(*), bool_or(position($1 IN encrypted_response) > 0) FROM form_submissions"
    assert (await runtime.database.fetch_global_row(kept, key.encode()))[1] is False
    travel(clock.now() + RETENTION * 2)
    await DELETE_OLD_SUBMISSIONS.run(runtime)
    old = "SELECT FROM form_submissions WHERE created_at < $1"
    assert await runtime.database.fetch_global_row(old, clock.now() - RETENTION) is None
