"""Cheap strategies for Kakurasu. A whole line is one constraint."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids import filling
from rlvr_generators.strategies.propagation import Constraint, Network, one_of


class Facts(NamedTuple):
    rows: int
    columns: int
    sums: Sequence[int]
    revealed: Sequence[int] = ()
    """Shaded cells, counted from 0."""


@cache
def ways(length: int) -> dict[int, list[tuple[int, ...]]]:
    """By sum, the ways to shade a line: 1 for a shaded cell and 0 for another."""
    by_sum = defaultdict(list)
    for way in product((1, 0), repeat=length):
        by_sum[sum(worth * bit for worth, bit in enumerate(way, 1))].append(way)
    return by_sum


@cache
def _table(length: int, total: int) -> Constraint:
    return one_of(range(length), ways(length)[total])


def network(facts: Facts, ignored: str = "") -> Network:
    lines = list(zip(filling.lines_of(facts.rows, facts.columns), facts.sums, strict=True))
    lines = {filling.ROWS: lines[facts.rows :], filling.COLUMNS: lines[: facts.rows]}.get(ignored, lines)
    return Network(
        [0b10 if cell in facts.revealed else 0b11 for cell in range(facts.rows * facts.columns)],
        [_table(len(line), total)._replace(variables=line) for line, total in filling.heeded(lines, ignored)],
    )


def _answer(facts: Facts, values: list[int]) -> str:
    return filling.in_rows(values, facts.columns)


def _likeliest_cell_first(facts: Facts, _: Rng) -> str:
    """When stuck, it settles the cell on which the ways left to its row and its column agree the most."""
    whole = network(facts)
    masks = whole.propagated()
    while 0b11 in masks:
        odds = {cell: 1.0 for cell, mask in enumerate(masks) if mask == 0b11}
        for line, total in zip(filling.lines_of(facts.rows, facts.columns), facts.sums, strict=True):
            fitting = ways(len(line))[total]
            for place, cell in enumerate(line):
                fitting = [way for way in fitting if masks[cell] >> way[place] & 1]
            for place, cell in enumerate(line):
                if cell in odds:
                    shading = sum([way[place] for way in fitting])
                    odds[cell] *= (shading + 0.1) / (len(fitting) - shading + 0.1)
        surest = max((max(ratio, 1 / ratio), cell) for cell, ratio in odds.items())[1]
        whole.assign(masks, surest, odds[surest] > 1)
    return _answer(facts, [mask >> 1 for mask in masks])


STRATEGIES = [
    *filling.filling_rules(network, _answer, filling.ROWS, filling.COLUMNS, *filling.SHARES),
    filling.most_fillings(network, _answer),
    filling.weighed_fillings(network, _answer),
    Strategy("the likeliest cell first", "greedy", _likeliest_cell_first),
]
