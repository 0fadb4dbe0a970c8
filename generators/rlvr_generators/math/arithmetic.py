"""Integer arithmetic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import gcd, lcm

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math import expression
from rlvr_generators.math.expression import Expression, Operand, Operation
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import arithmetic
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.number import Number

_DIVISORS = range(2, 100)
_COMMON_MULTIPLE = lcm(*_DIVISORS)
_KNOT_OPERATIONS, _DOUBLE_KNOT_OPERATIONS = 3, 4


@dataclass(frozen=True)
class Arithmetic(Task):
    """Evaluate an integer expression, from one-digit sums up. Every division is exact."""

    revision = 2
    grows_by = "length"
    example = "12345"
    measure_name = "single-digit steps by the school methods"
    split_namespace = expression.SPLIT_NAMESPACE
    levels = LevelTable(
        operations=(2, 2, 4, 6, 6, 8, 11, 15, 20, 26, 34, 42, 50, 58, 66, 74),
        digits=(1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14),
        operators=lambda level: "+-" if level < 2 else "+-*" if level < 3 else "+-*/",
        needs_order=lambda level: level >= 2,
    )

    operations: int = knob("operations in the expression", low=1, high=100)
    digits: int = knob("digits in each number, divisors aside", low=1, high=15)
    operators: str = knob("operators to draw from", choices=("+", "+-", "+-*", "+-*/"))
    needs_order: bool = knob(
        "brackets and precedence both matter, given three operations and products among the operators", default=False
    )

    def generate(self, rng: Rng) -> Draft:
        has_knot = self.needs_order and self.operations >= _KNOT_OPERATIONS and "*" in self.operators
        uses_all = has_knot and self.operations > len(self.operators)
        for _ in self.attempts():
            if not has_knot:
                tree = self.tree(rng, self.operations)
            elif self.operations == _KNOT_OPERATIONS:
                tree = self._knot(rng)
            else:
                tree = self.tree(rng, self.operations - _DOUBLE_KNOT_OPERATIONS, self._double_knot(rng))
            text, answer = expression.written(tree), str(tree.value)
            if answer != self.example and (not uses_all or all(symbol in text for symbol in self.operators)):
                break
        steps = expression.operations(tree)
        return Draft(
            question=f"What is {text}?",
            identity=expression.canonical(tree),
            answer=answer,
            verifier=Number(answer),
            measure=sum(map(_digit_steps, steps)),
            worked_steps=list(map(expression.worked_step, steps)),
            facts=text,
        )

    def strategies(self) -> Sequence[Strategy]:
        return arithmetic.strategies(self.operators)

    def invariant(self, identity: str) -> object:
        return expression.numerals(identity)

    def disguise(self, identity: str, rng: Rng) -> object:
        return expression.with_terms_shuffled(identity, rng)

    def tree(self, rng: Rng, operations: int, part: Expression | None = None) -> Expression:
        """A random expression, in which `part` takes the place of one number."""
        if not operations:
            return part or self._number(rng)
        symbol = rng.choice(self.operators)
        if symbol == "/":
            left = self.tree(rng, operations - 1, part)
            return _divided(rng, left) or expression.combine(left, rng.choice("+-*"), self._number(rng))
        on_left = rng.below(operations)
        in_left, in_right = (part, None) if part and rng.below(operations + 1) <= on_left else (None, part)
        left, right = self.tree(rng, on_left, in_left), self.tree(rng, operations - 1 - on_left, in_right)
        return expression.combine(left, symbol, right)

    def _knot(self, rng: Rng) -> Expression:
        """Three operations that need their brackets, and that cannot be worked out from left to right."""
        first, second, shape = self._number(rng), self._number(rng), rng.below(8)
        inner, outer = "+-" if shape % 2 else "-+"
        if shape < 6:
            scaled = self._scaled(rng, expression.combine(first, inner, second))
            return expression.combine(self._number(rng), outer, scaled)
        bracket = expression.combine(first, inner, self._scaled(rng, second))
        return expression.combine(self._number(rng), "-", bracket) if inner == "+" else self._scaled(rng, bracket)

    def _double_knot(self, rng: Rng) -> Expression:
        """Four operations that need precedence, a bracket that is subtracted, and one that is multiplied or divided."""

        def after_number(symbol: str, node: Expression) -> Expression:
            return expression.combine(self._number(rng), symbol, node)

        inner, outer = rng.choice([("+", "-"), ("-", "+"), ("+", "+")])
        last, shape = self._number(rng), rng.below(3)
        if shape == 0:
            return after_number("-", after_number(outer, self._scaled(rng, after_number(inner, last))))
        if shape == 1:
            return after_number(outer, self._scaled(rng, after_number("-", after_number(inner, last))))
        return self._scaled(rng, after_number("-", after_number("+", self._scaled(rng, last))))

    def _scaled(self, rng: Rng, node: Expression) -> Expression:
        if "/" in self.operators and rng.chance(0.5) and (divided := _divided(rng, node)):
            return divided
        factor = self._number(rng)
        return expression.combine(node, "*", factor) if rng.chance(0.5) else expression.combine(factor, "*", node)

    def _number(self, rng: Rng) -> Operand:
        low, high = self._bounds
        number = rng.between(low, high)
        return Operand(number, str(number))

    @cached_property
    def _bounds(self) -> tuple[int, int]:
        return 10 ** (self.digits - 1) if self.digits > 1 else 0, 10**self.digits - 1


def _divided(rng: Rng, node: Expression) -> Expression | None:
    divisors = _small_divisors(gcd(int(node.value), _COMMON_MULTIPLE))
    return expression.combine(node, "/", expression.integer(rng.choice(divisors))) if divisors else None


@lru_cache(maxsize=1_024)
def _small_divisors(number: int) -> list[int]:
    return [divisor for divisor in _DIVISORS if number % divisor == 0]


def _digit_steps(step: Operation) -> int:
    left, right = len(str(abs(step.left.value))), len(str(abs(step.right.value)))
    return max(left, right) if step.symbol in "+-" else left * right
