from io import BytesIO

from PIL import Image

from tests.support.dashboard import TRADES, ask_for_a_repair
from tests.support.shop import Reply, checked
from tests.support.wording import line


async def test_a_second_photo_joins_the_first_on_the_booking(open_shop):
    shop, photo = await open_shop(**TRADES), BytesIO()
    visitor = await ask_for_a_repair(shop)
    await visitor.tap(visitor.last.times[-1]["id"])
    Image.radial_gradient("L").save(photo, "PNG")
    for _ in range(2):  # Sent again, it is still one photo.
        sent = await visitor.request("POST", "/photos", params={"client_id": "q"}, content=photo.getvalue())
    assert Reply(checked(sent)).summary["Photo"] == line("photo_attached") + " (2)"
    await visitor.tap("confirm")

    (booking,) = await shop.items("bookings")
    ids = [each["value"] for each in booking["answers"] if each.get("kind") == "photo"]
    pictures = {(await visitor.request("GET", f"/photos/{id_}")).content for id_ in ids}
    assert len(ids) == len(pictures) == 2 and all(each.startswith(b"\xff\xd8") for each in pictures)
