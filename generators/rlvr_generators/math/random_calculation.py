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
_LEAST_VALUE = 10_000
"""Below this, the tolerance forgives rounded steps and dropped terms, and the formula pays them almost in full."""
_ESTIMATE_CREDIT = 0.45
"""A close estimate earns nearly a half by the formula, so this leaves a little slope."""
_PAID_ERROR = 1
"""The formula pays an answer that is nearer than this more than it pays an estimate."""
_SYMBOLS = "+-*/"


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
        "the value is large and no misreading gives it (from 3 operations), and an estimate earns little (from 8)",
        default=True,
    )

    def generate(self, rng: Rng) -> Draft:
        is_filtered = self.strict and self.operations >= _LEAST_FILTERED
        is_floored = self.strict and self.operations >= _LEAST_FLOORED
        for _ in self.attempts(5_000):
            tree = _tree(rng, self._symbols(rng, is_filtered))
            text = expression.written(tree, latex=True)
            if not is_filtered or _needs_every_rule(text, tree.value, _PAID_ERROR if is_floored else _TOLERANCE):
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
            credit_floor=_ESTIMATE_CREDIT if is_floored else 0.0,
        )

    def strategies(self) -> Sequence[Strategy]:
        return random_calculation.STRATEGIES

    def invariant(self, identity: str) -> object:
        return expression.numerals(identity)

    def disguise(self, identity: str, rng: Rng) -> object:
        return expression.with_terms_shuffled(identity, rng)

    def _symbols(self, rng: Rng, is_filtered: bool) -> list[str]:
        """A filtered expression has every operator, or with three operations a sum, a difference and one more."""
        needed = []
        if is_filtered:
            needed = list(_SYMBOLS) if self.operations >= len(_SYMBOLS) else ["+", "-", rng.choice("*/")]
        return rng.shuffled([*needed, *(rng.choice(_SYMBOLS) for _ in range(self.operations - len(needed)))])


def _tree(rng: Rng, symbols: list[str]) -> Expression:
    if not symbols:
        return _operand(rng)
    root = rng.below(len(symbols))
    while True:
        tree = expression.combine(_tree(rng, symbols[:root]), symbols[root], _tree(rng, symbols[root + 1 :]))
        if tree.value:  # No part is ever zero, so nothing divides by zero or wipes out the rest.
            return tree


def _needs_every_rule(text: str, value: Fraction | int, least_error: float) -> bool:
    if abs(Fraction(value)) < _LEAST_VALUE or not all(mark in text for mark in "({^"):
        return False
    misread = (random_calculation.misread(text, ignored) for ignored in random_calculation.RULES)
    return all(other is None or abs(Fraction(other - value)) > least_error for other in misread)


def _operand(rng: Rng) -> Operand:
    number, form = rng.between(1, 100), rng.below(4)
    if form == 0:
        return expression.integer(number)
    if form == 1:
        denominator = rng.between(2, 9)
        return Operand(Fraction(number, denominator), f"\\frac{{{number}}}{{{denominator}}}")
    return Operand(number**form, f"{number}^{form}")
