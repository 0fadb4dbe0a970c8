"""The exact value of a number token."""

import re
from decimal import Decimal
from fractions import Fraction

from rlvr_verifiers.limits import MAX_EXPONENT
from rlvr_verifiers.math.nodes import Node, Rational, function, number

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
        return number(_integer(token))
    digits, _, exponent = token.lower().partition("e")
    if exponent:
        return times_power_of_ten(literal(digits), _integer(exponent))
    digits, _, period = digits.rstrip(")").partition("(")
    whole, _, places = digits.partition(".")
    scale = 10 ** len(places)
    value = Fraction(_integer(whole + places), scale)
    if period:
        return number(value + Fraction(_integer(period), scale * (10 ** len(period) - 1)))
    return number(value, Fraction(1, scale))


def times_power_of_ten(amount: Node, exponent: Rational) -> Node:
    """Stays one number where it can, so that its last place is known."""
    if isinstance(exponent, int) and abs(exponent) <= MAX_EXPONENT:
        scale = Fraction(10) ** exponent
        return number(amount.number * scale, amount.step * scale)
    return Node("product", (amount, function("power", number(10), number(exponent))))


def _integer(digits: str) -> int:
    # Python may refuse to convert long text to an int, but never a Decimal.
    return int(digits) if len(digits) < 600 else int(Decimal(digits))
