import pytest

from tests.support.proposing import proposer


@pytest.fixture
def propose(monkeypatch):
    return proposer(monkeypatch)
