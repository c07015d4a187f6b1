"""Taking pages or rows a few at a time: fewer queries than one by one, and a bound on memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

BATCH_BYTES = 8 * 2**20
BATCH_PAGES = 500

T = TypeVar("T")


def in_batches(
    items: Iterable[T],
    size_of: Callable[[T], int],
    most_bytes: int = BATCH_BYTES,
    most_items: int = BATCH_PAGES,
) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for each in items:
        batch.append(each)
        size += size_of(each)
        if size >= most_bytes or len(batch) >= most_items:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
