"""The value of a formula at a point."""

import math
import zlib
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from rlvr_verifiers.limits import MAX_EXACT_BITS
from rlvr_verifiers.math.arithmetic import (
    EXACT,
    MAX_EXPONENT_BITS,
    Arithmetic,
    TooLarge,
    Undefined,
    Value,
    magnitude,
    mp,
)
from rlvr_verifiers.math.nodes import Node

Point = Callable[[str], Value]
"""Gives each variable its value."""

_QUOTIENTS = {
    "tan": ("sin", "cos"),
    "cot": ("cos", "sin"),
    "sec": (None, "cos"),
    "csc": (None, "sin"),
    "tanh": ("sinh", "cosh"),
    "coth": ("cosh", "sinh"),
}
_MPMATH_NAMES = {"sin": "sin", "cos": "cos", "ln": "ln", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}


class Evaluator(Arithmetic):
    def __init__(self, natural_log: bool) -> None:
        super().__init__()
        self.natural_log = natural_log

    def value(self, node: Node, point: Point) -> Value:
        """Raises `Undefined` or `TooLarge`."""
        kind = node.kind
        if kind == "number":
            return node.number
        self.spend()
        if kind == "variable":
            if node.name == "i":
                return mp.mpc(0, 1)
            return +mp.pi if node.name == "\\pi" else +mp.e if node.name == "e" else point(node.name)
        if kind not in ("sum", "product", "function", "call", "percent", "degrees"):
            raise Undefined
        values = [self.value(part, point) for part in node.parts]
        if kind == "function":
            return self._apply(node.name, *values)
        if kind == "call":
            return self._unknown_function(node.name, values)
        if kind in ("percent", "degrees"):
            return self.multiply(values[0], Fraction(1, 100) if kind == "percent" else mp.pi / 180)
        return reduce(self.add if kind == "sum" else self.multiply, values)

    def _apply(self, name: str, x: Value, *more: Value) -> Value:
        match name:
            case "power":
                return self.power(x, more[0])
            case "inverse":
                return self.inverse(x)
            case "abs":
                return abs(x)
            case "floor":
                return self.floor(x)
            case "ceil":
                return -self.floor(-x)
            case "exp":
                return self.power(+mp.e, x)
            case "sinh" | "cosh":
                rising = self._apply("exp", x)
                falling = self.inverse(rising)
                return self.multiply(Fraction(1, 2), self.add(rising, falling if name == "cosh" else -falling))
            case "log" | "lg":
                if name == "log" and self.natural_log and not more:
                    return self._apply("ln", x)
                return self.multiply(self._apply("ln", x), self.inverse(self._apply("ln", more[0] if more else 10)))
            case "arccot":
                return self.add(mp.pi / 2, -self._apply("arctan", x))
            case "min" | "max":
                wanted = 1 if name == "max" else -1
                return reduce(lambda best, other: other if self.order(other, best) == wanted else best, more, x)
            case "gcd" | "lcm":
                return reduce(lambda one, other: self._common(name, one, other), map(self.integer, (x, *more)))
            case "factorial" | "double factorial":
                return self._factorial(self.integer(x), stride=1 if name == "factorial" else 2)
            case "binom":
                return self._binomial(x, self.integer(more[0]))
        if name in _QUOTIENTS:
            top, bottom = _QUOTIENTS[name]
            return self.multiply(self._apply(top, x) if top else 1, self.inverse(self._apply(bottom, x)))
        return self._transcendental(name, x)

    def _transcendental(self, name: str, x: Value) -> Value:
        if isinstance(x, mp.mpc) and magnitude(x) > MAX_EXPONENT_BITS:
            raise TooLarge
        if x and (name != "ln" or isinstance(x, mp.mpc)):
            self.notice(abs(magnitude(x)))
        self.spend_on_function()
        if name in ("arcsin", "arccos") and not isinstance(x, EXACT):
            x = next((end for end in (1, -1) if self.equal(x, end)), x)  # Rounding must not step outside the domain.
        result = self.cleaned(getattr(mp, _MPMATH_NAMES[name])(self.inexact(x)), 1)
        self.left_the_reals |= isinstance(result, mp.mpc) and not isinstance(x, mp.mpc)
        return result

    def _common(self, name: str, one: int, other: int) -> int:
        product = abs(self.multiply(one, other))
        divisor = math.gcd(one, other)
        return divisor if name == "gcd" else product and product // divisor

    def _spend_on_bits(self, bits: int) -> None:
        if bits > MAX_EXACT_BITS:
            raise TooLarge
        self.spend(1 + (bits >> 7) + (bits >> 11) ** 2)

    def _factorial(self, n: int, stride: int) -> int:
        if n < 0:
            raise Undefined
        self._spend_on_bits(n * (n.bit_length() - 1))
        return math.factorial(n) if stride == 1 else math.prod(range(n, 0, -2))

    def _binomial(self, top: Value, count: int) -> Value:
        if isinstance(top, EXACT) and top.denominator == 1:
            # Not 0 outside this range, or two formulas could agree only by both vanishing at the points tried.
            if not 0 <= count <= (whole := top.numerator):
                raise Undefined
            self._spend_on_bits(min(count, whole - count) * whole.bit_length())
            return math.comb(whole, count)
        divisor = self._factorial(count, 1)
        falling = reduce(self.multiply, (self.add(top, -taken) for taken in range(count)), 1)
        return self.multiply(falling, Fraction(1, divisor))

    def _unknown_function(self, name: str, arguments: list[Value]) -> Value:
        """Stands in for f: a function of its own, with none of the symmetries that a formula could rely on."""
        result: Value = Fraction(zlib.crc32(name.encode(errors="replace")) % 9973 + 1, 1009)
        for argument in arguments:
            shifted = self.add(self.multiply(result, argument), Fraction(31, 17))
            result = self.add(self.power(shifted, 3), self.inverse(self.add(shifted, result)))
        return result
