"""Countdown: any expression is right that uses each number once and makes the target."""

from collections.abc import Sequence
from dataclasses import dataclass

from rlvr_verifiers.reading.expressions import read_expression
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.verdict import Wrong
from rlvr_verifiers.verifier import Verifier


@dataclass(frozen=True)
class MakesTarget(Verifier):
    kind = "countdown"

    numbers: Sequence[int]
    target: int

    def validate(self) -> None:
        if len(self.numbers) < 2 or min(self.numbers) < 0:
            raise ValueError("there must be two or more numbers, none negative")

    def check(self, answer: str) -> bool:
        sides = without_markup(answer).split("=")
        if len(sides) == 2:
            sides = [side for side in sides if side.strip().replace(",", "") != str(self.target)]
        if len(sides) != 1:
            raise Wrong("Give one expression, with nothing but the target after an equals sign.")
        value, used = read_expression(sides[0])
        if sorted(used) != sorted(self.numbers):
            raise Wrong("Use each of the given numbers exactly once, and no others.")
        if value != self.target:
            raise Wrong(f"The expression equals {value}, not {self.target}.")
        return True
