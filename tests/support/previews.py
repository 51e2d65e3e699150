"""Chats with a draft of the template."""

from urllib.parse import parse_qs, urlsplit

from tests.support.shop import Visitor, checked


def pass_in(draft):
    return {"X-Deskbell-Preview": parse_qs(urlsplit(draft["preview_url"]).query)["pass"][0]}


async def preview_chat(shop, draft):
    return Visitor(shop, checked(await shop.http.post(f"{shop.base}/conversations", headers=pass_in(draft))))
