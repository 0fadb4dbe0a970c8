"""The exact value of a number token."""

import re
from fractions import Fraction

from rlvr_verifiers.limits import MAX_EXPONENT
from rlvr_verifiers.math.nodes import Node, Rational, function, number, unsigned
from rlvr_verifiers.reading.numbers import exact_integer, literal_value

_WHOLE, _DIVISOR = "(-?[0-9]{1,500})", "([1-9][0-9]{0,500})"
_SIMPLE = re.compile(rf"\$?(?:{_WHOLE}(?:/{_DIVISOR})?|(-?)\\[dt]?frac\{{{_WHOLE}\}}\{{{_DIVISOR}\}})\$?")


def simple_fraction(text: str) -> tuple[int, int] | None:
    """The numerator and denominator, if the text is just an integer or a fraction of two."""
    if not (found := _SIMPLE.fullmatch(text)):
        return None
    if found[1]:
        return int(found[1]), int(found[2] or 1)
    return -int(found[4]) if found[3] else int(found[4]), int(found[5])


def literal(token: str) -> Node:
    if token.isdigit():
        return number(exact_integer(token))
    digits, _, exponent = token.lower().partition("e")
    if exponent:
        return times_power_of_ten(literal(digits), exact_integer(exponent))
    value, step = literal_value(token)
    return Node("number", (), "" if step else "repeating", value, step)


def fraction(numerator: int, denominator: int) -> Node:
    value = Fraction(numerator, denominator)
    return Node("number", (), "fraction", value, 0, abs(denominator) // value.denominator)


def times_power_of_ten(amount: Node, exponent: Rational) -> Node:
    """Stays one number where it can, so that its last place is known."""
    if isinstance(exponent, int) and abs(exponent) <= MAX_EXPONENT:
        scale = Fraction(10) ** exponent
        is_scientific = 1 <= unsigned(amount) < 10 and amount.name != "fraction"
        notation = "scientific" if is_scientific else "shifted"
        return Node("number", (), notation, amount.number * scale, amount.step * scale)
    return Node("product", (amount, function("power", number(10), number(exponent))))
