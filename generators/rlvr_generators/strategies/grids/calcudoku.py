"""Cheap strategies for Calcudoku. A whole cage is one constraint, and so is a whole line."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from rlvr_generators.strategies.grids import filling
from rlvr_generators.strategies.grids.lines import permutation
from rlvr_generators.strategies.propagation import Constraint, Network, one_of

Cage = tuple[list[int], str, int]
"""Its cells, counted from 0, its operation and its result."""
OPERATIONS = ("ratio", "difference", "product", "sum")


class Facts(NamedTuple):
    size: int
    cells: Sequence[int]
    cages: Sequence[Cage]


def results(numbers: Sequence[int]) -> list[tuple[str, int]]:
    """Each operation that applies to these numbers, with its result."""
    found, low, high = [("sum", sum(numbers)), ("product", prod(numbers))], min(numbers), max(numbers)
    if len(numbers) == 2:
        found.append(("difference", high - low))
        if high % low == 0:
            found.append(("ratio", high // low))
    return found


@cache
def fillings(size: int, cells: int) -> dict[tuple[str, int], list[tuple[int, ...]]]:
    by_result = defaultdict(list)
    for numbers in product(range(1, size + 1), repeat=cells):
        for result in results(numbers):
            by_result[result].append(numbers)
    return by_result


def network(facts: Facts, ignored: str = "") -> Network:
    size = facts.size
    cages = [_cage(size, *cage) for cage in filling.heeded(facts.cages, ignored) if ignored != f"each {cage[1]}"]
    lines = [permutation(line) for line in filling.lines_of(size, size, ignored)]
    return Network(filling.digit_masks(facts.cells, size, ignored), cages + lines)


def _cage(size: int, cells: list[int], operation: str, result: int) -> Constraint:
    in_line = [
        (first, second)
        for (first, one), (second, other) in combinations(enumerate(cells), 2)
        if one // size == other // size or one % size == other % size
    ]
    rows = fillings(size, len(cells))[operation, result]
    return one_of(cells, [row for row in rows if all(row[first] != row[second] for first, second in in_line)])


STRATEGIES = filling.filling_rules(
    network,
    lambda facts, values: filling.in_rows(values, facts.size),
    *[f"each {operation}" for operation in OPERATIONS],
    *(filling.ROWS, filling.COLUMNS, filling.GIVENS, *filling.SHARES),
)
