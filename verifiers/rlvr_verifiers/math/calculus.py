"""A function of x, or an antiderivative, in any form."""

import zlib
from dataclasses import dataclass
from fractions import Fraction

from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.math.arithmetic import Undefined, Value
from rlvr_verifiers.math.evaluation import Evaluator
from rlvr_verifiers.math.formulas import Unreadable
from rlvr_verifiers.math.nodes import Node, variables, walk
from rlvr_verifiers.math.reading import read, spellings
from rlvr_verifiers.reading.doubts import DOUBT_WORD
from rlvr_verifiers.verdict import Wrong

_STEP = Fraction(1, 1_009)
_CONSTANTS = "CcK"
_WITH_STEPS = {"floor", "ceil", "min", "max"}


@dataclass(frozen=True)
class FunctionOfX(TextVerifier):
    """Compared at points between -1 and 1 that depend on the answer, so that none can be fitted to them.

    An antiderivative is differentiated instead, between 0 and 3: its difference quotients must equal the reference's.
    """

    kind = "function_of_x"

    reference: str
    antiderivative: bool = False

    def validate(self) -> None:
        if not self.reference.strip():
            raise ValueError("the reference is empty")

    def check(self, answer: str) -> bool:
        if answer == self.reference:
            return True
        label, _, formula = answer.rpartition("=")
        if DOUBT_WORD.search(label):
            raise Wrong("Give one formula, without a denial or a second guess.")
        given = _formula(formula)
        if isinstance(given, Unreadable):
            raise Wrong(str(given))
        if any(name != "x" and not (self.antiderivative and name[0] in _CONSTANTS) for name in variables(given)):
            raise Wrong("The answer must be a function of x alone.")
        if any(node.kind == "call" or node.name in _WITH_STEPS for node in walk(given)):
            raise Wrong("Use only powers, roots, logarithms and trigonometric functions.")
        if isinstance(expected := _formula(self.reference), Unreadable):
            raise SpecError(f"unreadable reference: {expected}")
        # Enough copies of the function would make a finite difference that passes for its derivative.
        if len(list(walk(given))) > (most := 5 * len(list(walk(expected))) + 100):
            raise OverLimit("parts in this formula", most)
        salt = zlib.crc32(answer.encode(errors="replace"))
        # None is near a whole number, where the references may have poles.
        shares = [Fraction(10 + (salt >> 8 * index) % 190, 211) for index in range(3)]
        points = (
            [n + x for n, x in enumerate(shares)] if self.antiderivative else [shares[0] / 2, -shares[1], shares[2]]
        )
        try:
            # ln(x - 3) is real only beyond 3, and is taken. ln(-x - 3) never is.
            if self.antiderivative and not any(_is_real(given, n + Fraction(1, 2)) for n in range(9)):
                raise Undefined
            return all(self._agree(expected, given, x) for x in points)
        except Undefined:
            raise Wrong("The answer is not a formula that has a value wherever it should.") from None

    def _agree(self, one: Node, other: Node, x: Fraction) -> bool:
        evaluator = Evaluator(natural_log=True)

        def value(node: Node) -> Value:
            here = _value(evaluator, node, x)
            return evaluator.add(_value(evaluator, node, x + _STEP), -here) if self.antiderivative else here

        return evaluator.settle(lambda: evaluator.equal(value(one), value(other)))


def _value(evaluator: Evaluator, node: Node, x: Fraction) -> Value:
    return evaluator.value(node, lambda name: x if name == "x" else 1)


def _is_real(node: Node, x: Fraction) -> bool:
    evaluator = Evaluator(natural_log=True)
    return not evaluator.settle(lambda: _value(evaluator, node, x)).imag


def _formula(text: str) -> Node | Unreadable:
    return read(spellings(text, letter_units=False)[0], {"x": False}).meaning
