"""Invented operators."""

from collections.abc import Callable
from dataclasses import dataclass

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.polynomials import combination
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_verifiers.general.numbers import Labelled

_SYMBOLS = "⊕⊗△◇★□"
_MODULUS = 97
_CONDITIONS: dict[str, Callable[[int, int], bool]] = {
    "a > b": lambda a, b: a > b,
    "a is even": lambda a, b: a % 2 == 0,
    "b is odd": lambda a, b: b % 2 == 1,
    "a + b is a multiple of 3": lambda a, b: (a + b) % 3 == 0,
}
Operator = Callable[[int, int], int]


@dataclass(frozen=True)
class CustomOperator(Task):
    """Evaluate an expression of invented operators, which have cases and build on each other."""

    example = "12345"
    measure_name = "operations written"
    levels = LevelTable(operators=(1, 1, 2, 2, 3, 3, 4, 4, 5, 6), operations=(1, 2, 3, 4, 6, 8, 11, 15, 21, 30))

    operators: int = knob("operators that are defined", low=1, high=len(_SYMBOLS))
    operations: int = knob("operations in the expression", low=1, high=100)

    def generate(self, rng: Rng) -> Draft:
        operators: dict[str, Operator] = {}
        lines, steps = [], []
        for symbol in _SYMBOLS[: self.operators]:
            text, operators[symbol] = _definition(rng, operators, with_cases=self.operations > 1)
            lines.append(f"a {symbol} b = {text}")

        def tree(operations: int) -> tuple[str, int]:
            if not operations:
                return str(number := rng.between(1, 12)), number
            symbol, on_left = rng.choice(list(operators)), rng.below(operations)
            (left, a), (right, b) = tree(on_left), tree(operations - 1 - on_left)
            value = operators[symbol](a, b) % _MODULUS
            steps.append(f"{a} {symbol} {b} = {value}")
            return f"({left} {symbol} {right})", value

        text, value = tree(self.operations)
        return Draft(
            question=(
                f"Each operator below works out its formula, and then gives the remainder after division by {_MODULUS}."
                "\n\n" + "\n".join(lines) + f"\n\nWhat is {text[1:-1]}?"
            ),
            identity=([line for line in lines if line[2] in text + "".join(each[5:] for each in lines)], text),
            answer=str(value),
            verifier=Labelled(value),
            measure=self.operations,
            worked_steps=steps,
        )


def _definition(rng: Rng, earlier: dict[str, Operator], with_cases: bool) -> tuple[str, Operator]:
    def formula() -> tuple[str, Operator]:
        p, q, r = rng.between(1, 6), rng.between(1, 6), rng.below(10)
        terms: dict[str, Operator] = {"a": lambda a, b: a, "a*a": lambda a, b: a * a, "a*b": lambda a, b: a * b}
        if earlier and rng.chance(0.3):
            inner = earlier[symbol := rng.choice(list(earlier))]
            terms = {f"(b {symbol} a)": lambda a, b: inner(b, a) % _MODULUS}
        term = terms[name := rng.choice(list(terms))]
        return combination([(p, name), (q, "b"), (r, "")], "*"), lambda a, b: p * term(a, b) + q * b + r

    (text, first), (other_text, second), condition = formula(), formula(), rng.choice(list(_CONDITIONS))
    if not with_cases:
        return text, first
    holds = _CONDITIONS[condition]
    return f"{text} if {condition}, and otherwise {other_text}", lambda a, b: (first if holds(a, b) else second)(a, b)
