"""Invented operators: how they are defined, written and worked out."""

from collections.abc import Callable
from typing import NamedTuple

from rlvr_generators.math.polynomials import combination

SYMBOLS = "⊕⊗△◇★□"
MODULUS = 97
CONDITIONS: dict[str, Callable[[int, int], bool]] = {
    "a > b": lambda a, b: a > b,
    "a is even": lambda a, b: a % 2 == 0,
    "b is odd": lambda a, b: b % 2 == 1,
    "a + b is a multiple of 3": lambda a, b: (a + b) % 3 == 0,
}
TERMS: dict[str, Callable[[int, int], int]] = {
    "a": lambda a, _: a,
    "a*a": lambda a, _: a * a,
    "a*b": lambda a, b: a * b,
}


class Formula(NamedTuple):
    factor: int
    term: str
    """One of the `TERMS`, or the symbol of an earlier operator, which is applied to b and a."""
    factor_of_b: int
    constant: int

    def written(self) -> str:
        term = self.term if self.term in TERMS else f"(b {self.term} a)"
        return combination([(self.factor, term), (self.factor_of_b, "b"), (self.constant, "")], "*")


class Definition(NamedTuple):
    formula: Formula
    condition: str | None
    otherwise: Formula

    def written(self) -> str:
        cases = f" if {self.condition}, and otherwise {self.otherwise.written()}" if self.condition else ""
        return self.formula.written() + cases


Tree = int | tuple["Tree", str, "Tree"]


class Calculation(NamedTuple):
    definitions: dict[str, Definition]
    tree: Tree

    def value(self, steps: list[str] | None = None, modulus: int = MODULUS) -> int:
        """The worked steps are added to `steps`."""

        def value_of(tree: Tree) -> int:
            if isinstance(tree, int):
                return tree
            a, symbol, b = value_of(tree[0]), tree[1], value_of(tree[2])
            value = self._applied(a, symbol, b, modulus)
            if steps is not None:
                steps.append(f"{a} {symbol} {b} = {value}")
            return value

        return value_of(self.tree) % MODULUS

    def _applied(self, a: int, symbol: str, b: int, modulus: int) -> int:
        formula, condition, otherwise = self.definitions[symbol]
        factor, term, factor_of_b, constant = otherwise if condition and not CONDITIONS[condition](a, b) else formula
        first = TERMS[term](a, b) if term in TERMS else self._applied(b, term, a, modulus)
        return (factor * first + factor_of_b * b + constant) % modulus


def written(tree: Tree) -> str:
    return str(tree) if isinstance(tree, int) else f"({written(tree[0])} {tree[1]} {written(tree[2])})"


def flattened(tree: Tree) -> tuple[list[int], list[str]]:
    """Its numbers and its symbols, from left to right."""
    if isinstance(tree, int):
        return [tree], []
    (left, before), (right, after) = flattened(tree[0]), flattened(tree[2])
    return left + right, [*before, tree[1], *after]
