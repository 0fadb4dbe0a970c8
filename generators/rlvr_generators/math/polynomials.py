"""Polynomials in x, as lists of coefficients from the constant up."""

from collections.abc import Iterable
from itertools import product, zip_longest

from rlvr_generators.rng import Rng
from rlvr_generators.wording import spaced

Polynomial = list[int]


def nonzero(rng: Rng, most: int) -> int:
    return rng.choice((1, -1)) * rng.between(1, most)


def random_polynomial(rng: Rng, degree: int, most: int = 9) -> Polynomial:
    return [*(rng.between(-most, most) for _ in range(degree)), nonzero(rng, most)]


def plus(one: Polynomial, other: Polynomial) -> Polynomial:
    return [a + b for a, b in zip_longest(one, other, fillvalue=0)]


def times(one: Polynomial, other: Polynomial) -> Polynomial:
    result = [0] * (len(one) + len(other) - 1)
    for (power, a), (more, b) in product(enumerate(one), enumerate(other)):
        result[power + more] += a * b
    return result


def derivative(polynomial: Polynomial) -> Polynomial:
    return [power * factor for power, factor in enumerate(polynomial)][1:] or [0]


def mirrored(polynomial: Polynomial) -> Polynomial:
    """With -x in place of x."""
    return [-factor if power % 2 else factor for power, factor in enumerate(polynomial)]


def value_at(polynomial: Polynomial, x: int) -> int:
    total = 0
    for factor in reversed(polynomial):
        total = total * x + factor
    return total


def combination(terms: Iterable[tuple[int, str]], gap: str = "") -> str:
    """Such as "3x - y + 2", from factors and what they multiply."""

    def unsigned(size: int, name: str) -> str:
        return name if name and size == 1 else f"{size}{gap * bool(name)}{name}"

    parts = [f"{'-' if factor < 0 else '+'} {unsigned(abs(factor), name)}" for factor, name in terms if factor]
    text = spaced(parts).removeprefix("+ ")
    return "-" + text[2:] if text.startswith("- ") else text or "0"


def written(polynomial: Polynomial) -> str:
    names = ["", "x", *(f"x^{{{power}}}" for power in range(2, len(polynomial)))]
    return combination(reversed(list(zip(polynomial, names, strict=False))))
