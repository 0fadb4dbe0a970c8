"""A function of x, or an antiderivative, in any form."""

import zlib
from dataclasses import dataclass
from fractions import Fraction

from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.limits import OverLimit
from rlvr_verifiers.math.arithmetic import Undefined, Value
from rlvr_verifiers.math.evaluation import Evaluator
from rlvr_verifiers.math.formulas import Unreadable
from rlvr_verifiers.math.nodes import Node, variables, walk
from rlvr_verifiers.math.reading import read, spellings
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier

_POINTS, _STEP = 4, Fraction(1, 100_003)
_CONSTANTS = "CcK"
_WITH_STEPS = {"floor", "ceil", "min", "max"}


@dataclass(frozen=True)
class FunctionOfX(Verifier):
    """Compared at points between -2 and 2 that depend on the answer, so that none can be fitted to them.

    An antiderivative is differentiated instead, between 0 and 4: its difference quotients must equal the reference's.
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
        given = _formula(answer.rpartition("=")[2])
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
        evaluator, salt = Evaluator(natural_log=True), zlib.crc32(answer.encode(errors="replace"))

        def value(node: Node, x: Fraction) -> Value:
            def at(place: Fraction) -> Value:
                return evaluator.value(node, lambda name: place if name == "x" else 1)

            return evaluator.add(at(x + _STEP), -at(x)) if self.antiderivative else at(x)

        def agrees(x: Fraction) -> bool:
            return evaluator.settle(lambda: evaluator.equal(value(expected, x), value(given, x)))

        def is_real(x: Fraction) -> bool:
            return not evaluator.settle(lambda: evaluator.value(given, lambda name: x if name == "x" else 1)).imag

        lowest = 0 if self.antiderivative else -2
        try:
            # ln(x - 3) is real only beyond 3, and is taken. ln(-x - 3) never is.
            if self.antiderivative and not any(is_real(n + Fraction(1, 2)) for n in range(9)):
                raise Undefined
            # No point is near a whole number, where the references may have poles.
            return all(agrees(lowest + n + Fraction(10 + (salt >> 8 * n) % 190, 211)) for n in range(_POINTS))
        except Undefined:
            raise Wrong("The answer is not a formula that has a value wherever it should.") from None


def _formula(text: str) -> Node | Unreadable:
    return read(spellings(text, letter_units=False)[0]).meaning
