"""Integration term by term, with one technique replaced by the slip that avoids it."""

from fractions import Fraction
from math import isqrt, lcm, prod
from typing import NamedTuple

from rlvr_generators.math.polynomials import Polynomial, derivative, value_at, written
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

POLES = range(-7, 8)
SINE, COSINE, EXPONENTIAL, LOGARITHM, RECIPROCAL = "\\sin(%s)", "\\cos(%s)", "e^{%s}", "\\ln(%s)", "1/(%s)"
_INTEGRALS = {SINE: (-1, COSINE), COSINE: (1, SINE), EXPONENTIAL: (1, EXPONENTIAL)}
_SUBSTITUTION, _PARTS, _FRACTIONS = "the inner derivative", "integration by parts", "partial fractions"


class Term(NamedTuple):
    """A polynomial, which may multiply a function of another polynomial."""

    factor: Polynomial
    outer: str
    inner: Polynomial

    def text(self) -> str:
        if self.outer == RECIPROCAL:
            return f"\\frac{{{written(self.factor)}}}{{{written(self.inner)}}}"
        return f"({written(self.factor)}) {self.outer % written(self.inner)}" if self.outer else written(self.factor)


def _raised(polynomial: Polynomial, times_divided: int = 1) -> str:
    """Each power of x goes up by one, and is divided by its new exponent."""
    scale: int = lcm(*range(1, len(polynomial) + 1)) ** times_divided
    raised = [0, *(factor * scale // power**times_divided for power, factor in enumerate(polynomial, 1))]
    return f"\\frac{{{written(raised)}}}{{{scale}}}"


def _partial_fractions(top: Polynomial, bottom: Polynomial) -> str:
    poles = [x for x in POLES if not value_at(bottom, x)]
    weights = {x: Fraction(value_at(top, x), value_at(derivative(bottom), x)) for x in poles}
    parts = [f"({weight}) \\ln|{written([-pole, 1])}|" for pole, weight in weights.items()]
    if len(poles) < len(bottom) - 1:  # One point beyond the poles gives the part over a quadratic.
        x = POLES.stop
        quadratic = value_at(bottom, x) // prod(x - pole for pole in poles)
        rest = Fraction(value_at(top, x), value_at(bottom, x)) - sum(w / (x - pole) for pole, w in weights.items())
        width = isqrt(quadratic - x * x)
        parts.append(f"({rest * quadratic / width}) \\arctan(x/{width})")
    return " + ".join(parts)


def integrated(term: Term, ignored: str = "") -> str:
    factor, outer, inner = term
    if not outer:
        return _raised(factor)
    if outer == RECIPROCAL:
        if ignored == _FRACTIONS:
            return f"({Fraction(factor[-1], len(inner) - 1)}) \\ln|{written(inner)}|"
        return _partial_fractions(factor, inner)
    if outer == LOGARITHM:
        return f"{_raised(factor)} \\ln(x)" + ("" if ignored == _PARTS else f" - {_raised(factor, 2)}")
    slope = 1 if ignored == _SUBSTITUTION else derivative(inner)[-1]
    if len(inner) > 2:  # Then the factor is a multiple of the inner derivative.
        factor = factor[-1:]
    parts, scale = [], Fraction(-1)
    for _ in range(1 if ignored == _PARTS else len(factor)):
        sign, outer = _INTEGRALS[outer]
        scale *= Fraction(-sign, slope)
        parts.append(f"({scale}) ({written(factor)}) {outer % written(inner)}")
        factor = derivative(factor)
    return " + ".join(parts)


def _ignoring(terms: list[Term], kind: str, rng: Rng) -> str:
    kept = rng.sample(terms, max(1, len(terms) - 1)) if kind == "one term" else terms
    return " + ".join(integrated(term, kind) for term in kept)


def _copy(terms: list[Term], rng: Rng) -> str:
    return " + ".join(term.text() for term in terms)


def strategies(has_fractions: bool) -> list[Strategy]:
    kinds = [_SUBSTITUTION, _PARTS, "one term", *([_FRACTIONS] if has_fractions else [])]
    return [*omissions(_ignoring, *kinds), Strategy("copy the function", "surface", _copy)]
