"""Careless readings of invented operators."""

from rlvr_generators.math.invented_operators import (
    MODULUS,
    SYMBOLS,
    TERMS,
    Calculation,
    Definition,
    Formula,
    Tree,
    flattened,
)
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

_BARELY_REDUCED = MODULUS * 6 * 10**30
"""It keeps the numbers in bounds, and changes neither their last remainder nor what 2 and 3 leave of them."""
PRODUCTS = {"the second factor of a*a": "a*a", "the second factor of a*b": "a*b"}
_SINGLE_CASES = {
    f"the {case} case of {symbol}": (symbol, f"the {case} cases") for symbol in SYMBOLS for case in ("first", "second")
}


def kinds(operators: int, every_case: bool) -> list[str]:
    """Those that most often leave the value as it is come first, so that a draw is soon refused."""
    found = []
    if every_case:
        found += [*reversed(list(_SINGLE_CASES)[: 2 * operators]), *PRODUCTS]
    found += [*_CHAINS, "the remainders before the last", "the first cases", "the second cases"]
    return [*found, "the operators inside definitions", "all but the first definition"] if operators > 1 else found


def misread(calculation: Calculation, ignored: str) -> int:
    """The value with one of the `kinds` ignored."""
    definitions, tree = calculation
    if ignored == "the remainders before the last":
        return calculation.value(modulus=_BARELY_REDUCED)
    if ignored in _CHAINS:
        return Calculation(definitions, _CHAINS[ignored](tree)).value()
    if ignored in _SINGLE_CASES:
        symbol, cases = _SINGLE_CASES[ignored]
        return Calculation(definitions | {symbol: _simplified(definitions[symbol], cases)}, tree).value()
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
    if ignored == "the operators inside definitions" or ignored in PRODUCTS:
        return Definition(_plain(formula, ignored), condition, _plain(otherwise, ignored))
    kept = otherwise if ignored == "the first cases" else formula
    return Definition(kept, None, kept)


def _plain(formula: Formula, ignored: str) -> Formula:
    is_ignored = formula.term == PRODUCTS[ignored] if ignored in PRODUCTS else formula.term not in TERMS
    return formula._replace(term="a") if is_ignored else formula


def _solve(calculation: Calculation, ignored: str, rng: Rng) -> str:
    return str(misread(calculation, ignored))


def strategies(operators: int, every_case: bool) -> list[Strategy]:
    return omissions(_solve, *kinds(operators, every_case))
