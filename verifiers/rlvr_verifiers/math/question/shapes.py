"""How a formula is built, apart from its order, its brackets and its spelling."""

from collections import Counter
from fractions import Fraction
from math import gcd, prod
from typing import NamedTuple

from rlvr_verifiers.math.nodes import Node, function, number, variables, walk

MINUS = number(-1)
_ONE = number(1)


class Value(NamedTuple):
    written: Node
    built: Node
    """Its shape."""


def shaped(node: Node) -> Value:
    return Value(node, shape(node))


def shape(node: Node) -> Node:
    """Sums and products are flat and sorted, a sign is the factor -1, and a fraction is a product with inverses."""
    if node.kind == "number":
        top, bottom = abs(node.number.numerator) * node.common_factor, node.number.denominator * node.common_factor
        below = [function("inverse", number(bottom))] if bottom > 1 or node.name == "fraction" else []
        return _product([MINUS] * (node.number < 0) + [number(top), *below], is_number=True)
    if node.name == "power" and node.parts[1].kind == "number":
        exponent = node.parts[1]
        spelled = Node("number", (), "root" if exponent.name == "root" else "", exponent.number)
        return function("power", shape(node.parts[0]), spelled)
    parts = [shape(part) for part in node.parts]
    if node.kind == "product":
        return _product([factor for part in parts for factor in factors(part)])
    if node.kind == "sum":
        return Node("sum", tuple(sorted(term for part in parts for term in terms(part))))
    if node.kind == "function" and node.name == "inverse":
        return _product([each if each == MINUS else function("inverse", each) for each in factors(parts[0])])
    if node.kind == "function" and node.name == "exp":
        return function("power", Node("variable", (), "e"), parts[0])
    if node.kind == "relation" and node.name == "=":
        parts.sort()
    return node._replace(parts=tuple(parts))


def _product(parts: list[Node], is_number: bool = False) -> Node:
    # The 1 of 1/x and of -1 is only there to be written.
    if _ONE in parts and any(part.name == "inverse" or (is_number and part == MINUS) for part in parts):
        parts.remove(_ONE)
    return parts[0] if len(parts) == 1 else Node("product", tuple(sorted(parts)))


def terms(built: Node) -> tuple[Node, ...]:
    return built.parts if built.kind == "sum" else (built,)


def factors(built: Node) -> tuple[Node, ...]:
    return built.parts if built.kind == "product" else (built,)


def denominators(built: Node) -> list[Node]:
    return [part.parts[0] for part in walk(built) if part.name == "inverse"]


def holds(built: Node, other: Node) -> bool:
    """Whether `other` is somewhere in it, as it is in other + 0."""
    if other.kind not in ("sum", "product"):
        return other in walk(built)
    wanted = Counter(other.parts)
    return any(part.kind == other.kind and wanted <= Counter(part.parts) for part in walk(built))


def atoms(built: Node) -> list[Node]:
    """Its numbers, letters and names of functions."""
    return [
        part._replace(parts=())
        for part in walk(built)
        if part.kind in ("number", "variable", "call", "function") and part != MINUS
        if part.name not in ("inverse", "power")
    ]


def exponent_of(built: Node) -> Fraction | None:
    """Of a power or a root, if it is a number."""
    return Fraction(built.parts[1].number) if built.name == "power" and built.parts[1].kind == "number" else None


def is_root(built: Node) -> bool:
    exponent = exponent_of(built)
    return exponent is not None and exponent.denominator > 1


def degree(built: Node) -> int | None:
    """As written. None unless it is a polynomial."""
    if built.kind == "variable" or not variables(built):
        return len(variables(built))
    if built.kind in ("sum", "product"):
        degrees = [found for found in map(degree, built.parts) if found is not None]
        return None if len(degrees) < len(built.parts) else max(degrees) if built.kind == "sum" else sum(degrees)
    exponent = exponent_of(built)
    if exponent is None or exponent.denominator != 1 or exponent < 0:
        return None
    base = degree(built.parts[0])
    return None if base is None else base * exponent.numerator


def content(built: Node) -> int:
    """The whole number that could be taken out of every term."""
    if built.kind == "sum":
        return gcd(*map(content, built.parts))
    if built.kind == "product":
        return prod(map(content, built.parts))
    return abs(built.number.numerator) if built.kind == "number" else 1


def is_numeric(factor: Node) -> bool:
    return factor.kind == "number" or (factor.name == "inverse" and factor.parts[0].kind == "number")
