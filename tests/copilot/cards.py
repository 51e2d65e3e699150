"""For the tests of the ticket and knowledge tools."""

from contextlib import asynccontextmanager

from bs4 import BeautifulSoup

from deskbell.dashboard.display import TimeFormatter
from deskbell.dashboard.rendering import render
from deskbell.infra import clock
from deskbell.infra.codec import from_plain, to_plain
from tests.copilot.support import use
from tests.support.github import TOKEN, GitHub
from tests.support.shop import checked


async def card_text(shop, result):
    """As the page shows it, after being stored."""
    business = await shop.business()
    html = render(
        f"copilot/cards/{result.card}.html",
        data=from_plain(to_plain(result.data), type(result.data)),
        business=business,
        times=TimeFormatter(business, clock.now()),
        link=lambda *parts, **_: "/".join(map(str, parts)),
        has_role=lambda _: True,
    ).content
    return " ".join(BeautifulSoup(html, "lxml").get_text(" ").split())


async def accept(shop, result, role="owner"):
    return await use(shop, result.proposal.tool, role, **to_plain(result.proposal))


@asynccontextmanager
async def github_of(shop, configure):
    async with GitHub().serving() as github:
        configure(github_url=github.address)
        checked(await shop.admin("PUT", "github", {"repository": github.name, "token": TOKEN}))
        yield github
