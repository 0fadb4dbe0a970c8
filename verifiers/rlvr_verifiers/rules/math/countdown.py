"""Countdown: any expression is right that uses each number once and makes the target."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.expressions import equation_sides, read_expression
from rlvr_verifiers.reading.numbers import read_number_and_form
from rlvr_verifiers.reading.unmarked import closing_run
from rlvr_verifiers.verdict import Wrong

_NOTATION = re.compile(r"(?:\\[a-z]++|[^a-wyzA-Z:])++")


@dataclass(frozen=True)
class CountdownChecker(TextVerifier):
    kind = "countdown"

    numbers: Sequence[int]
    target: int

    def validate(self) -> None:
        if len(self.numbers) < 2 or min(self.numbers) < 0:
            raise ValueError("there must be two or more numbers, none negative")

    def find_unmarked(self, text: str) -> str:
        return closing_run(text, lambda piece: bool(_NOTATION.fullmatch(piece)), multiline=False)

    def check(self, answer: str) -> bool:
        sides = equation_sides(answer)
        # The first expression is the answer. Any others are its working, or the target.
        expressions = [side for side in sides if not self._is_target(side)] or sides
        value, used = read_expression(expressions[0])
        if sorted(used) != sorted(self.numbers):
            raise Wrong("Use each of the given numbers exactly once, and no others.")
        if value != self.target:
            raise Wrong(f"The expression equals {value}, not {self.target}.")
        return True

    def _is_target(self, side: str) -> bool:
        """As a plain number: a fraction may be the expression."""
        with suppress(Wrong):
            return read_number_and_form(side) == (Fraction(self.target), True)
        return False
