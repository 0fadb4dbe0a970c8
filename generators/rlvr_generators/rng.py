"""A random source whose stream is the same on every machine and Python version."""

import random
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import floor
from typing import TypeVar

from rlvr_verifiers.errors import UsageError

T = TypeVar("T")
_ONE_DRAW = 1 << 32
"""The most values to choose among by one float. Generators call little else, so the methods spell that case out."""
_QUICK_TO_COPY = 64


class Rng:
    """A task's source of randomness, which gives the same draws on every machine and version of Python.

    It is built on `random.random()` alone, the only stream that Python promises to keep.
    """

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed).random
        # Hot loops call `random`, so it skips the method below, which does the same.
        self.random = self._random  # type: ignore[method-assign]

    def random(self) -> float:
        """A float from 0 up to, but not including, 1."""
        return self._random()

    def chance(self, probability: float) -> bool:
        """Return true with the given probability."""
        return self._random() < probability

    def below(self, limit: int) -> int:
        """An integer from 0 to `limit - 1`, of any size."""
        if 0 < limit <= _ONE_DRAW:
            return floor(self._random() * limit)
        if limit <= 0:
            raise UsageError("cannot draw from an empty range")
        bits = 0
        for _ in range(limit.bit_length() // 53 + 2):  # The spare bits make the remainder's bias negligible.
            bits = bits << 53 | floor(self._random() * (1 << 53))
        return bits % limit

    def between(self, low: int, high: int) -> int:
        """An integer from `low` to `high`, both included."""
        if 0 < (size := high - low + 1) <= _ONE_DRAW:
            return low + floor(self._random() * size)
        return low + self.below(size)

    def choice(self, items: Sequence[T]) -> T:
        """Draw one of the items, each with the same odds."""
        if type(items) is not range and (size := len(items)):
            return items[floor(self._random() * size)]
        return items[self.below(_length(items))]

    def weighted(self, items: Sequence[T], weights: Iterable[int]) -> T:
        """One item, with odds in proportion to whole-number weights."""
        totals = list(accumulate(weights))
        if len(totals) != len(items):
            raise ValueError("give one weight for each item")
        return items[bisect_right(totals, self.below(totals[-1]))]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """Items from `count` different positions, in random order. A huge `range` costs nothing."""
        size = _length(items)
        if not 0 <= count <= size:
            raise UsageError(f"cannot draw {count} of {size} items")
        drawn, draw = [], self._random
        if size <= _QUICK_TO_COPY:
            pool = list(items)
            for done in range(count):
                index = done + floor(draw() * (size - done))
                drawn.append(pool[index])
                pool[index] = pool[done]
            return drawn
        swapped: dict[int, int] = {}
        for done in range(count):
            index = done + (floor(draw() * (size - done)) if size <= _ONE_DRAW else self.below(size - done))
            drawn.append(items[swapped.get(index, index)])
            swapped[index] = swapped.get(done, done)
        return drawn

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Return the items as a new list in random order. A set is refused, since its order varies."""
        if isinstance(items, set | frozenset):
            raise TypeError("a set's order differs between runs; sort it first")
        order, draw = list(items), self._random
        for last in range(len(order) - 1, 0, -1):
            other = floor(draw() * (last + 1))
            order[last], order[other] = order[other], order[last]
        return order


def _length(items: Sequence[object]) -> int:
    # len() overflows on a huge range.
    return items.index(items[-1]) + 1 if isinstance(items, range) and items else len(items)
