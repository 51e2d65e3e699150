import pytest

from tests.copilot.client import MONDAY, TEAM, Copilot


@pytest.fixture
def copilot(shop):
    return Copilot(shop)


@pytest.fixture
async def salon(open_shop, travel):
    """Ana and Ben cut hair, and only Ana colours it."""
    travel(MONDAY)
    return Copilot(await open_shop(**TEAM))


@pytest.fixture
def no_pauses(monkeypatch):
    monkeypatch.setattr("deskbell.copilot.retry.RETRY_DELAYS", (0, 0))
