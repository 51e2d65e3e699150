"""The owner's changes to bookings, sent again with an Idempotency-Key."""

import asyncio

from tests.support.calendars import at
from tests.support.shop import checked

BOOKING = {"service": "cut", "start": at("10:00").isoformat(), "name": "Kim", "email": "kim@example.com"}


async def post(shop, path, key, body):
    headers = {"Authorization": f"Bearer {shop.key}", "Idempotency-Key": key}
    return await shop.http.post(f"{shop.base}/admin/{path}", json=body, headers=headers)


async def test_each_change_is_made_and_mailed_once(open_shop):
    shop = await open_shop(staff=[{"key": key, "name": key} for key in ("ana", "ben", "cy")])

    async def thrice(path, body):
        first, *others = map(checked, await asyncio.gather(*(post(shop, path, path, body) for _ in range(3))))
        assert others == [first, first]
        return first

    one = f"bookings/{(await thrice('bookings', BOOKING))['id']}"
    await thrice(f"{one}/move", {"start": at("11:00").isoformat()})
    await thrice(f"{one}/reassign", {})
    await thrice(f"{one}/cancel", {})
    assert checked(await post(shop, "bookings", "bookings", BOOKING))["status"] == "cancelled"
    kinds = [each["kind"] for each in await shop.items("emails")]
    assert kinds == ["cancellation", "change", "change", "confirmation"]


async def test_a_key_belongs_to_one_request_that_succeeded_in_one_business(shop, open_shop):
    assert (
        await post(shop, "bookings", "k", BOOKING | {"start": at("03:00").isoformat()})
    ).status_code == 409
    booking = checked(await post(shop, "bookings", "k", BOOKING))
    for path, key, body in [
        ("bookings", "k", BOOKING | {"name": "Lee"}),
        (f"bookings/{booking['id']}/cancel", "k", {}),
        ("bookings", "k" * 256, BOOKING),
    ]:
        refused = await post(shop, path, key, body)
        assert refused.is_client_error and "idempotency-key" in refused.text.lower()
    assert await shop.items("bookings") == [booking]
    assert checked(await post(await open_shop(), "bookings", "k", BOOKING))["id"] != booking["id"]
