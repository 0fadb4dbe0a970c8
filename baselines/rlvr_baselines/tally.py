"""A step's metrics, gathered piece by piece."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rlvr_baselines.ranks import Ranks


class Tally:
    def __init__(self, ranks: Ranks) -> None:
        self.ranks = ranks
        self._pieces: list[tuple[str, float, int | None]] = []

    def mean(self, name: str, values: Any) -> None:
        """`values` is a number or a tensor. The mean is over every value from every process."""
        if isinstance(values, int | float):
            self._pieces.append((name, values, 1))
        elif values.numel():
            self._pieces.append((name, values.detach().float().sum().item(), values.numel()))

    def total(self, name: str, amount: float) -> None:
        """Summed over the processes."""
        self._pieces.append((name, amount, None))

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.total(name, (time.perf_counter() - start) / self.ranks.count)

    def take(self) -> dict[str, float]:
        sums: dict[str, float] = defaultdict(int)
        counts: dict[str, int] = defaultdict(int)
        for name, amount, count in self.ranks.gather(self._pieces):
            sums[name] += amount
            counts[name] += count or 0
        self._pieces = []
        return {name: amount / counts[name] if counts[name] else amount for name, amount in sums.items()}
