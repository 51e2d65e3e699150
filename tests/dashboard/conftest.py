import pytest

from tests.support.dashboard import TRADES, fill
from tests.support.shop import Shop


@pytest.fixture(scope="session")
async def busy(app, http):
    """A shop with markup typed into every page, and its ids. Shared, so tests must not change it."""
    shop = await Shop.open(app, http, TRADES | {"name": "<i id=x>'\"</title>"})
    return shop, await fill(shop, "\"'></textarea></title><i id=x>{{7*7}}")
