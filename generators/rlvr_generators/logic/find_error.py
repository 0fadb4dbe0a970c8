"""Find the wrong steps of a worked solution."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.arithmetic import Arithmetic
from rlvr_generators.math.expression import Expression, Operand, Operation
from rlvr_generators.parts import split_of_part
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.logic.find_error import STRATEGIES, Step
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered
from rlvr_verifiers.general.numbers import Labelled
from rlvr_verifiers.general.text import SetOf

_UNSEEN_SLIPS = (90, 990, 9_900, 69_300, 9_009_000, 9_009_000 * 111 * 101)
"""Each passes more quick checks than the one before: last digits, digit sums, and remainders by 11, 7, 13 and so on."""
_FIRST = "Which is the first step whose equation is false? Answer with its number, or with 0 if all are true."
_ALL = "Which steps have a false equation? At least one does. Answer with the numbers of all of them."


@dataclass(frozen=True)
class FindError(Task):
    """Name the wrong steps in the worked steps of an Arithmetic problem."""

    revision = 2
    grows_by = "length"
    example = "12345"
    measure_name = "steps times digits"
    levels = LevelTable(
        steps=(3, 7, 13, 16, 19, 23, 20, 26, 28, 36),
        digits=(1, 1, 2, 2, 2, 3, 4, 4, 5, 5),
        faults=(1, 1, 5, 5, 6, 7, 7, 8, 9, 10),
    )

    steps: int = knob("steps in the solution", low=2, high=100)
    digits: int = knob("digits in each number", low=1, high=8)
    faults: int = knob("wrong steps, at most; with 1, the answer is one number, or 0", low=1, high=30, default=1)

    def generate(self, rng: Rng) -> Draft:
        source = Arithmetic(self.steps, self.digits, "+-*")
        tree, steps = source.tree(rng, self.steps), list[Step]()
        faults = [rng.between(0, self.steps)] if self.faults == 1 else self._spread_faults(rng, tree)

        def reworked(node: Expression) -> Expression:
            """Later steps carry a slip along, so they are not wrong in themselves."""
            if isinstance(node, Operand):
                return node
            step = expression.combine(reworked(node.left), node.symbol, reworked(node.right))
            value = int(step.value)
            steps.append(Step(step.symbol, value, _slipped(rng, value) if len(steps) + 1 in faults else value))
            return Operation(steps[-1].claimed, step.symbol, step.left, step.right)

        lines, instance = expression.worked_steps(reworked(tree)), expression.canonical(tree)
        asks_for_all = self.faults > 1
        return Draft(
            question=(
                f"Someone works out {expression.written(tree)} in these steps.\n\n{numbered(lines)}\n\n"
                f"{_ALL if asks_for_all else _FIRST}"
            ),
            identity=(instance, lines, asks_for_all),
            answer=listed(faults),
            verifier=SetOf(faults) if asks_for_all else Labelled(faults[0], words=("step", "the")),
            measure=self.steps * self.digits,
            split=split_of_part(source, instance),
            example="N, N, ..." if asks_for_all else None,
            facts=steps,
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


def _slipped(rng: Rng, value: int) -> int:
    """It keeps the sign and the size, and passes as many quick checks as the value has room for."""
    size = abs(value)
    unit = rng.choice((9, 10)) if size >= 30 else 1
    unit = max([unit, *(slip for slip in _UNSEEN_SLIPS if 30 * slip <= size)])
    unit *= 10 ** rng.below(max(1, len(str(size // unit)) - 4))
    near = [size + times * unit for times in (-3, -2, -1, 1, 2, 3) if size + times * unit >= 0]
    slipped: int = rng.choice([each for each in near if len(str(each)) == len(str(size))])
    return -slipped if value < 0 else slipped
