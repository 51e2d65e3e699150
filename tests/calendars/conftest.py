import pytest


@pytest.fixture
def shop(calendar_shop):
    return calendar_shop
