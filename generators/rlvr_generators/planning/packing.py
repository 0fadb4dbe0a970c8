"""The exact solution of a 0/1 knapsack, by dynamic programming."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Item(NamedTuple):
    number: int
    weight: int
    value: int


def best_load(items: Sequence[Item], capacity: int) -> list[Item]:
    """The items of one most valuable choice that fits, in the order given."""
    # A cell holds the most value that the first `count` items can give within a weight.
    table = np.zeros((len(items) + 1, capacity + 1), dtype=np.int64)
    for count, (_, weight, value) in enumerate(items):
        table[count + 1] = table[count]
        if weight <= capacity:
            table[count + 1, weight:] = np.maximum(table[count, weight:], table[count, :-weight] + value)
    load = []
    for count in reversed(range(len(items))):
        if table[count + 1, capacity] != table[count, capacity]:
            load.append(items[count])
            capacity -= items[count].weight
    return load[::-1]


def value_of(load: Sequence[Item]) -> int:
    return sum(item.value for item in load)
