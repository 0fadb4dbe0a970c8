"""The exact solution of a 0/1 knapsack, by dynamic programming."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_PARTS = 1 << 24
"""Fractions of value are counted in whole parts, which add up alike on every machine."""


class Item(NamedTuple):
    number: int
    weight: int
    value: int


def best_load(items: Sequence[Item], capacity: int) -> list[Item]:
    """The items of one most valuable choice that fits, in the order given."""
    load = []
    for item, gains in zip(items[::-1], _table(items, capacity)[1][::-1], strict=True):
        if item.weight <= capacity and gains[capacity - item.weight]:
            load.append(item)
            capacity -= item.weight
    return load[::-1]


def most_awkward(items: Sequence[Item], least: int, most: int) -> int:
    """The capacity, from `least` to `most`, that the best load fills while falling furthest short of the greedy bound.

    That bound may take a part of an item. No load near the greedy one fits well there, or it would come closer.
    """
    ranked = sorted(items, key=lambda item: item.value / item.weight, reverse=True)
    rates = [_PARTS * item.value // item.weight for item in ranked]
    bound = np.repeat(np.array(rates, dtype=np.int64), [item.weight for item in ranked]).cumsum()[least - 1 : most]
    best = _table(items, most)[0][least - 1 :].astype(np.int64)
    shortfall = np.where(best[1:] > best[:-1], bound - _PARTS * best[1:], 0)
    return least + int(shortfall.argmax())


def _table(items: Sequence[Item], capacity: int) -> tuple[NDArray[np.int32], list[NDArray[np.bool_]]]:
    """The most value within each weight. For each item, whether it is worth adding to the best load before it."""
    best, gains = np.zeros(capacity + 1, dtype=np.int32), []
    for _, weight, value in items:
        taken = best[:-weight] + value
        gains.append(taken > best[weight:])
        np.maximum(best[weight:], taken, out=best[weight:])
    return best, gains


def value_of(load: Sequence[Item]) -> int:
    return sum(item.value for item in load)
