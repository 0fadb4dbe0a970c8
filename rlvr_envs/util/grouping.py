"""Put items together: by a key, or in batches of a bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Any]) -> dict[Any, list[Item]]:
    """The keys come in the order in which they first occur."""
    groups: dict[Any, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def batches(
    items: Iterable[Item], size_of: Callable[[Item], int], full_size: int, most_items: int | None = None
) -> Iterator[list[Item]]:
    """A batch ends with the item that brings it to `full_size`, or to `most_items`."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size >= full_size or len(batch) == most_items:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
