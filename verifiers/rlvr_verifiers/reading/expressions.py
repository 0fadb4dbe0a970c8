"""Work out an expression of whole numbers, + - * / and brackets, without running it as code."""

import re
from fractions import Fraction

from rlvr_verifiers.limits import MAX_DIGITS, MAX_NESTING, OverLimit
from rlvr_verifiers.reading.doubts import DOUBT_WORD
from rlvr_verifiers.reading.markup import without_markup
from rlvr_verifiers.reading.numbers import DECIMAL, literal_value, number_text
from rlvr_verifiers.verdict import Wrong, quoted

_TOKEN = re.compile(rf"{DECIMAL}|\\[a-zA-Z]++|\\?\S")
_SPELLINGS = {
    **dict.fromkeys(["×", "x", "·", "⋅", "\\times", "\\cdot", "\\ast", "\\*"], "*"),
    **dict.fromkeys(["÷", "\\div"], "/"),
    **dict.fromkeys(["\\dfrac", "\\tfrac"], "\\frac"),
}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "\\{": "\\}"}


def read_expression(text: str) -> tuple[Fraction, list[int]]:
    """The expression's value, and the numbers written in it."""
    parser = _Parser(text)
    value = parser.sum(depth=0)
    parser.expect("")
    return value, parser.numbers


def equation_sides(answer: str) -> list[str]:
    """Checkers judge one side and take the others as working, so none may hold a doubt or a second answer."""
    first, *others = without_markup(answer).split("=")
    if any(DOUBT_WORD.search(side) or ", " in side or ";" in side for side in others):
        raise Wrong("Give one equation, and nothing after it.")
    return [first, *others]


class _Parser:
    def __init__(self, text: str) -> None:
        tokens = [_SPELLINGS.get(token, token) for token in _TOKEN.findall(number_text(text))]
        self.unread = ["", *reversed(tokens)]
        self.numbers: list[int] = []
        self.digits = 0

    def sum(self, depth: int) -> Fraction:
        value = self.product(depth)
        while self.unread[-1] in ("+", "-"):
            sign = 1 if self.unread.pop() == "+" else -1
            value += sign * self.product(depth)
        return value

    def product(self, depth: int) -> Fraction:
        value = self.factor(depth)
        while self.unread[-1] in ("*", "/", "("):
            operator = "*" if self.unread[-1] == "(" else self.unread.pop()
            operand = self.factor(depth)
            value = value * operand if operator == "*" else _divide(value, operand)
        return value

    def factor(self, depth: int) -> Fraction:
        if depth > MAX_NESTING:
            raise OverLimit("levels of nesting", MAX_NESTING)
        token = self.unread.pop()
        if token == "-":
            return -self.factor(depth + 1)
        if token == "\\frac":
            return _divide(self.factor(depth + 1), self.factor(depth + 1))
        if token in _CLOSERS:
            value = self.sum(depth + 1)
            self.expect(_CLOSERS[token])
            return value
        if not "0" <= token[:1] <= "9":
            raise _unexpected(token)
        self.digits += len(token)  # Bounds the size of every value along the way.
        if self.digits > MAX_DIGITS:
            raise OverLimit("digits in an expression", MAX_DIGITS)
        value = literal_value(token).value
        if value.denominator != 1:
            raise _unexpected(token)
        self.numbers.append(value.numerator)
        return value

    def expect(self, wanted: str) -> None:
        if (token := self.unread.pop()) != wanted:
            raise _unexpected(token)


def _divide(numerator: Fraction, denominator: Fraction) -> Fraction:
    if not denominator:
        raise Wrong("The expression divides by zero.")
    return numerator / denominator


def _unexpected(token: str) -> Wrong:
    if not token:
        return Wrong("The expression is incomplete.")
    return Wrong(f"{quoted(token)} is out of place. Use only whole numbers, + - * / and brackets.")
