"""The 0/1 knapsack."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.planning.packing import Item, best_load, most_awkward, value_of
from rlvr_generators.planning.screening import candidates_knob, screened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.planning.knapsack import MERITS, SCREEN, SMALL_SCREEN, STRATEGIES, Offer, greedy_load
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered, wording_rng
from rlvr_verifiers.rules.planning.knapsack import KnapsackChecker

_FEW_ITEMS = 20

Instance = tuple[list[tuple[int, int]], int]
"""Each item's weight and value, and the capacity."""


@dataclass(frozen=True)
class Knapsack(Task):
    """Pack the most value within a weight limit. Any best choice is accepted."""

    revision = 2
    example = "1, 4, ..."
    measure_name = "cells in the table of dynamic programming"
    levels = LevelTable(
        items=(4, 5, 9, 11, 14, 25, 28, 31, 35, 40),
        heaviest=(9, 15, 30, 50, 90, 3_000, 3_500, 4_000, 5_000, 6_000),
        hard=lambda level: level >= 2,
        candidates=(1, 1, 3, 4, 8, 30, 30, 30, 30, 30),
    )

    items: int = knob("items", low=3, high=100)
    heaviest: int = knob("largest possible weight", low=5, high=10_000)
    hard: bool = knob("taking items greedily, by any of three measures, falls short")
    candidates: int = candidates_knob()

    def generate(self, rng: Rng) -> Draft:
        return screened(self._draft, SCREEN if self.items > _FEW_ITEMS else SMALL_SCREEN, self.candidates, rng)

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Instance) -> object:
        """The weights alone, so that neither the order of the items nor another capacity changes the split."""
        return sorted(weight for weight, _ in identity[0])

    def disguise(self, identity: Instance, rng: Rng) -> Instance:
        return rng.shuffled(identity[0]), identity[1]

    def _draft(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            pairs, capacity = identity = self._instance(rng)
            # The verifier numbers the items, so their order has to follow from the instance.
            shown = wording_rng(identity).shuffled(pairs)
            offer = Offer([Item(number, *pair) for number, pair in enumerate(shown, 1)], capacity)
            load = best_load(offer.items, capacity)
            if not self.hard or all(value_of(greedy_load(offer, merit)) < value_of(load) for merit in MERITS.values()):
                break
        lines = (f"weight {weight}, value {value}" for weight, value in shown)
        return Draft(
            question=(
                f"Choose items with a total weight of at most {capacity}, and the largest possible total value. Each "
                f"can be taken once. Any best choice is accepted.\n\n{numbered(lines)}\n\n"
                "Answer with the numbers of the chosen items."
            ),
            identity=identity,
            answer=listed(item.number for item in load),
            verifier=KnapsackChecker(shown, capacity, value_of(load)),
            measure=self.items * capacity,
            facts=offer,
        )

    def _instance(self, rng: Rng) -> Instance:
        weights = [rng.between(1 + self.heaviest // 8, self.heaviest) for _ in range(self.items)]
        # All items are worth nearly the same for their weight, so none can be taken or ruled out at a glance.
        spread = 3 + self.heaviest // 200
        pairs = [(weight, max(1, 3 * weight // 2 + rng.between(-spread, spread))) for weight in weights]
        if self.hard and self.items > _FEW_ITEMS:
            items = [Item(0, *pair) for pair in pairs]
            return sorted(pairs), most_awkward(items, sum(weights) * 45 // 100, sum(weights) * 60 // 100)
        return sorted(pairs), max(min(weights), sum(weights) * rng.between(45, 60) // 100)
