"""Groups a stream into batches, lazily."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Item = TypeVar("_Item")


def batched(items: Iterable[_Item], most: int, size_of: Callable[[_Item], int], full: int) -> Iterator[list[_Item]]:
    """Group items in order. A batch ends at `most` items, or with the item that takes its size over `full`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == most or size > full:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
