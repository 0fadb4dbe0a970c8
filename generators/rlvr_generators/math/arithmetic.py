"""Integer arithmetic."""

from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.expression import Expression, Operation
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.number import Number


@dataclass(frozen=True)
class Arithmetic(Task):
    """Evaluate an integer expression, from one-digit sums up. Every division is exact."""

    example = "12345"
    measure_name = "single-digit steps by the school methods"
    split_namespace = expression.SPLIT_NAMESPACE
    levels = LevelTable(
        operations=(2, 2, 3, 5, 6, 8, 11, 15, 20, 26, 34, 42, 50, 58, 66, 74),
        digits=(1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14),
        operators=lambda level: "+-" if level < 2 else "+-*" if level < 3 else "+-*/",
    )

    operations: int = knob("operations in the expression", low=1, high=100)
    digits: int = knob("digits in each number, divisors aside", low=1, high=15)
    operators: str = knob("operators to draw from", choices=("+", "+-", "+-*", "+-*/"))

    def generate(self, rng: Rng) -> Draft:
        trees = (self.tree(rng, self.operations) for _ in self.attempts())
        tree = next(tree for tree in trees if str(tree.value) != self.example)
        return Draft(
            question=f"What is {expression.written(tree)}?",
            identity=expression.canonical(tree),
            answer=str(tree.value),
            verifier=Number(int(tree.value)),
            measure=sum(map(_digit_steps, expression.operations(tree))),
            worked_steps=expression.worked_steps(tree),
        )

    def tree(self, rng: Rng, operations: int) -> Expression:
        if not operations:
            lowest = 10 ** (self.digits - 1) if self.digits > 1 else 0
            return expression.integer(rng.between(lowest, 10**self.digits - 1))
        symbol = rng.choice(self.operators)
        if symbol == "/":
            left = self.tree(rng, operations - 1)
            value = int(left.value)
            if divisors := [number for number in range(2, 100) if value % number == 0]:
                return expression.combine(left, "/", expression.integer(rng.choice(divisors)))
            return expression.combine(left, rng.choice("+-*"), self.tree(rng, 0))
        on_left = rng.below(operations)
        return expression.combine(self.tree(rng, on_left), symbol, self.tree(rng, operations - 1 - on_left))


def _digit_steps(step: Operation) -> int:
    left, right = len(str(abs(step.left.value))), len(str(abs(step.right.value)))
    return max(left, right) if step.symbol in "+-" else left * right
