"""Offset pagination of a list that its domain returns whole."""

from collections.abc import Sequence
from typing import Annotated, TypeVar

from litestar.params import QueryParameter

from deskbell.database.pagination import Page

T = TypeVar("T")
Offset = Annotated[int, QueryParameter(ge=0)]

PAGE_SIZE = 20


def paginate_list(items: Sequence[T], offset: int) -> Page[T]:
    end = offset + PAGE_SIZE
    return Page(list(items[offset:end]), str(end) if end < len(items) else None)
