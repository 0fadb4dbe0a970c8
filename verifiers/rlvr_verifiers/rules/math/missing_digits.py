"""Equations with missing digits: any digits are right that make the equation true."""

import re
from dataclasses import dataclass

from rlvr_verifiers.general.base import TextVerifier
from rlvr_verifiers.reading.expressions import equation_sides, read_expression
from rlvr_verifiers.reading.unmarked import closing_words
from rlvr_verifiers.verdict import Wrong

_DIGITS = frozenset("0123456789")


@dataclass(frozen=True)
class MissingDigitsChecker(TextVerifier):
    kind = "missing_digits"

    expression: str
    """With _ for each missing digit."""
    value: int

    def validate(self) -> None:
        if "_" not in self.expression or not re.fullmatch(r"[0-9_]+( [-+*] [0-9_]+)*", self.expression):
            raise ValueError("the expression must have a blank, and only whole numbers, +, - and *")

    def find_unmarked(self, text: str) -> str:
        return closing_words(text, str.isdigit)

    def check(self, answer: str) -> bool:
        written, template = equation_sides(answer)[0], re.sub("[^0-9_]", "", self.expression)
        digits = re.sub(r"""\\times|\\cdot|[-+*×\s,;\[\]()"']""", "", written)
        if len(digits) == len(template) and all(
            shown in ("_", digit) for shown, digit in zip(template, digits, strict=True)
        ):
            digits = "".join(digit for shown, digit in zip(template, digits, strict=True) if shown == "_")
        if len(digits) != template.count("_") or not _DIGITS.issuperset(digits):
            raise Wrong(f"Give one digit for each blank: there are {template.count('_')}.")
        filled = self.expression.replace("_", "{}").format(*digits)
        if re.search(r"\b0", filled):
            raise Wrong("A number starts with 0.")
        if (value := read_expression(filled)[0]) != self.value:
            raise Wrong(f"The left side equals {value}, not {self.value}.")
        return True
