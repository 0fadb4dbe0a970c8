"""RandomCalculation, from arXiv 2507.10532."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.expression import Expression, Operand
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import random_calculation
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.number import Number

_TOLERANCE = 0.001
_LEAST_FILTERED, _LEAST_FLOORED = 3, 8


@dataclass(frozen=True)
class RandomCalculation(Task):
    """Evaluate a random expression of integers, fractions, squares and cubes (arXiv 2507.10532)."""

    revision = 2
    grows_by = "length"
    example = "\\frac{p}{q}"
    measure_name = "operations"
    partial_credit = (
        "closeness to the value, by the paper's formula; from 8 operations, only what is above a rough estimate's"
    )
    split_namespace = expression.SPLIT_NAMESPACE
    levels = LevelTable(operations=(1, 2, 3, 4, 6, 8, 10, 13, 16, 20, *range(25, 101, 5)))

    operations: int = knob("operations in the expression", low=1, high=100)
    strict: bool = knob(
        "no misreading gives the value (from 3 operations), and an estimate earns little (from 8)",
        default=True,
    )

    def generate(self, rng: Rng) -> Draft:
        for _ in self.attempts():
            tree = self._tree(rng, self.operations)
            text = expression.written(tree, latex=True)
            if not self.strict or self.operations < _LEAST_FILTERED or _needs_every_rule(text, tree.value):
                break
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
                absolute_tolerance=_TOLERANCE,
                relative_tolerance=_TOLERANCE,
                credit_closeness=True,
                shown=sorted({str(leaf.value) for leaf in expression.operands(tree) if "^" not in leaf.text}),
            ),
            measure=self.operations,
            worked_steps=expression.worked_steps(tree),
            facts=text,
            credit_floor=_estimate_credit(tree.value) if self.strict and self.operations >= _LEAST_FLOORED else 0.0,
        )

    def strategies(self) -> Sequence[Strategy]:
        return random_calculation.STRATEGIES

    def invariant(self, identity: str) -> object:
        return expression.numerals(identity)

    def disguise(self, identity: str, rng: Rng) -> object:
        return expression.with_terms_shuffled(identity, rng)

    def _tree(self, rng: Rng, operations: int) -> Expression:
        if not operations:
            return _operand(rng)
        on_left = rng.below(operations)
        left, right = self._tree(rng, on_left), self._tree(rng, operations - 1 - on_left)
        # No part is ever zero, so nothing divides by zero or wipes out the rest.
        cancelling = "-" if left.value == right.value else "+" if left.value == -right.value else ""
        return expression.combine(left, rng.choice("+-*/".replace(cancelling, "")), right)


def _needs_every_rule(text: str, value: Fraction | int) -> bool:
    if not all(mark in text for mark in "({^"):
        return False
    allowed = Fraction(_TOLERANCE) * min(Fraction(1), abs(Fraction(value)))
    misread = (random_calculation.misread(text, ignored) for ignored in random_calculation.RULES)
    return all(other is None or abs(Fraction(other - value)) > allowed for other in misread)


def _estimate_credit(value: Fraction | int) -> float:
    """What the formula pays for being 1% off. For a large value that is nearly a half, so a little slope is left."""
    return float(max(Fraction(9, 20), 1 - (abs(Fraction(value)) + 1) / 200))


def _operand(rng: Rng) -> Operand:
    number, form = rng.between(1, 100), rng.below(4)
    if form == 0:
        return expression.integer(number)
    if form == 1:
        denominator = rng.between(2, 9)
        return Operand(Fraction(number, denominator), f"\\frac{{{number}}}{{{denominator}}}")
    return Operand(number**form, f"{number}^{form}")
