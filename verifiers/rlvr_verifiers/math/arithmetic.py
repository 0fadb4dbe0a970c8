"""Arithmetic that is exact where it can be, and otherwise precise enough for the numbers that it meets."""

import math
import os
import threading
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeVar

import mpmath

from rlvr_verifiers.limits import MAX_DETAIL_BITS, MAX_EXACT_BITS, MAX_MATH_STEPS, OverLimit

Value = Any
"""An int, a Fraction, or one of mpmath's real or complex numbers."""
T = TypeVar("T")
EXACT = (int, Fraction)
MAX_EXPONENT_BITS = 64
_USUAL_DETAIL = 32

# A context of our own leaves the user's precision alone. mpmath's caches are not safe across threads.
mp = mpmath.MPContext()
_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock._at_fork_reinit)  # type: ignore[attr-defined]


class Undefined(Exception):
    """The formula has no value here, as after a division by zero."""


class TooLarge(OverLimit):
    def __init__(self) -> None:
        Exception.__init__(self, "A number is too large, or too finely detailed, to be compared.")


class _NeedsDetail(Exception):
    def __init__(self, bits: int) -> None:
        self.bits = bits


class Arithmetic:
    """One comparison's sums, with its budget of steps.

    `detail` is the most bits that any step so far could hide a difference in: the length of an exact number, or the
    gap in size between two terms. Values are equal if they agree to three times that, and 100 bits more.
    """

    def __init__(self) -> None:
        self.steps = 0
        self.detail = _USUAL_DETAIL
        self.left_the_reals = False

    def settle(self, question: Callable[[], T], most_detail: int = MAX_DETAIL_BITS) -> T:
        """Ask again with more precision until it is enough."""
        with _lock:
            self.detail = _USUAL_DETAIL
            while True:
                if mp.prec != (precision := 164 + 5 * self.detail):
                    mp.prec = precision
                try:
                    return question()
                except _NeedsDetail as needed:
                    if needed.bits > most_detail:
                        raise TooLarge from None
                    self.detail = min(most_detail, 2 * needed.bits)

    def spend(self, steps: int = 1) -> None:
        self.steps += steps
        if self.steps > MAX_MATH_STEPS:
            raise OverLimit("steps of arithmetic", MAX_MATH_STEPS)

    def spend_on_function(self) -> None:
        self.spend(20 + self.detail**2 // 1000)

    def notice(self, bits: int) -> None:
        if bits > self.detail:
            raise _NeedsDetail(bits)

    def inexact(self, value: Value) -> Value:
        if not isinstance(value, EXACT):
            return value
        self.notice(size(value))
        return mp.mpf(value) if isinstance(value, int) else mp.mpf(value.numerator) / value.denominator

    def negligible(self, value: Value, scale: Value) -> bool:
        return not value or bool(mp.mag(value) < mp.mag(scale) - 100 - 3 * self.detail)

    def cleaned(self, value: Value, scale: Value) -> Value:
        """Without what rounding left of a zero, in the value or in either of its parts."""
        if not mp.isfinite(value):
            raise Undefined
        if self.negligible(value, scale):
            return 0
        if isinstance(value, mp.mpc):
            if self.negligible(value.imag, value):
                return value.real
            if self.negligible(value.real, value):
                return mp.mpc(0, value.imag)
        return value

    def add(self, one: Value, other: Value) -> Value:
        if isinstance(one, EXACT) and isinstance(other, EXACT):
            self._spend_exactly(one, other)
            return one + other
        if not one or not other:
            return one or other
        self.spend(3 + self.detail // 100)
        one, other = self.inexact(one), self.inexact(other)
        self.notice(abs(mp.mag(one) - mp.mag(other)))
        return self.cleaned(one + other, one)

    def multiply(self, one: Value, other: Value) -> Value:
        if isinstance(one, EXACT) and isinstance(other, EXACT):
            self._spend_exactly(one, other)
            return one * other
        self.spend(3 + self.detail // 50)
        product = self.inexact(one) * self.inexact(other)
        return self.cleaned(product, product) if isinstance(product, mp.mpc) else product or 0

    def inverse(self, value: Value) -> Value:
        if not value:
            raise Undefined
        if isinstance(value, EXACT):
            return Fraction(value) ** -1
        self.spend(3 + self.detail // 20)
        return 1 / value

    def equal(self, one: Value, other: Value) -> bool:
        if isinstance(one, EXACT) and isinstance(other, EXACT):
            return one == other
        if not one or not other:
            return False
        # Sizes far apart settle it, however much detail the numbers hold.
        return abs(magnitude(one) - magnitude(other)) < 8 and not self.add(one, -other)

    def order(self, one: Value, other: Value) -> int:
        difference = self.real(self.add(one, -other))
        return int(difference > 0) - int(difference < 0)

    def real(self, value: Value) -> Value:
        if isinstance(value, mp.mpc):
            raise Undefined
        return value

    def floor(self, value: Value) -> int:
        if isinstance(value, EXACT):
            self._spend_exactly(value, value)
            return math.floor(value)
        self.notice(abs(mp.mag(self.real(value))))
        nearest = int(mp.nint(value))
        return nearest if self.equal(value, nearest) else int(mp.floor(value))

    def integer(self, value: Value) -> int:
        if not self.equal(whole := self.floor(value), value):
            raise Undefined
        return whole

    def power(self, base: Value, exponent: Value) -> Value:
        if not base:
            if self.real(exponent) <= 0:
                raise Undefined
            return 0
        if isinstance(base, EXACT) and isinstance(exponent, EXACT) and exponent.denominator == 1:
            if base in (1, -1):
                return base if exponent.numerator % 2 else 1
            if (bits := (size(base) - 2) * abs(exponent.numerator)) <= MAX_EXACT_BITS:
                self.spend(1 + (bits >> 12) ** 2)
                return (base if exponent >= 0 else Fraction(base)) ** exponent.numerator
        if magnitude(exponent) > MAX_EXPONENT_BITS or magnitude(base).bit_length() > MAX_EXPONENT_BITS:
            raise TooLarge
        self.spend_on_function()
        return self._inexact_power(self.inexact(base), exponent)

    def _inexact_power(self, base: Value, exponent: Value) -> Value:
        is_real = not isinstance(base, mp.mpc)
        if is_real and base > 0 and isinstance(exponent, Fraction) and exponent.as_integer_ratio() == (1, 2):
            return mp.sqrt(base)
        if exponent:
            self.notice(abs(magnitude(exponent)))
        if is_real and base < 0 and isinstance(exponent, EXACT) and exponent.denominator % 2:
            # An odd root of a negative number is the real one.
            return mp.power(-base, self.inexact(exponent)) * (-1 if exponent.numerator % 2 else 1)
        result = mp.power(base, self.inexact(exponent))
        result = self.cleaned(result, result)
        self.left_the_reals |= is_real and isinstance(result, mp.mpc) and not isinstance(exponent, mp.mpc)
        return result

    def _spend_exactly(self, one: int | Fraction, other: int | Fraction) -> None:
        first, second = size(one), size(other)
        if first + second > 3 * MAX_EXACT_BITS:
            raise TooLarge
        # Reducing a fraction costs far more than the sum itself.
        shift = 23 if one.denominator == other.denominator == 1 else 19
        self.spend(1 + (first * second >> shift) + (first + second >> 13))


def size(value: int | Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def magnitude(value: Value) -> int:
    """About log2 of its absolute value."""
    if isinstance(value, EXACT):
        return value.numerator.bit_length() - value.denominator.bit_length()
    return int(mp.mag(value))
