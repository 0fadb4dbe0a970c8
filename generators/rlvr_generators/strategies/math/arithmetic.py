"""Careless ways to work out an expression."""

import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import zip_longest

from rlvr_generators.math.expression import OPERATIONS
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.omission import omissions

Value = Fraction | int
Token = Value | str
Operations = Mapping[str, Callable[[Value, Value], Value]]

SKIPPED = {"the additions": "+", "the subtractions": "-", "the products": "*", "the divisions": "/"}
_BRACKETS = {"the brackets after a minus": True, "the brackets in products": False}


def evaluated(tokens: Sequence[Token], ignored: str, operations: Operations = OPERATIONS) -> Value | None:
    """The value without the brackets, the precedence, the first number or the last. None if it divides by zero."""
    if ignored == "the brackets":
        tokens = [token for token in tokens if not (isinstance(token, str) and token in "()")]
    last = sum(not isinstance(token, str) for token in tokens) - 1
    dropped = {"the first number": 0, "the last number": last}.get(ignored)
    ranks = {"(": 0, "+": 1, "-": 1} | dict.fromkeys("*/", 1 if ignored == "the precedence" else 2)
    values: list[Value | None] = []
    pending: list[str] = []

    def work_down_to(rank: int) -> None:
        while pending and ranks[pending[-1]] >= rank:
            right, left, operation = values.pop(), values.pop(), operations[pending.pop()]
            values.append(right if left is None else left if right is None else operation(left, right))

    place = 0
    try:
        for token in (*tokens, ")"):
            if not isinstance(token, str):
                values.append(None if place == dropped else token)
                place += 1
            elif token == ")":
                work_down_to(1)
                del pending[-1:]
            else:
                if token != "(":
                    work_down_to(ranks[token])
                pending.append(token)
    except ZeroDivisionError:
        return None
    return values[0]


def _sum_without_carries(one: Value, other: Value) -> int:
    large, small = sorted((int(one), int(other)), key=abs, reverse=True)
    direction = 1 if large * small >= 0 else -1
    columns = zip_longest(str(abs(large))[::-1], str(abs(small))[::-1], fillvalue="0")
    size: int = sum((int(a) + direction * int(b)) % 10 * 10**place for place, (a, b) in enumerate(columns))
    return size if large >= 0 else -size


def _product_without_carries(one: Value, other: Value) -> int:
    total = 0
    for place, digit in enumerate(str(abs(int(other)))[::-1]):
        row = "".join(str(int(digit) * int(each) % 10) for each in str(abs(int(one))))
        total += int(row) * 10**place
    return total if one * other >= 0 else -total


def _without_brackets(tokens: list[Token], subtracted: bool) -> list[Token]:
    """Drops the brackets of terms that are subtracted whole, or else those of factors, dividends and divisors."""
    padded, opened, dropped = ["+", *tokens, "+"], [], set[int]()
    for place, token in enumerate(padded):
        if token == "(":
            opened.append(place)
        elif token == ")":
            start = opened.pop()
            is_scaled = bool({padded[start - 1], padded[place + 1]} & {"*", "/"})
            if is_scaled != subtracted:
                dropped |= {start, place}
    return [token for place, token in enumerate(tokens, 1) if place not in dropped]


def _solve(text: str, ignored: str, rng: Rng) -> str | None:
    operations = dict(OPERATIONS)
    if ignored == "the carries":
        operations["+"], operations["*"] = _sum_without_carries, _product_without_carries
        operations["-"] = lambda one, other: _sum_without_carries(one, -other)
    elif ignored in SKIPPED:
        operations[SKIPPED[ignored]] = lambda one, _: one
    tokens = [int(token) if token.isdigit() else token for token in re.findall(r"[0-9]+|\S", text)]
    if ignored in _BRACKETS:
        tokens = _without_brackets(tokens, subtracted=_BRACKETS[ignored])
    value = evaluated(tokens, ignored, operations)
    return None if value is None else str(value)


def strategies(operators: str) -> list[Strategy]:
    kinds = [kind for kind, symbol in SKIPPED.items() if symbol in operators]
    always = ("the brackets", *_BRACKETS, "the precedence", "the carries", "the first number", "the last number")
    return omissions(_solve, *always, *kinds)
