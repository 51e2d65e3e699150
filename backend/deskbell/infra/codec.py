"""Converts structs to and from JSON and plain values.

A custom type has a class method `parse(raw)`, which raises ValueError with a message fit to show, and a
method `serialize()`.
"""

from typing import Any, Self, TypeVar

import msgspec

T = TypeVar("T")


class ValidatedStr(str):
    """Text that has passed its subclass's `check`, which may also tidy it."""

    @staticmethod
    def check(text: str) -> str:
        raise NotImplementedError

    @classmethod
    def parse(cls, raw: object) -> Self:
        return cls(cls.check(msgspec.convert(raw, str).strip()))

    def serialize(self) -> str:
        return str(self)


def _decode_hook(kind: Any, raw: object) -> object:
    return kind.parse(raw)


def _encode_hook(value: Any) -> object:
    return value.serialize()


_encoder = msgspec.json.Encoder(enc_hook=_encode_hook)


def to_json(value: object) -> str:
    return _encoder.encode(value).decode()


def from_json(text: str | bytes, kind: type[T]) -> T:
    return msgspec.json.decode(text, type=kind, dec_hook=_decode_hook)


def to_plain(value: object) -> Any:
    return msgspec.to_builtins(value, enc_hook=_encode_hook, str_keys=True)


def from_plain(raw: object, kind: type[T]) -> T:
    return msgspec.convert(raw, kind, dec_hook=_decode_hook, strict=False, str_keys=True)
