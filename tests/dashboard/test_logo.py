from io import BytesIO

import pytest
from PIL import Image

from deskbell.images import MAX_IMAGE_BYTES
from tests.accounts.support import picture
from tests.support.forms import fields_of, submit
from tests.support.shop import checked

LINK = "https://example.com/logo.png"


async def logo_of(shop):
    return checked(await shop.http.get(f"{shop.base}/widget"))["logo"]


async def upload(owner, content, **more):
    form = fields_of((await owner.read("appearance")).select_one("form#appearance")) | more
    del form["logo"]
    return await owner.post("appearance", form, files={"logo": ("logo.jpg", content)})


async def test_a_logo_is_uploaded_kept_replaced_and_removed(shop, owner, open_shop):
    assert (await upload(owner, picture())).is_success
    served = await shop.http.get(first := await logo_of(shop))
    assert Image.open(BytesIO(served.content)).size == (160, 80)
    assert b"taken at home" not in served.content
    other = await open_shop()
    assert await logo_of(other) is None
    assert (await shop.http.get(first.replace(shop.slug, other.slug))).status_code == 404

    await submit(owner, "appearance", greeting="Moin")
    assert await logo_of(shop) == first
    await upload(owner, picture("blue"))
    assert await logo_of(shop) not in (first, None)
    assert (await shop.http.get(first)).status_code == 404
    await submit(owner, "appearance", no_logo="on")
    assert await logo_of(shop) is None


@pytest.mark.parametrize(
    ("content", "status"),
    [(b"<svg onload='x()'/>", 422), (bytes(MAX_IMAGE_BYTES + 1), 413)],
    ids=["svg", "large"],
)
async def test_what_is_no_logo_changes_nothing(shop, owner, content, status):
    assert (await upload(owner, content, greeting="Moin")).status_code == status
    assert (await logo_of(shop), (await shop.business()).profile.widget.greeting) == (None, None)


async def test_the_later_of_a_link_and_an_upload_counts(shop, owner):
    address, key = f"{shop.base}/admin/widget/logo", {"Authorization": f"Bearer {shop.key}"}
    checked(await shop.admin("PATCH", "widget", {"logo": LINK}))
    await submit(owner, "appearance", greeting="Moin")
    assert await logo_of(shop) == LINK
    assert (await shop.http.put(address, headers=key, content=picture())).status_code == 204
    assert "/logos/" in await logo_of(shop)
    checked(await shop.admin("PATCH", "widget", {"logo": LINK}))
    assert await logo_of(shop) == LINK
    await shop.admin("DELETE", "widget/logo")
    assert await logo_of(shop) is None
