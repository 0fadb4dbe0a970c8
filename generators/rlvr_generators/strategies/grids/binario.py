"""Cheap strategies for Binario. A whole line, with its count and its runs, is one constraint."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from rlvr_generators.strategies.grids import filling
from rlvr_generators.strategies.propagation import Constraint, Network, count_of, one_of

_BALANCE, _RUNS = "the balance of 0s and 1s", "the rule on runs"


class Facts(NamedTuple):
    size: int
    cells: Sequence[int | None]


@cache
def _line_rule(size: int, ignored: str) -> Constraint:
    if ignored == _RUNS:
        return count_of(range(size), size // 2, size // 2)
    lines = [line for line in map("".join, product("01", repeat=size)) if "000" not in line and "111" not in line]
    kept = [line for line in lines if ignored == _BALANCE or line.count("1") == size // 2]
    return one_of(range(size), [list(map(int, line)) for line in kept])


def network(facts: Facts, ignored: str = "") -> Network:
    rule = _line_rule(facts.size, ignored)
    return Network(
        [0b11 if digit is None else 1 << digit for digit in facts.cells],
        [rule._replace(variables=line) for line in filling.lines_of(facts.size, facts.size, ignored)],
    )


STRATEGIES = filling.filling_rules(
    network, lambda facts, values: filling.in_rows(values, facts.size), _BALANCE, _RUNS, filling.ROWS, filling.COLUMNS
)
