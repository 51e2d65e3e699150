"""Password rules and Argon2id hashing. A hash is slow and takes 64 MiB, so only two run at once."""

import asyncio
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from deskbell.infra.errors import BadInput
from deskbell.infra.ids import new_token

MIN_PASSWORD_LENGTH = 10
MAX_PASSWORD_LENGTH = 256
MIN_DISTINCT_CHARACTERS = 5
_KEYBOARD_SEQUENCES = (
    "01234567890123456789",
    "abcdefghijklmnopqrstuvwxyz",
    "qwertyuiopasdfghjklzxcvbnm",
    "1q2w3e4r5t6y7u8i",
)

_hasher = PasswordHasher()
_threads = ThreadPoolExecutor(2, "passwords")


def _normalize(password: str) -> bytes:
    """Normalizes the text, because keyboards differ in how they encode accents."""
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


def _is_obvious(password: str, email: str) -> bool:
    plain = password.lower()
    guessable = (email.lower(), email.lower().partition("@")[0], "password", "deskbell")
    return (
        len(set(plain)) < MIN_DISTINCT_CHARACTERS
        or any(plain in run or plain in run[::-1] for run in _KEYBOARD_SEQUENCES)
        or plain.rstrip("0123456789!.") in guessable
    )


async def hash_new_password(password: str, email: str) -> str:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        raise BadInput(f"Choose a password of {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters.")
    if _is_obvious(password, email):
        raise BadInput("That password is easy to guess. A few unrelated words make a good one.")
    return await asyncio.get_running_loop().run_in_executor(_threads, _hasher.hash, _normalize(password))


@cache
def _dummy_hash() -> str:
    return _hasher.hash(new_token())


def _verify(stored: str | None, password: str) -> bool:
    try:
        return _hasher.verify(stored or _dummy_hash(), _normalize(password))
    except VerificationError:
        return False


async def verify_password(stored: str | None, password: str) -> bool:
    """Takes as long when no hash is stored, so that timing does not reveal who has an account."""
    return await asyncio.get_running_loop().run_in_executor(_threads, _verify, stored, password)
