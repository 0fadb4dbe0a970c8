"""Number theory."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import gcd, isqrt, lcm, prod

from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.math.forms import Form, FormsTask, Posed, form_knob
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math import number_theory
from rlvr_generators.wording import joined

_PRIMES = [n for n in range(2, 200) if all(n % d for d in range(2, isqrt(n) + 1))]
_STRICT_BITS = 8
"""From this size, every number of a problem must matter."""


def _number(rng: Rng, bits: int) -> int:
    return rng.between((1 << bits - 2) + 1, 1 << bits)


def _common(rng: Rng, bits: int) -> Posed | None:
    shared = _number(rng, bits // 2 + 1)
    one, other = shared * _number(rng, bits), shared * _number(rng, bits)
    if one > other:
        one, other = other, one
    if other % one == 0:
        return None
    steps, a, b = [], other, one
    while b:
        steps.append(f"{a} leaves {a % b} when divided by {b}.")
        a, b = b, a % b
    if rng.chance(0.5):
        return Posed(f"What is the greatest common divisor of {one} and {other}?", a, steps)
    return Posed(f"What is the least common multiple of {one} and {other}?", one * other // a, steps)


def _power(rng: Rng, bits: int) -> Posed | None:
    base, exponent, modulus = _number(rng, bits), _number(rng, bits - 1), _number(rng, bits // 2 + 3)
    value = pow(base, exponent, modulus)
    if bits >= _STRICT_BITS and value in (0, 1, base % modulus, base**2 % modulus):
        return None
    halves = [exponent >> shift for shift in range(exponent.bit_length() - 1, -1, -1)]
    steps = [f"{base}^{part} leaves {pow(base, part, modulus)}." for part in halves]
    return Posed(f"What is the remainder when {base}^{exponent} is divided by {modulus}?", value, steps)


def _congruence(rng: Rng, bits: int) -> Posed | None:
    modulus = _number(rng, bits)
    factor, remainder = rng.between(2, modulus), rng.between(1, modulus - 1)
    if gcd(factor, modulus) > 1:
        return None
    question = (
        f"What is the smallest positive integer x for which "
        f"{factor}x leaves remainder {remainder} when divided by {modulus}?"
    )
    inverse = pow(factor, -1, modulus)
    return Posed(question, inverse * remainder % modulus, [f"The inverse of {factor} is {inverse}."])


def _remainders(rng: Rng, bits: int) -> Posed | None:
    moduli = sorted(rng.sample(range(3, 6 + 2 ** (bits // 3 + 1)), 2 + bits // 9))
    if (value := rng.between(1, lcm(*moduli))) < moduli[-1]:
        return None
    if bits >= _STRICT_BITS and any(value <= lcm(*others) for others in combinations(moduli, len(moduli) - 1)):
        return None
    leaves = joined(f"{value % modulus} when divided by {modulus}" for modulus in moduli)
    steps = [f"It leaves {value % lcm(*moduli[:n])} when divided by {lcm(*moduli[:n])}." for n in range(2, len(moduli))]
    return Posed(f"What is the smallest positive integer that leaves remainder {leaves}?", value, steps)


def _divisors(rng: Rng, bits: int) -> Posed:
    powers, number = Counter[int](), 1
    if bits >= _STRICT_BITS:
        powers[prime := rng.choice(_PRIMES[: bits // 2])] = 2
        number = prime**2
    while number < 2 ** (2 * bits - 3):
        powers[prime := rng.choice(_PRIMES[: rng.between(2, min(len(_PRIMES), 3 * bits - 6))])] += 1
        number *= prime
    steps = [f"{number} = {' * '.join(f'{p}^{k}' for p, k in sorted(powers.items()))}"]
    if rng.chance(0.5):
        total = prod((p ** (k + 1) - 1) // (p - 1) for p, k in powers.items())
        return Posed(f"What is the sum of all the positive divisors of {number}?", total, steps)
    coprime = prod(p ** (k - 1) * (p - 1) for p, k in powers.items())
    return Posed(f"How many positive integers up to {number} share no prime factor with it?", coprime, steps)


_FORMS: dict[str, Form] = {
    "common": _common,
    "power": _power,
    "congruence": _congruence,
    "remainders": _remainders,
    "divisors": _divisors,
}


@dataclass(frozen=True)
class NumberTheory(FormsTask):
    """Common divisors, modular powers, congruences, Chinese remainders and divisor functions."""

    revision = 2
    grows_by = "length"
    measure_name = "bits in the numbers"
    levels = LevelTable(size=(4, 6, 8, 10, 12, 15, 18, 22, 27, 33))
    forms = _FORMS
    nouns = ("integers",)

    size: int = knob("bits in a typical number", low=4, high=64)
    form: str = form_knob(_FORMS)

    def strategies(self) -> Sequence[Strategy]:
        return number_theory.STRATEGIES
