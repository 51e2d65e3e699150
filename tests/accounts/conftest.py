from uuid import uuid4

import pytest
from argon2 import PasswordHasher, profiles


@pytest.fixture
def address():
    return f"{uuid4().hex}@example.com"


@pytest.fixture(autouse=True)
def cheap_hashes(monkeypatch):
    """The real cost is what makes Argon2 slow."""
    monkeypatch.setattr(
        "deskbell.accounts.passwords._hasher", PasswordHasher.from_parameters(profiles.CHEAPEST)
    )
