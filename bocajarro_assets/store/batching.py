"""Taking pages a few at a time: fewer queries than one by one, and a bound on memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

BATCH_BYTES = 8 * 2**20
BATCH_PAGES = 500

T = TypeVar("T")


def in_batches(pages: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for each in pages:
        batch.append(each)
        size += size_of(each)
        if size >= BATCH_BYTES or len(batch) >= BATCH_PAGES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
