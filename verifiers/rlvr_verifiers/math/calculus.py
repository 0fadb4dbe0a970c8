"""A function of x, or an antiderivative, in any form."""

import zlib
from dataclasses import dataclass
from fractions import Fraction

from rlvr_verifiers.errors import SpecError
from rlvr_verifiers.math.arithmetic import Undefined, Value
from rlvr_verifiers.math.evaluation import Evaluator
from rlvr_verifiers.math.formulas import Unreadable
from rlvr_verifiers.math.nodes import Node, variables, walk
from rlvr_verifiers.math.reading import read, spellings
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier

_POINTS, _STEP = 4, Fraction(1, 100_003)
_CONSTANTS = {"C", "c", "K"}
_WITH_STEPS = {"floor", "ceil", "min", "max"}


@dataclass(frozen=True)
class FunctionOfX(Verifier):
    """Compared at points between -2 and 2 that depend on the answer, so that none can be fitted to them.

    An antiderivative is differentiated instead: its difference quotients must equal the reference's.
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
        if set(variables(given)) - {"x", *(_CONSTANTS if self.antiderivative else ())}:
            raise Wrong("The answer must be a function of x alone.")
        if any(node.kind == "call" or node.name in _WITH_STEPS for node in walk(given)):
            raise Wrong("Use only powers, roots, logarithms and trigonometric functions.")
        if isinstance(expected := _formula(self.reference), Unreadable):
            raise SpecError(f"unreadable reference: {expected}")
        evaluator, salt = Evaluator(natural_log=True), zlib.crc32(answer.encode(errors="replace"))

        def value(node: Node, x: Fraction) -> Value:
            def at(place: Fraction) -> Value:
                return evaluator.value(node, lambda name: place if name == "x" else 1)

            return evaluator.add(at(x + _STEP), -at(x)) if self.antiderivative else at(x)

        def agrees(x: Fraction) -> bool:
            return evaluator.settle(lambda: evaluator.equal(value(expected, x), value(given, x)))

        try:
            # No point is a whole number or a half, where the references may have poles.
            return all(agrees(part - 2 + Fraction(10 + (salt >> 8 * part) % 190, 211)) for part in range(_POINTS))
        except Undefined:
            raise Wrong("The answer is not a formula that has a value wherever it should.") from None


def _formula(text: str) -> Node | Unreadable:
    return read(spellings(text, letter_units=False)[0]).meaning
