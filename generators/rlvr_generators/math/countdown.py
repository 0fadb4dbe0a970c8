"""Countdown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.expression import Expression, Operation
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import countdown
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.math.countdown import CountdownChecker

LEAST_BRANCHING = 5
"""It takes this many numbers to make two products, one of them with a bracket."""


@dataclass(frozen=True)
class Countdown(Task):
    """Combine all the given numbers into a target."""

    revision = 2
    example = "(a + b) * c"
    measure_name = "numbers plus digits of the target"
    levels = LevelTable(
        numbers=(3, 3, 4, 4, 5, 6, 7, 7, 8, 9),
        largest=(12, 25, 25, 100, 100, 100, 100, 100, 100, 100),
        target_digits=(1, 2, 2, 3, 3, 5, 5, 6, 6, 7),
        needs_product=lambda level: level >= 2,
        branching=lambda level: level >= 5,
    )

    numbers: int = knob("how many numbers", low=2, high=12)
    largest: int = knob("largest possible number", low=5, high=1_000)
    target_digits: int = knob("digits in the target", low=1, high=15)
    needs_product: bool = knob("adding and subtracting alone never reach the target")
    branching: bool = knob("the target is built from two products and a bracket, given five numbers", default=False)

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        numbers, largest, digits = given.get("numbers", self.numbers), self.largest, self.target_digits
        if numbers != self.numbers:
            presets = [self.at_level(level) for level in range(self.max_level + 1)]
            nearest = next((preset for preset in presets if preset.numbers >= numbers), presets[-1])
            largest, digits = nearest.largest, nearest.target_digits
        typical = given.get("largest", largest) // 2
        digits = given.get("target_digits", max(1, min(digits, len(str(typical**numbers)) - 1)))
        # Two products seldom make a target that is tiny, or one that needs over half of the numbers as factors.
        in_reach = digits >= 4 and 3 * 10 ** (digits - 1) <= typical ** (numbers // 2)
        as_preset = (numbers, given.get("largest", largest), digits) == (self.numbers, self.largest, self.target_digits)
        branching = self.branching and (in_reach or as_preset)
        return {"largest": largest, "target_digits": digits, "branching": branching}

    def generate(self, rng: Rng) -> Draft:
        lowest = 10 ** (self.target_digits - 1)
        branches = self.branching and self.numbers >= LEAST_BRANCHING
        build = _branching_tree if branches else random_tree
        for _ in self.attempts(20_000 if branches else 5_000):
            numbers = [rng.between(1, self.largest) for _ in range(self.numbers)]
            if (found := build(rng, numbers)) is None:
                continue
            tree, target = found, int(found.value)
            if not lowest <= target < 10 * lowest or (self.needs_product and is_signed_sum(numbers, target)):
                continue
            if not branches or has_bracketed_factor(tree):
                break
        return posed(rng.shuffled(numbers) if branches else numbers, tree, measure=self.numbers + self.target_digits)

    def strategies(self) -> Sequence[Strategy]:
        return countdown.STRATEGIES


def posed(numbers: list[int], tree: Expression, measure: float) -> Draft:
    """The problem of making the tree's value from its numbers."""
    target = int(tree.value)
    return Draft(
        question=(
            f"Write an expression that equals {target}, using each of these numbers exactly once: "
            f"{listed(numbers)}.\nUse only + - * / and brackets. The numbers may come in any order, "
            "and results along the way may be fractions or negative."
        ),
        identity=(sorted(numbers), target),
        answer=expression.written(tree),
        verifier=CountdownChecker(sorted(numbers), target),
        measure=measure,
        worked_steps=expression.worked_steps(tree),
        facts=countdown.Facts(numbers, target),
    )


def random_tree(rng: Rng, numbers: list[int]) -> Expression:
    """Every result along the way is a positive integer."""
    parts: list[Expression] = [expression.integer(number) for number in numbers]
    while len(parts) > 1:
        large, small = parts.pop(rng.below(len(parts))), parts.pop(rng.below(len(parts)))
        if large.value < small.value:
            large, small = small, large
        symbols = "+*" + "-" * (large.value > small.value) + "//" * (large.value % small.value == 0)
        parts.append(expression.combine(large, rng.choice(symbols), small))
    return parts[0]


def random_product(rng: Rng, numbers: list[int]) -> Expression:
    cut = rng.between(1, len(numbers) - 1)
    return expression.combine(random_tree(rng, numbers[:cut]), "*", random_tree(rng, numbers[cut:]))


def has_bracketed_factor(tree: Expression) -> bool:
    return any(
        isinstance(factor, Operation) and factor.symbol in "+-"
        for step in expression.operations(tree)
        if step.symbol == "*"
        for factor in (step.left, step.right)
    )


def _branching_tree(rng: Rng, numbers: list[int]) -> Expression | None:
    """Two products are added or subtracted, so neither factoring the target nor peeling numbers off it undoes them."""
    inside = len(numbers) - (len(numbers) > LEAST_BRANCHING and rng.chance(0.25))
    cut = rng.between(2, inside - 2)
    parts = [random_product(rng, numbers[:cut]), random_product(rng, numbers[cut:inside])]
    small, large = sorted(parts, key=lambda part: part.value)
    if large.value > 10 * small.value:
        return None  # The larger would be the product that is nearest to the target.
    tree = expression.combine(large, rng.choice("+-"), small)
    for number in numbers[inside:]:
        tree = expression.combine(tree, rng.choice("+-"), expression.integer(number))
    return tree


def is_signed_sum(numbers: list[int], target: int) -> bool:
    subset_sums = 1  # Bit n is set if some subset sums to n.
    for number in numbers:
        subset_sums |= subset_sums << number
    twice_subtracted = sum(numbers) - target
    return twice_subtracted >= 0 and twice_subtracted % 2 == 0 and bool(subset_sums >> twice_subtracted // 2 & 1)
