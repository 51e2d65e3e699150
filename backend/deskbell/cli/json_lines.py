"""JSON Lines on standard input and output."""

import sys
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from deskbell.infra.errors import BadInput, TooLarge

T = TypeVar("T")

MAX_LINE_BYTES = 1_000_000


def read_lines(kind: type[T]) -> Iterator[tuple[int, T]]:
    for number, raw in enumerate(iter(lambda: sys.stdin.buffer.readline(MAX_LINE_BYTES + 1), b""), start=1):
        if len(raw) > MAX_LINE_BYTES:
            raise TooLarge(f"line {number} is longer than {MAX_LINE_BYTES:,} bytes")
        try:
            if text := raw.decode("utf-8-sig").strip():
                yield number, msgspec.json.decode(text, type=kind)
        except (ValueError, RecursionError) as error:
            raise BadInput(f"line {number}: {error}") from None


def write_line(value: object) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()
