"""The 0/1 knapsack."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered, wording_rng
from rlvr_verifiers.rules.planning.knapsack import KnapsackChecker

_MERITS: tuple[Callable[[int, int], float], ...] = (lambda w, v: v, lambda w, v: v / w, lambda w, v: v - w)


@dataclass(frozen=True)
class Knapsack(Task):
    """Pack the most value within a weight limit. Any best choice is accepted."""

    example = "1, 4, ..."
    measure_name = "cells in the table of dynamic programming"
    levels = LevelTable(
        items=(4, 5, 8, 10, 12, 15, 19, 24, 31, 40),
        heaviest=(9, 15, 25, 40, 60, 90, 140, 220, 350, 600),
        hard=lambda level: level >= 2,
    )

    items: int = knob("items", low=3, high=100)
    heaviest: int = knob("largest possible weight", low=5, high=2_000)
    hard: bool = knob("taking items greedily, by any of three measures, falls short")

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            weights = [rng.between(1 + self.heaviest // 8, self.heaviest) for _ in range(self.items)]
            # Values that follow the weights leave little to rule out at a glance.
            items = [(weight, weight + rng.between(0, 3 + self.heaviest // 6)) for weight in weights]
            capacity = max(min(weights), sum(weights) * rng.between(35, 55) // 100)
            identity = (sorted(items), capacity)
            items = wording_rng(identity).shuffled(identity[0])
            chosen = _best(items, capacity)
            best = sum(items[number - 1][1] for number in chosen)
            if not self.hard or best > max(_greedy(items, capacity, merit) for merit in _MERITS):
                break
        lines = (f"weight {weight}, value {value}" for weight, value in items)
        return Draft(
            question=(
                f"Choose items with a total weight of at most {capacity}, and the largest possible total value. Each "
                f"can be taken once. Any best choice is accepted.\n\n{numbered(lines)}\n\n"
                "Answer with the numbers of the chosen items."
            ),
            identity=identity,
            answer=listed(chosen),
            verifier=KnapsackChecker(items, capacity, best),
            measure=self.items * capacity,
        )


def _best(items: list[tuple[int, int]], capacity: int) -> list[int]:
    table = np.zeros((len(items) + 1, capacity + 1), dtype=np.int64)
    for count, (weight, value) in enumerate(items):
        table[count + 1] = table[count]
        if weight <= capacity:
            table[count + 1, weight:] = np.maximum(table[count, weight:], table[count, :-weight] + value)
    chosen = []
    for number in range(len(items), 0, -1):
        if table[number, capacity] != table[number - 1, capacity]:
            chosen.append(number)
            capacity -= items[number - 1][0]
    return chosen[::-1]


def _greedy(items: list[tuple[int, int]], room: int, merit: Callable[[int, int], float]) -> int:
    total = 0
    for weight, value in sorted(items, key=lambda item: (-merit(*item), item)):
        if weight <= room:
            room, total = room - weight, total + value
    return total
