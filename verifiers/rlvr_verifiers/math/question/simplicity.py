"""Count the steps of simplifying that a formula leaves undone. All functions take shapes."""

from collections import Counter
from collections.abc import Iterator
from math import gcd, prod

from rlvr_verifiers.math.nodes import Node, number, variables, walk
from rlvr_verifiers.math.question.shapes import (
    MINUS,
    content,
    degree,
    denominators,
    exponent_of,
    factors,
    is_numeric,
    is_root,
)

_SMALL_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31)


def is_as_simple(given: Node, gold: Node) -> bool:
    """Whether no kind of step is left that the gold has taken."""
    left = set(_steps_left(given))
    return (not left or left <= set(_steps_left(gold))) and _divides_by_no_more(given, gold)


def _divides_by_no_more(given: Node, gold: Node) -> bool:
    if any(degree(each) is None for each in denominators(gold)):
        return True
    if given.kind == "sum" or gold.kind == "sum":
        return not _divisor_degree(given) or any(
            part.name == "inverse" or _is_negative_power(part) for part in walk(gold)
        )
    return _divisor_degree(given) <= _divisor_degree(gold)


def _is_negative_power(built: Node) -> bool:
    return (exponent_of(built) or 0) < 0


def _divisor_degree(built: Node) -> int:
    total = 0
    for factor in factors(built):
        if factor.name == "inverse":
            total += degree(factor.parts[0]) or 0
        elif _is_negative_power(factor):
            total += (degree(factor.parts[0]) or 0) * int(-factor.parts[1].number)
    return total


def _steps_left(built: Node) -> Iterator[str]:
    for part in walk(built):
        if part.kind == "sum":
            yield from _in_sum(part.parts)
        elif part.kind == "product":
            yield from _in_product(part.parts)
        elif part.kind == "ratio":
            if gcd(*map(content, part.parts)) > 1 or any(
                map(is_numeric, (each for term in part.parts for each in term.parts))
            ):
                yield "ratio"
        elif part.name == "power":
            yield from _in_power(part)
        elif part.name == "inverse":
            if any(inner.name == "inverse" for inner in walk(part.parts[0])):
                yield "fraction in a denominator"
            if part.parts[0].kind == "sum" and not variables(part) and any(map(is_root, walk(part))):
                yield "denominator to rationalise"
            if part.parts[0] == number(1):
                yield "division by one"
            if any(inner.name == "i" for inner in walk(part)):
                yield "imaginary denominator"
        elif part.kind == "function" and not variables(part):
            yield "function of a constant"


def _in_sum(terms: tuple[Node, ...]) -> Iterator[str]:
    kinds = Counter(tuple(factor for factor in factors(term) if not is_numeric(factor)) for term in terms)
    if len(kinds) < len(terms) or any(number(0) in factors(term) for term in terms):
        yield "like terms"
    for term in terms:
        inner = [factor.parts[0] if factor.name == "power" else factor for factor in factors(term)]
        has_brackets = any(each.kind == "sum" for each in inner)
        if has_brackets and degree(term) is not None and all(factor.name != "inverse" for factor in factors(term)):
            yield "brackets"


def _in_product(parts: tuple[Node, ...]) -> Iterator[str]:
    above = [part for part in parts if part.name != "inverse" and part != MINUS]
    below = [part.parts[0] for part in parts if part.name == "inverse"]
    for side in (above, below):
        numbers = [part.number for part in side if part.kind == "number"]
        is_idle = 1 in numbers and {part.name for part in side} != {"", "i"}  # 4 + 1i is a way to write a + bi.
        if len(numbers) > 1 or 0 in numbers or is_idle or parts.count(MINUS) > 1:
            yield "numbers to multiply"
        roots = [part.parts[1] for part in side if part.name == "power" and part.parts[0].kind == "number"]
        if len({root for root in roots if root.kind == "number"}) < sum(root.kind == "number" for root in roots):
            yield "roots to multiply"
        letters = [base for base in map(_base, side) if base.kind == "variable"]
        if len(set(letters)) < len(letters):
            yield "powers to multiply"
        if sum(part.kind == "sum" and not variables(part) for part in side) > 1:
            yield "brackets"
    if gcd(prod(map(content, above)), prod(map(content, below))) > 1:
        yield "common factor"
    if any(base.kind != "number" for base in set(map(_base, above)) & set(map(_base, below))):
        yield "common factor"


def _base(factor: Node) -> Node:
    exponent = exponent_of(factor)
    return factor.parts[0] if exponent is not None and exponent.denominator == 1 else factor


def _in_power(power: Node) -> Iterator[str]:
    base, exponent = power.parts[0], exponent_of(power)
    if exponent is None:
        return
    if exponent in (0, 1) or (base.name == "power" and exponent.denominator == 1):
        yield "exponents to combine"
    elif exponent.denominator == 1:
        if not variables(base) and base.name not in ("e", "\\pi") and base.kind != "function":
            yield "power of a constant"
        elif any(factor.kind == "number" and factor != MINUS for factor in factors(base)):
            yield "power of a product"
    elif base.kind in ("number", "product") and exponent.denominator < 100:
        if any(content(base) % prime**exponent.denominator == 0 for prime in _SMALL_PRIMES) or base == number(1):
            yield "factor under a root"
        if MINUS in factors(base) and not variables(base):
            yield "root of a negative number"
        if any((exponent_of(factor) or 0) >= exponent.denominator for factor in factors(base)):
            yield "power under a root"
