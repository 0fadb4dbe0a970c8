"""Shortcuts for the forms of NumberTheory. Each gives up on the forms that it does not fit."""

import re
from math import lcm, prod

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy

_SMALL_PRIMES = (2, 3, 5, 7)
_COUNTED_TO = 20


def _numbers(question: str) -> list[int]:
    return list(map(int, re.findall("[0-9]+", question)))


def _power_in(number: int, prime: int) -> int:
    return 0 if number % prime else 1 + _power_in(number // prime, prime)


def _divisor_function(question: str, powers: dict[int, int]) -> str:
    if "sum of" in question:
        return str(prod((p ** (k + 1) - 1) // (p - 1) for p, k in powers.items()))
    return str(prod(p ** (k - 1) * (p - 1) for p, k in powers.items() if k))


def _small_primes_only(question: str, rng: Rng) -> str | None:
    numbers = _numbers(question)
    if len(numbers) > 1 and "common" not in question:
        return None
    powers = {prime: min(_power_in(number, prime) for number in numbers) for prime in _SMALL_PRIMES}
    smooth: int = prod(prime**power for prime, power in powers.items())
    if "common" in question:
        return str(smooth if "greatest" in question else prod(numbers) // smooth)
    rest = numbers[0] // smooth
    return _divisor_function(question, powers | {rest: 1} if rest > 1 else powers)


def _without_repeats(question: str, rng: Rng) -> str | None:
    number, *others = _numbers(question)
    if others:
        return None
    total = 1
    for prime in range(2, 200):
        while number % prime == 0:
            number, total = number // prime, total * (prime + 1 if "sum of" in question else prime - 1)
    return str(total)


def _one_step_of_euclid(question: str, rng: Rng) -> str | None:
    if "common" not in question:
        return None
    small, large = _numbers(question)
    divisor = min(large % small, -large % small)
    return str(divisor if "greatest" in question else small * large // divisor)


def _last_digit_of_exponent(question: str, rng: Rng) -> str | None:
    if "^" not in question:
        return None
    base, exponent, modulus = _numbers(question)
    return str(pow(base, exponent % 10, modulus))


def _without_first_remainder(question: str, rng: Rng) -> str | None:
    if "that leaves" not in question:
        return None
    numbers = _numbers(question)[2:]
    remainders, moduli = numbers[::2], numbers[1::2]
    value, period = 0, 1
    for remainder, modulus in zip(remainders, moduli, strict=True):
        value = next(each for each in range(value, value + period * modulus, period) if each % modulus == remainder)
        period = lcm(period, modulus)
    return str(value or period)


def _count_up(question: str, rng: Rng) -> str | None:
    if "x leaves" not in question:
        return None
    factor, remainder, modulus = _numbers(question)
    return next((str(x) for x in range(1, _COUNTED_TO) if factor * x % modulus == remainder), None)


STRATEGIES = [
    Strategy("ignore that primes repeat", "omission", _without_repeats),
    Strategy("ignore all but the last digit of the exponent", "omission", _last_digit_of_exponent),
    Strategy("ignore the first remainder", "omission", _without_first_remainder),
    Strategy("try only the factors 2, 3, 5 and 7", "greedy", _small_primes_only),
    Strategy("one step of Euclid's algorithm", "greedy", _one_step_of_euclid),
    Strategy("try only small values of x", "greedy", _count_up),
]
