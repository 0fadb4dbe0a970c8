"""Data parallelism. Every process sees the whole batch, and computes its share of it."""

from collections.abc import Sequence
from typing import Any, TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import gather_object

T = TypeVar("T")


class Ranks:
    def __init__(self) -> None:
        self._state = PartialState(cpu=not torch.cuda.is_available())
        self.index: int = self._state.process_index
        self.count: int = self._state.num_processes
        self.device = self._state.device if self._state.device.type == "cuda" else torch.device("cpu")
        self.is_first = self.index == 0

    def share(self, items: Sequence[T]) -> Sequence[T]:
        """Consecutive, so that `gather` restores the order."""
        return items[len(items) * self.index // self.count : len(items) * (self.index + 1) // self.count]

    def gather(self, items: list[T]) -> list[T]:
        return list(gather_object(items))

    def sum(self, tensor: Any) -> Any:
        """In place."""
        if self.count > 1:
            torch.distributed.all_reduce(tensor)
        return tensor

    def wait(self) -> None:
        self._state.wait_for_everyone()
