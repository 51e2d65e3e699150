from typing import Literal

from msgspec import Struct

WAIT_SECONDS = 5
"""For each server that is tried."""


class Finding(Struct, frozen=True):
    level: Literal["ok", "note", "FAULT"]
    """A note is something that the operator may have meant."""
    text: str
    remedy: str = ""


def fine(text: str) -> Finding:
    return Finding("ok", text)


def note(text: str, remedy: str = "") -> Finding:
    return Finding("note", text, remedy)


def fault(text: str, remedy: str) -> Finding:
    return Finding("FAULT", text, remedy)


def cause(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".") or f"no answer in {WAIT_SECONDS} seconds"
