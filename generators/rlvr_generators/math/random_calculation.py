"""RandomCalculation, from arXiv 2507.10532."""

from dataclasses import dataclass
from fractions import Fraction

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.expression import Expression, Operand
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.number import Number


@dataclass(frozen=True)
class RandomCalculation(Task):
    """Evaluate a random expression of integers, fractions, squares and cubes (arXiv 2507.10532)."""

    example = "\\frac{p}{q}"
    measure_name = "operations"
    partial_credit = "closeness to the value, by the paper's formula"
    split_namespace = expression.SPLIT_NAMESPACE
    levels = LevelTable(operations=(1, 2, 3, 4, 6, 8, 10, 13, 16, 20, *range(25, 101, 5)))

    operations: int = knob("operations in the expression", low=1, high=100)

    def generate(self, rng: Rng) -> Draft:
        tree = self._tree(rng, self.operations)
        text = expression.written(tree, latex=True)
        return Draft(
            question=(
                "Evaluate the expression, in the usual order of operations. Give the exact value as an integer "
                "or a fraction, or give a decimal that is both within 0.001 and within 0.1% of it.\n\n"
                f"$${text}$$"
            ),
            identity=expression.canonical(tree),
            answer=str(tree.value),
            verifier=Number(
                str(tree.value),
                absolute_tolerance=0.001,
                relative_tolerance=0.001,
                credit_closeness=True,
                shown=sorted({str(leaf.value) for leaf in expression.operands(tree) if "^" not in leaf.text}),
            ),
            measure=self.operations,
            worked_steps=expression.worked_steps(tree),
        )

    def _tree(self, rng: Rng, operations: int) -> Expression:
        if not operations:
            return _operand(rng)
        on_left = rng.below(operations)
        left, right = self._tree(rng, on_left), self._tree(rng, operations - 1 - on_left)
        # No part is ever zero, so nothing divides by zero or wipes out the rest.
        cancelling = "-" if left.value == right.value else "+" if left.value == -right.value else ""
        return expression.combine(left, rng.choice("+-*/".replace(cancelling, "")), right)


def _operand(rng: Rng) -> Operand:
    number, form = rng.between(1, 100), rng.below(4)
    if form == 0:
        return expression.integer(number)
    if form == 1:
        denominator = rng.between(2, 9)
        return Operand(Fraction(number, denominator), f"\\frac{{{number}}}{{{denominator}}}")
    return Operand(number**form, f"{number}^{form}")
