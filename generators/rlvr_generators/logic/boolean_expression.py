"""Boolean expressions."""

import operator
from dataclasses import dataclass
from itertools import product

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft, Task
from rlvr_generators.wording import listed, numbered, wording_rng
from rlvr_verifiers.general.text import SetOf

_COMPARISONS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, "==": operator.eq, "!=": operator.ne}
_CONNECTIVES = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


@dataclass(frozen=True)
class BooleanExpression(Task):
    """Name the nested Boolean expressions that are true."""

    example = "N, N, ..."
    measure_name = "connectives in all"
    levels = LevelTable(expressions=(3, 4, 5, 5, 5, 6, 6, 7, 7, 8), connectives=(1, 2, 2, 4, 6, 9, 14, 20, 32, 50))

    expressions: int = knob("expressions", low=2, high=20)
    connectives: int = knob("binary connectives in each", low=1, high=200)

    def generate(self, rng: Rng) -> Draft:
        truths = rng.between(1, 2**self.expressions - 1)
        texts = sorted(
            (_expression(rng, self.connectives, bool(truths >> n & 1)), truths >> n & 1)
            for n in range(self.expressions)
        )
        shown = wording_rng(texts).shuffled(texts)
        true = [number for number, (_, truth) in enumerate(shown, 1) if truth]
        return Draft(
            question=(
                'Which of these expressions are true? At least one is. "xor" is true when exactly one side is, and '
                f'"not" applies only to what comes directly after it.\n\n'
                f"{numbered(text[1:-1] for text, _ in shown)}\n\n"
                "Answer with the numbers of all the true ones."
            ),
            identity=texts,
            answer=listed(true),
            verifier=SetOf(true),
            measure=self.expressions * self.connectives,
        )


def _expression(rng: Rng, connectives: int, value: bool) -> str:
    if not connectives:
        while rng.chance(0.6):
            first, second, sign = rng.between(2, 19), rng.between(2, 9), rng.choice("+-*")
            left = {"+": first + second, "-": first - second, "*": first * second}[sign]
            right, comparison = left + rng.between(-2, 2), rng.choice(list(_COMPARISONS))
            if _COMPARISONS[comparison](left, right) == value:
                return f"({first} {sign} {second} {comparison} {right})"
        return str(value)
    name, on_left = rng.choice(list(_CONNECTIVES)), rng.below(connectives)
    sides = rng.choice([pair for pair in product((True, False), repeat=2) if _CONNECTIVES[name](*pair) == value])
    parts = []
    for size, side in zip((on_left, connectives - 1 - on_left), sides, strict=True):
        negated = rng.chance(0.3)
        parts.append("not " * negated + _expression(rng, size, side != negated))
    return f"({parts[0]} {name} {parts[1]})"
