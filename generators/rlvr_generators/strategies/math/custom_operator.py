"""Careless readings of invented operators."""

from rlvr_generators.math.invented_operators import MODULUS, TERMS, Calculation, Definition, Formula, Tree, flattened
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

_BARELY_REDUCED = MODULUS * 6 * 10**30
"""It keeps the numbers in bounds, and changes neither their last remainder nor what 2 and 3 leave of them."""


def kinds(operators: int) -> list[str]:
    always = [*_CHAINS, "the remainders before the last", "the first cases", "the second cases"]
    return [*always, "the operators inside definitions", "all but the first definition"] if operators > 1 else always


def misread(calculation: Calculation, ignored: str) -> int:
    """The value with one of the `kinds` ignored."""
    definitions, tree = calculation
    if ignored == "the remainders before the last":
        return calculation.value(modulus=_BARELY_REDUCED)
    if ignored in _CHAINS:
        return Calculation(definitions, _CHAINS[ignored](tree)).value()
    first = next(iter(definitions.values()))
    simpler = {
        symbol: first if ignored == "all but the first definition" else _simplified(definition, ignored)
        for symbol, definition in definitions.items()
    }
    return Calculation(simpler, tree).value()


def _from_the_left(tree: Tree) -> Tree:
    numbers, symbols = flattened(tree)
    chain: Tree = numbers[0]
    for symbol, number in zip(symbols, numbers[1:], strict=True):
        chain = (chain, symbol, number)
    return chain


def _from_the_right(tree: Tree) -> Tree:
    numbers, symbols = flattened(tree)
    chain: Tree = numbers[-1]
    for number, symbol in zip(numbers[-2::-1], symbols[::-1], strict=True):
        chain = (number, symbol, chain)
    return chain


_CHAINS = {"the brackets": _from_the_left, "the brackets, and work from the right": _from_the_right}


def _simplified(definition: Definition, ignored: str) -> Definition:
    formula, condition, otherwise = definition
    if ignored == "the operators inside definitions":
        return Definition(_plain(formula), condition, _plain(otherwise))
    kept = otherwise if ignored == "the first cases" else formula
    return Definition(kept, None, kept)


def _plain(formula: Formula) -> Formula:
    return formula if formula.term in TERMS else formula._replace(term="a")


def _solve(calculation: Calculation, ignored: str, rng: Rng) -> str:
    return str(misread(calculation, ignored))


def strategies(operators: int) -> list[Strategy]:
    return omissions(_solve, *kinds(operators))
