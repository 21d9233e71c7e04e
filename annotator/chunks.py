"""Cuts a stream into lists, as `itertools.batched` does from Python 3.12 on."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def chunked(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Lists of `size` items, of which the last may be shorter. It reads no further than the list that it gives."""
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk
