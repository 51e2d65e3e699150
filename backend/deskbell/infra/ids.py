"""Row ids (UUIDv7), bearer tokens and their hashes."""

import hashlib
import secrets
import time
from uuid import UUID


def new_id() -> UUID:
    """A version 7 UUID. These sort by age, so new rows share index pages and an id can be a cursor."""
    milliseconds, nanoseconds = divmod(time.time_ns(), 1_000_000)
    fraction = nanoseconds * 4096 // 1_000_000
    return UUID(int=milliseconds << 80 | 7 << 76 | fraction << 64 | 2 << 62 | secrets.randbits(62))


def new_token(prefix: str = "") -> str:
    return prefix + secrets.token_urlsafe(32)


def hash_token(token: str) -> bytes:
    """What is stored in place of a token. Tokens are random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).digest()
