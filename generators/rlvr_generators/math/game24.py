"""The 24 game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import log2
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.countdown import (
    LEAST_BRANCHING,
    has_bracketed_factor,
    is_signed_sum,
    posed,
    random_product,
    random_tree,
)
from rlvr_generators.math.expression import Expression
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import countdown
from rlvr_generators.task import Draft, Task

_TARGET = 24


@dataclass(frozen=True)
class Game24(Task):
    """Combine all the given numbers into 24. Any such expression is accepted."""

    revision = 2
    example = "(a + b) * c"
    measure_name = "bits in the numbers"
    split_namespace = "rlvr/Countdown"
    levels = LevelTable(
        numbers=(4, 4, 4, 5, 5, 6, 6, 7, 7, 8),
        largest=(13, 20, 40, 60, 150, 500, 1_000, 700, 1_200, 1_200),
        needs_product=lambda level: level >= 2,
        branching=lambda level: level >= 5,
    )

    numbers: int = knob("how many numbers", low=3, high=10)
    largest: int = knob("largest possible number", low=9, high=5_000)
    needs_product: bool = knob("adding and subtracting alone never reach 24")
    branching: bool = knob("24 is built from two products and a bracket, given five numbers", default=False)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        # Many small numbers nearly always make 24 in some simple way.
        crowded = given.get("largest", self.largest) < 10 * given.get("numbers", self.numbers)
        return {"branching": self.branching and not crowded}

    def generate(self, rng: Rng) -> Draft:
        branches = self.branching and self.numbers >= LEAST_BRANCHING
        for _ in self.attempts():
            tree = self._tree(rng, branches)
            numbers = sorted(int(leaf.value) for leaf in expression.operands(tree))
            if self.needs_product and is_signed_sum(numbers, _TARGET):
                continue
            if not branches or (has_bracketed_factor(tree) and not _is_shallow(numbers)):
                break
        return posed(numbers, tree, measure=sum(map(log2, numbers)))

    def strategies(self) -> Sequence[Strategy]:
        if self.numbers < LEAST_BRANCHING:
            return countdown.STRATEGIES  # There is nothing to shrink, so those rules would be a full search.
        return [*countdown.STRATEGIES, *countdown.SHRINKING_STRATEGIES]

    def _tree(self, rng: Rng, branches: bool) -> Expression:
        """Draws halves until two of them fit together."""
        half_of = random_product if branches else random_tree
        on_left = rng.between(max(1 + branches, self.numbers // 2 - 1), self.numbers // 2)
        halves: tuple[dict[Fraction | int, Expression], ...] = ({}, {})
        while True:
            for side, count in enumerate((on_left, self.numbers - on_left)):
                tree = half_of(rng, [rng.between(1, self.largest) for _ in range(count)])
                value = int(tree.value)
                halves[side][value] = tree
                # What the other half must be, the sign, and whether it comes first.
                ways = [(_TARGET - value, "+", False), (value - _TARGET, "-", False), (value + _TARGET, "-", True)]
                ways += [(value * _TARGET, "/", True), (0 if value % _TARGET else value // _TARGET, "/", False)]
                ways += [(0 if _TARGET % value else _TARGET // value, "*", False)]
                if fitting := [way for way in ways if way[0] in halves[1 - side]]:
                    needed, sign, first = rng.choice(fitting)
                    other = halves[1 - side][needed]
                    return expression.combine(other, sign, tree) if first else expression.combine(tree, sign, other)


def _is_shallow(numbers: list[int]) -> bool:
    return _one_product_suffices(numbers) or countdown.falls_to_shrinking(countdown.Facts(numbers, _TARGET))


def _one_product_suffices(numbers: list[int]) -> bool:
    """Among many numbers, which come sorted, this often happens by chance."""
    for one, other in combinations(range(len(numbers)), 2):
        small, large = numbers[one], numbers[other]
        rest = numbers[:one] + numbers[one + 1 : other] + numbers[other + 1 :]
        joined = [large * small] if large % small else [large * small, large // small]
        if any(value <= sum(rest) + _TARGET and is_signed_sum([*rest, value], _TARGET) for value in joined):
            return True
    return False
