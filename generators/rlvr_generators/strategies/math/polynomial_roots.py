"""Finding roots by trial, with no quadratic formula and no division."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial

from rlvr_generators.math.polynomials import Polynomial, value_at
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.wording import listed


def _tried(numerators: Iterable[int], denominators: Iterable[int], polynomial: Polynomial, rng: Rng) -> str:
    roots = set[Fraction]()
    for below in denominators:
        scaled = [factor * below ** (len(polynomial) - power) for power, factor in enumerate(polynomial)]
        roots.update(Fraction(above, below) for above in numerators if not value_at(scaled, above))
    return listed(sorted(roots)) or "0"


def _outer_terms(polynomial: Polynomial, rng: Rng) -> str:
    """As if it were linear at each end."""
    return listed([Fraction(-polynomial[0], polynomial[1] or 1), Fraction(-polynomial[-2], polynomial[-1])])


def strategies(largest: int, denominator: int, has_quadratics: bool) -> list[Strategy]:
    numerators, denominators = range(-largest, largest + 1), range(1, denominator + 1)
    rules = [
        Strategy("ignore the roots that are not whole", "omission", partial(_tried, numerators, [1])),
        Strategy("ignore the negative roots", "omission", partial(_tried, range(largest + 1), denominators)),
        Strategy("read the roots off the outer terms", "surface", _outer_terms),
    ]
    if has_quadratics:
        rules.append(Strategy("ignore the irrational roots", "omission", partial(_tried, numerators, denominators)))
    return rules
