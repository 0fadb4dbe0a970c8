"""Countdown."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.expression import Expression
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed
from rlvr_verifiers.rules.math.countdown import CountdownChecker


@dataclass(frozen=True)
class Countdown(Task):
    """Combine all the given numbers into a target."""

    example = "(a + b) * c"
    measure_name = "numbers plus digits of the target"
    levels = LevelTable(
        numbers=(3, 3, 4, 4, 5, 5, 6, 7, 8, 9),
        largest=(12, 25, 25, 100, 100, 100, 100, 100, 100, 100),
        target_digits=(1, 2, 2, 3, 3, 4, 5, 6, 8, 10),
        needs_product=lambda level: level >= 2,
    )

    numbers: int = knob("how many numbers", low=2, high=12)
    largest: int = knob("largest possible number", low=5, high=1_000)
    target_digits: int = knob("digits in the target", low=1, high=15)
    needs_product: bool = knob("adding and subtracting alone never reach the target")

    def implied_knobs(self, given: Mapping[str, Any]) -> dict[str, Any]:
        numbers, largest, digits = given.get("numbers", self.numbers), self.largest, self.target_digits
        if numbers != self.numbers:
            presets = [self.at_level(level) for level in range(self.max_level + 1)]
            nearest = next((preset for preset in presets if preset.numbers >= numbers), presets[-1])
            largest, digits = nearest.largest, nearest.target_digits
        typical_product = (given.get("largest", largest) // 2) ** numbers
        return {"largest": largest, "target_digits": max(1, min(digits, len(str(typical_product)) - 1))}

    def generate(self, rng: Rng) -> Draft:
        lowest = 10 ** (self.target_digits - 1)
        for _ in self.attempts(5_000):
            numbers = [rng.between(1, self.largest) for _ in range(self.numbers)]
            tree = random_tree(rng, numbers)
            target = int(tree.value)
            if lowest <= target < 10 * lowest and not (self.needs_product and is_signed_sum(numbers, target)):
                break
        return posed(numbers, tree, measure=self.numbers + self.target_digits)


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


def is_signed_sum(numbers: list[int], target: int) -> bool:
    subset_sums = 1  # Bit n is set if some subset sums to n.
    for number in numbers:
        subset_sums |= subset_sums << number
    twice_subtracted = sum(numbers) - target
    return twice_subtracted >= 0 and twice_subtracted % 2 == 0 and bool(subset_sums >> twice_subtracted // 2 & 1)
