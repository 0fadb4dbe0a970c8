"""Work out a question of Arithmetic, NumberTheory or Recurrence from its text, after a number in it was changed."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from itertools import chain
from math import gcd, isqrt, lcm, prod
from typing import Any

from rlvr_generators.math.sequences import Branching, Coupled, Linear, Modular

_OPERATIONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
}
_TERM = re.compile(r"(-?) ?(?=[0-9abn])([0-9]*)\*?([ab]\(n-[0-9]\)|n)?")
_LARGEST_FACTORED = 10**13


def answer_to(question: str) -> int | None:
    """None if the question makes no sense with these numbers, or has no whole answer."""
    if question.startswith("Let"):
        return int(_sequence(question).solved()[0])
    if expression := re.fullmatch(r"What is ([-+*/() 0-9]+)\?", question):
        try:
            value = _evaluated(ast.parse(expression[1], mode="eval").body)
        except ZeroDivisionError:
            return None
        return int(value) if value.denominator == 1 else None
    numbers = _integers(question)
    return _number_theory(question, numbers) if min(numbers) >= 0 else None


def _integers(text: str) -> list[int]:
    return list(map(int, re.findall("-?[0-9]+", text)))


def _evaluated(node: Any) -> int | Fraction:
    value: int | Fraction
    if isinstance(node, ast.BinOp):
        value = _OPERATIONS[type(node.op)](_evaluated(node.left), _evaluated(node.right))
    else:
        value = -_evaluated(node.operand) if isinstance(node, ast.UnaryOp) else node.value
    return value


def _factors(formula: str) -> dict[str, int]:
    """By what they multiply, which for the constant is ""."""
    return {name: int(sign + (size or "1")) for sign, size, name in _TERM.findall(formula)}


def _sequence(question: str) -> Linear | Modular | Coupled | Branching:
    given, rule, asked = question.split(". ")
    start, numbers = _integers(given)[1::2], _integers(rule)
    steps = _integers(asked)[0] - given.count("a(")
    if "remainder" in rule:
        return Modular(start, numbers[-2], numbers[-1], steps)
    if "divides" in rule:
        return Branching(start[0], numbers[1], numbers[-3], numbers[-1], steps)
    a, *others = (_factors(part.partition("= ")[2]) for part in rule.split(" and "))
    if others:
        b = others[0]
        return Coupled((start[0], start[1]), (a["a(n-1)"], a["b(n-1)"]), (b["a(n-1)"], b["b(n-1)"]), b[""], steps)
    factors = [a[f"a(n-{back + 1})"] for back in range(len(start))]
    return Linear(start, factors, a.get("n", 0), a.get("", 0), steps)


def _number_theory(question: str, numbers: list[int]) -> int | None:
    if "that leaves" in question:
        return _least_with_remainders(numbers[::2], numbers[1::2])
    if not numbers[-1]:
        return None
    if "common" in question:
        return gcd(*numbers) if "greatest" in question else lcm(*numbers)
    if "^" in question:
        return pow(numbers[0], numbers[1], numbers[2])
    if "x leaves" in question:
        factor, remainder, modulus = numbers
        is_posed = gcd(factor, modulus) == 1 and remainder < modulus
        return (pow(factor, -1, modulus) * remainder % modulus or modulus) if is_posed else None
    if numbers[0] > _LARGEST_FACTORED:
        return None
    powers = _prime_powers(numbers[0])
    if "sum of" in question:
        return prod((power * prime - 1) // (prime - 1) for prime, power in powers.items())
    return prod(power - power // prime for prime, power in powers.items())


def _least_with_remainders(remainders: list[int], moduli: list[int]) -> int | None:
    value, period = 0, 1
    for remainder, modulus in zip(remainders, moduli, strict=True):
        shared = gcd(period, modulus)
        if remainder >= modulus or (remainder - value) % shared:
            return None
        value += period * (remainder - value) // shared * pow(period // shared, -1, modulus // shared)
        period = lcm(period, modulus)
    return value % period or period


def _prime_powers(number: int) -> dict[int, int]:
    """The highest power of each prime that divides the number."""
    powers: dict[int, int] = {}
    for divisor in chain([2], range(3, isqrt(number) + 1, 2)):
        if divisor * divisor > number:
            break
        while number % divisor == 0:
            number, powers[divisor] = number // divisor, powers.get(divisor, 1) * divisor
    if number > 1:
        powers[number] = powers.get(number, 1) * number
    return powers
