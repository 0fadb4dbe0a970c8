"""A step's metrics, gathered piece by piece."""

import resource
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from rlvr_baselines.ranks import Ranks


class Tally:
    def __init__(self, ranks: Ranks) -> None:
        self.ranks = ranks
        self._pieces: list[tuple[str, float, int | None]] = []
        self._peak_bytes = 0

    def mean(self, name: str, values: Any) -> None:
        """`values` is a number or a tensor. The mean is over every value from every process."""
        if isinstance(values, int | float):
            self._pieces.append((name, values, 1))
        elif values.numel():
            self._pieces.append((name, values.detach().float().sum().item(), values.numel()))

    def total(self, name: str, amount: float) -> None:
        """Summed over the processes."""
        self._pieces.append((name, amount, None))

    def has(self, name: str) -> bool:
        """In this process, since the last `take`."""
        return any(name == each for each, _, _ in self._pieces)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        """Averaged over the processes."""
        start = time.perf_counter()
        yield
        self._peak_bytes = max(self._peak_bytes, _peak_bytes(self.ranks.device))
        self.total(name, (time.perf_counter() - start) / self.ranks.count)

    def take(self) -> dict[str, float]:
        sums: dict[str, float] = defaultdict(int)
        counts: dict[str, int] = defaultdict(int)
        for name, amount, count in self.ranks.gather(self._pieces):
            sums[name] += amount
            counts[name] += count or 0
        peak = max(self.ranks.gather([self._peak_bytes]))
        self._pieces, self._peak_bytes = [], 0
        metrics = {name: amount / counts[name] if counts[name] else amount for name, amount in sums.items()}
        return metrics | {"peak_memory_gb": peak / 2**30}


def _peak_bytes(device: Any) -> int:
    """Waits for the GPU's queued work too, so that its time is counted where it belongs."""
    if device.type != "cuda":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    torch.cuda.synchronize(device)
    # torch holds on to what it has freed, so this is the peak since the engine woke. Its own count would include
    # the memory that a sleeping engine has given back.
    free, total = torch.cuda.mem_get_info(device)
    return int(total - free)
