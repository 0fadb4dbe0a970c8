"""Find the wrong steps of a worked solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt, lcm
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.expression import Expression, Operand, Operation
from rlvr_generators.parts import split_of_part
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.find_error import STRATEGIES, Solution, Step
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled
from rlvr_verifiers.general.text import SetOf

_QUICK_CHECKS = (10, 9, 11, 100, 7, 13, 999, 10**4, 10**6, 17, 19, 101, 23, 29, 31, 41, 43, 47, 97)
"""Remainders that a reader may compare, the likeliest first."""
_FIRST = "Which is the first step whose equation is false? Answer with its number, or with 0 if all are true."
_ALL = (
    "At least one step has a false equation. Answer with the true value of the left side of each such step, taking "
    "its two numbers as they are written there."
)


@dataclass(frozen=True)
class FindError(Task):
    """Find the wrong steps in the worked steps of an Arithmetic problem, and put them right.

    No slip can hide from every remainder. So where there are several, the answer is their exact values.
    """

    revision = 2
    grows_by = "length"
    example = "12345"
    measure_name = "steps times digits"
    levels = LevelTable(
        steps=(3, 7, 13, 16, 19, 19, 22, 26, 28, 36),
        digits=(1, 1, 3, 3, 4, 5, 5, 5, 6, 6),
        faults=(1, 1, 5, 5, 6, 7, 7, 8, 9, 10),
    )

    steps: int = knob("steps in the solution", low=2, high=100)
    digits: int = knob("digits in each number", low=1, high=8)
    faults: int = knob("wrong steps, at most; with 1, the answer is its number, or 0", low=1, high=30, default=1)

    def generate(self, rng: Rng) -> Draft:
        source = Arithmetic(self.steps, self.digits, "+-*")
        tree, steps = source.tree(rng, self.steps), list[Step]()
        faults = [rng.between(0, self.steps)] if self.faults == 1 else self._spread_faults(rng, tree)
        slips = _Slips(rng, [abs(int(step.value)) for step in expression.operations(tree)], faults)

        def reworked(node: Expression) -> Expression:
            """Later steps carry a slip along, so they are not wrong in themselves."""
            if isinstance(node, Operand):
                return node
            step = expression.combine(reworked(node.left), node.symbol, reworked(node.right))
            value = int(step.value)
            steps.append(Step(step.symbol, value, slips.claimed(len(steps) + 1, value)))
            return Operation(steps[-1].claimed, step.symbol, step.left, step.right)

        lines, instance = expression.worked_steps(reworked(tree)), expression.canonical(tree)
        asks_for_all = self.faults > 1
        answer = [steps[number - 1].worked_out for number in faults] if asks_for_all else faults
        return Draft(
            question=(
                f"Someone works out {expression.written(tree)} in these steps.\n\n{numbered(lines)}\n\n"
                f"{_ALL if asks_for_all else _FIRST}"
            ),
            identity=(instance, lines, asks_for_all),
            answer=listed(answer),
            verifier=SetOf(answer) if asks_for_all else Labelled(faults[0], words=("step", "the")),
            measure=self.steps * self.digits,
            split=split_of_part(source, instance),
            example="N, N, ..." if asks_for_all else None,
            facts=Solution(steps, asks_for_all),
        )

    def strategies(self) -> Sequence[Strategy]:
        return STRATEGIES

    def invariant(self, identity: Any) -> object:
        return identity[0]

    def _spread_faults(self, rng: Rng, tree: Expression) -> list[int]:
        """Where they can, they reach every operator, every third of the steps, and the longest results."""
        steps = list(expression.operations(tree))
        long = sorted(abs(int(step.value)) for step in steps)[-1 - len(steps) // 5]
        kinds = [
            {step.symbol, 3 * index // len(steps), "long" if abs(int(step.value)) >= long else "short"}
            for index, step in enumerate(steps)
        ]
        every = set().union(*kinds)
        most = min(self.faults, (len(steps) + 1) // 2)
        count = rng.between(max(1, most - 1 - most // 6), most)
        for _ in range(100):
            chosen = rng.sample(range(len(steps)), count)
            if set().union(*(kinds[index] for index in chosen)) == every:
                break
        return sorted(index + 1 for index in chosen)


class _Slips:
    """Each wrong step passes as many quick checks as its value has room for, and first those that no other passes."""

    def __init__(self, rng: Rng, sizes: Sequence[int], faults: Sequence[int]) -> None:
        self._rng, self._units, self._spreads = rng, dict[int, int](), dict[int, int]()
        largest_first = sorted(filter(None, faults), key=lambda number: -sizes[number - 1])
        for rank, number in enumerate(largest_first):
            room, checks, unit = sizes[number - 1] // 30, list(_QUICK_CHECKS), 1
            if rank == 0 and len(faults) > 1:
                # One slip lies far from both ends of its number, so that comparing the ends does not find them all.
                # It is one of many multiples of its unit, so that a remainder does not tell which.
                self._spreads[number] = 1 + isqrt(isqrt(sizes[number - 1])) // 100
                room, checks = room // (1_000 * self._spreads[number]), [100, 1_000, 10_000, *checks]
            elif rank > 1:
                checks.sort(key=lambda check: any(other % check == 0 for other in self._units.values()))
            for check in checks:
                unit = lcm(unit, check) if lcm(unit, check) <= room else unit
            self._units[number] = rng.choice((9, 10)) if unit == 1 and sizes[number - 1] >= 30 else unit

    def claimed(self, number: int, value: int) -> int:
        """What the step claims. A slip keeps the sign and the length."""
        if number not in self._units:
            return value
        size, unit = abs(value), self._units[number]
        if 3 * unit > size:  # An earlier slip may have made the value much smaller than was planned for.
            unit = 1
        most = 3 * self._spreads.get(number, 1)
        while True:
            slipped = size + self._rng.choice((-unit, unit)) * self._rng.between(1, most)
            if slipped >= 0 and len(str(slipped)) == len(str(size)):
                return -slipped if value < 0 else slipped
