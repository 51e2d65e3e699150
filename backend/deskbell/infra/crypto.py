"""The installation's secret, and the encryption and HMAC signatures derived from it."""

import base64
import hmac
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from cryptography.fernet import Fernet, InvalidToken

from deskbell.infra.errors import Unavailable
from deskbell.infra.filesystem import file_lock
from deskbell.infra.ids import new_token
from deskbell.infra.paths import data_dir
from deskbell.infra.settings import Settings


def secret_file(settings: Settings) -> Path:
    return data_dir(settings) / "secret"


@cache
def installation_secret(settings: Settings) -> str:
    if settings.secret:
        return settings.secret
    if settings.database_url:
        raise Unavailable(
            "DESKBELL_SECRET must be set with DESKBELL_DATABASE_URL, and be the same for every process. "
            "Make one with `openssl rand -hex 32`."
        )
    path = secret_file(settings)
    with file_lock(path) as file:
        if not path.stat().st_size:
            file.write(new_token().encode())
            file.flush()
            os.fsync(file.fileno())
        return path.read_text()


def _derive_key(settings: Settings, purpose: str) -> bytes:
    return hmac.digest(installation_secret(settings).encode(), purpose.encode(), "sha256")


def _cipher(settings: Settings) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_derive_key(settings, "sealing")))


def encrypt(settings: Settings, text: str) -> bytes:
    return _cipher(settings).encrypt(text.encode())


def decrypt(settings: Settings, encrypted: bytes) -> str:
    try:
        return _cipher(settings).decrypt(encrypted).decode()
    except InvalidToken:
        raise Unavailable("A stored secret cannot be read, because DESKBELL_SECRET has changed.") from None


def is_wrong_secret(settings: Settings, samples: Sequence[bytes]) -> bool:
    """Whether there are encrypted samples, and the secret decrypts none of them."""
    for encrypted in samples:
        with suppress(InvalidToken):
            _cipher(settings).decrypt(encrypted)
            return False
    return bool(samples)


def secret_fingerprint(settings: Settings) -> str:
    """A hash that tells secrets apart without giving them away."""
    return _derive_key(settings, "fingerprint").hex()


def create_signature(settings: Settings, purpose: str, text: str) -> str:
    """A URL-safe HMAC of the text. Each purpose has its own key."""
    digest = hmac.digest(_derive_key(settings, purpose), text.encode(), "sha256")
    return base64.urlsafe_b64encode(digest[:18]).decode()


def is_valid_signature(settings: Settings, purpose: str, text: str, signature: str) -> bool:
    return signature.isascii() and hmac.compare_digest(create_signature(settings, purpose, text), signature)
