"""The tree that an answer is read into."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

Rational = int | Fraction
Kind = Literal[
    "number",  # `name` is its notation, unless that is plain digits: "fraction", "mixed", "repeating" and so on.
    "variable",
    "sum",  # Named "dashed" if it may be a range, a score or a date.
    "product",  # Named "slashed" if it may be a date, and "scaled" in a matrix with a factor in front.
    "function",  # A known one, by `name`. Powers and inverses are functions too.
    "call",  # An unknown one, such as f(x).
    "sign",  # The factor that ± or ∓ stands for.
    "percent",
    "degrees",
    "infinity",
    "words",
    "numeral",  # Digits in `name`, in the base `number`.
    "quantity",  # A value, with its unit in `name`.
    "ratio",
    "relation",  # Sides, with the signs between them in `name`.
    "named",  # A label and its value.
    "record",  # Values with different labels.
    "list",  # `name` is the separator: a comma, "and" or "or".
    "tuple",  # `name` is the brackets. A pair may be an interval.
    "matrix",
    "set",
    "builder",
    "domain",  # A set such as the reals, by its letter.
    "combination",  # A union, intersection or difference.
]
CONSTANTS = frozenset({"e", "i", "\\pi"})
EXPRESSIONS = frozenset({"number", "variable", "sum", "product", "function", "call", "percent", "degrees"})


class Node(NamedTuple):
    kind: Kind
    parts: tuple["Node", ...] = ()
    name: str = ""
    number: Rational = 0
    step: Rational = 0
    """For a number written as a decimal, the worth of its last place."""
    common_factor: int = 1
    """For a number written as a fraction, what its two terms still share."""


def number(value: Rational, step: Rational = 0) -> Node:
    return Node("number", (), "", value, step)


def function(name: str, *arguments: Node) -> Node:
    return Node("function", arguments, name)


def negated(node: Node) -> Node:
    if node.kind in ("number", "infinity"):
        return Node(node.kind, (), node.name, -node.number, node.step, node.common_factor)
    if node.kind in ("percent", "degrees"):
        return Node(node.kind, (negated(node.parts[0]),))
    return multiplied([number(-1), node])


def multiplied(factors: list[Node]) -> Node:
    """A factor before a matrix or vector goes into each entry."""
    *scale, last = factors
    if not scale:
        return last
    if last.kind in ("matrix", "tuple"):
        entries = (multiplied([*scale, part]) for part in last.parts)
        return last._replace(parts=tuple(each._replace(name=each.name or "scaled") for each in entries))
    return Node("product", tuple(factors))


def unsigned(node: Node) -> Rational:
    return -node.number if node.number < 0 else node.number


def amount_of(node: Node) -> Node:
    """Without its percent or degree sign."""
    return node.parts[0] if node.kind in ("percent", "degrees") else node


def is_plain(node: Node) -> bool:
    """Whether it is a number with nothing left to work out or to cancel."""
    amount = amount_of(node)
    is_whole_fraction = amount.name == "fraction" and amount.number.denominator == 1
    return amount.kind == "number" and amount.common_factor == 1 and not is_whole_fraction


def walk(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting += reversed(current.parts)


def variables(*nodes: Node) -> list[str]:
    """In order of appearance."""
    names = (part.name for node in nodes for part in walk(node) if part.kind == "variable")
    return [name for name in dict.fromkeys(names) if name not in CONSTANTS]


def renamed(node: Node, names: Mapping[str, str]) -> Node:
    if node.kind == "variable":
        return node._replace(name=names.get(node.name, node.name))
    return node._replace(parts=tuple(renamed(part, names) for part in node.parts))


def swapping(old: list[str], new: list[str]) -> dict[str, str]:
    """A renaming that never merges two variables: one whose name is taken gets a name that nobody can write."""
    return {name: f"{name} displaced" for name in new} | dict(zip(old, new, strict=True))
