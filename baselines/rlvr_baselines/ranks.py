"""The processes of a run. Every one sees the whole batch, and computes its share of it."""

import itertools
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache, partial
from typing import Any, TypeVar
from uuid import uuid4

import torch
from accelerate import PartialState

T = TypeVar("T")
_PATIENCE = timedelta(hours=24)


class Ranks:
    def __init__(self) -> None:
        state = PartialState(cpu=not torch.cuda.is_available())
        self.index: int = state.process_index
        self.count: int = state.num_processes
        self.device = state.device if state.device.type == "cuda" else torch.device("cpu")
        self.is_first = self.index == 0
        self._waiting_room = _patient_group(torch.distributed.group.WORLD) if self.count > 1 else None

    def share(self, items: Sequence[T]) -> Sequence[T]:
        """Consecutive, so that `gather` restores the order."""
        return items[len(items) * self.index // self.count : len(items) * (self.index + 1) // self.count]

    def gather(self, items: list[T]) -> list[T]:
        if self.count == 1:
            return list(items)
        shares: list[list[T]] = [[]] * self.count
        torch.distributed.all_gather_object(shares, items, self._waiting_room)
        return [item for share in shares for item in share]

    def wait(self) -> None:
        if self.count > 1:
            torch.distributed.barrier(self._waiting_room)

    def sum(self, tensor: Any) -> Any:
        """In place, and on the device. Where a process may be minutes behind, `wait` first."""
        if self.count > 1:
            torch.distributed.all_reduce(tensor)
        return tensor

    def tickets(self) -> Callable[[], int]:
        """A function that gives 1, 2, 3 and so on, each number to only one process, and waits for none."""
        if self.count == 1:
            return itertools.count(1).__next__
        [name, *_] = self.gather([uuid4().hex])
        return partial(torch.distributed.distributed_c10d._get_default_store().add, name, 1)


@cache
def _patient_group(_world: Any) -> Any:
    """NCCL ends a run once a process has waited ten minutes, as it may for the slowest sampler or for a save."""
    return torch.distributed.new_group(backend="gloo", timeout=_PATIENCE)
