"""Misreadings and estimates of a RandomCalculation expression."""

import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import partial

from rlvr_generators.math.expression import OPERATIONS
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.math.arithmetic import SKIPPED, Token, Value, evaluated
from rlvr_generators.strategies.omission import omissions

_TINY_TERMS = {"the terms under 0.01%": 10_000, "the terms under 0.1%": 1_000}
RULES = (
    *_TINY_TERMS,
    "the brackets",
    "the precedence",
    "the denominators",
    "the powers",
    "the first number",
    "the last number",
    "the additions",
    "the subtractions",
)
_TOKEN = re.compile(r"\\frac\{([0-9]+)\}\{([0-9]+)\}|([0-9]+)(?:\^([23]))?|(\\times|\\div|\S)")
_SYMBOLS = {"\\times": "*", "\\div": "/"}


def _tokens(text: str, ignored: str = "") -> list[Token]:
    tokens: list[Token] = []
    for top, bottom, base, power, symbol in _TOKEN.findall(text):
        if symbol:
            tokens.append(_SYMBOLS.get(symbol, symbol))
        elif top:
            tokens.append(int(top) if ignored == "the denominators" else Fraction(int(top), int(bottom)))
        else:
            tokens.append(int(base) ** int(power) if power and ignored != "the powers" else int(base))
    return tokens


def misread(text: str, ignored: str) -> Value | None:
    """The value with one of the `RULES` ignored."""
    operations = dict(OPERATIONS)
    if ignored in SKIPPED:
        operations[SKIPPED[ignored]] = lambda one, _: one
    elif ignored in _TINY_TERMS:
        rough_sum = partial(_rough_sum, _TINY_TERMS[ignored])
        operations["+"], operations["-"] = rough_sum, lambda one, other: rough_sum(one, -other)
    return evaluated(_tokens(text, ignored), ignored, operations)


def _rough_sum(ratio: int, one: Value, other: Value) -> Value:
    """A term is dropped if the other is over `ratio` times its size."""
    small, large = sorted((Fraction(one), Fraction(other)), key=abs)
    return large if ratio * abs(small) < abs(large) else large + small


def _as_decimal(value: Value | None) -> str | None:
    """The tolerance is for decimals only."""
    return None if value is None else f"{Decimal(value.numerator) / value.denominator:.40f}"


def _solve(text: str, ignored: str, rng: Rng) -> str | None:
    return _as_decimal(misread(text, ignored))


def _rounded(figures: int, operation: Callable[[Value, Value], Value], one: Value, other: Value) -> Value:
    return Fraction(f"{float(operation(one, other)):.{figures - 1}e}")


def _estimate(figures: int, text: str, rng: Rng) -> str | None:
    operations = {symbol: partial(_rounded, figures, operation) for symbol, operation in OPERATIONS.items()}
    return _as_decimal(evaluated(_tokens(text), "", operations))


def _larger_terms(text: str, rng: Rng) -> str | None:
    operations = dict(OPERATIONS)
    operations["+"] = lambda one, other: max(one, other, key=abs)
    operations["-"] = lambda one, other: max(one, -other, key=abs)
    return _as_decimal(evaluated(_tokens(text), "", operations))


STRATEGIES = [
    *omissions(_solve, *RULES),
    Strategy("keep the larger term of each sum", "omission", _larger_terms),
    Strategy("round every step to two figures", "greedy", partial(_estimate, 2)),
    Strategy("round every step to four figures", "greedy", partial(_estimate, 4)),
    Strategy("answer 0", "surface", lambda *_: "0"),
]
