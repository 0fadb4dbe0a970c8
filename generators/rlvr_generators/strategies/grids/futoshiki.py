"""Cheap strategies for Futoshiki. A line and all the inequalities within it are one constraint."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from operator import or_
from typing import NamedTuple

from rlvr_generators.strategies.grids import filling
from rlvr_generators.strategies.grids.lines import permutation, subsets_without
from rlvr_generators.strategies.propagation import Constraint, Network

_ALL, _ACROSS, _DOWN = "the inequalities", "the inequalities within rows", "the inequalities within columns"


class Facts(NamedTuple):
    size: int
    cells: Sequence[int]
    signs: Sequence[tuple[int, int]]
    """The cell with the smaller number comes first."""


def network(facts: Facts, ignored: str = "") -> Network:
    size = facts.size
    ignored_steps = {_ALL: (1, size), _ACROSS: (1,), _DOWN: (size,)}.get(ignored, ())
    signs = {sign for sign in filling.heeded(facts.signs, ignored) if abs(sign[0] - sign[1]) not in ignored_steps}
    constraints = []
    for line in filling.lines_of(size, size):
        slopes = [(pair in signs) - (pair[::-1] in signs) for pair in pairwise(line)]
        narrow = partial(_narrow_line, slopes)
        constraints.append(Constraint(line, narrow, is_exact=True) if any(slopes) else permutation(line))
    return Network(filling.latin_masks(facts.cells, filling.lines_of(size, size), ignored), constraints)


def _narrow_line(slopes: Sequence[int], masks: list[int]) -> list[int]:
    """For each cell and number, it follows the sets of numbers that can come before it, and then works back."""
    size = len(masks)
    without, numbers = subsets_without(size), range(size)
    earlier, arriving = [], [1] * size
    for mask, slope in zip(masks, [*slopes, 0], strict=True):
        earlier.append(sets := [arriving[n] & without[n] if mask >> n & 2 else 0 for n in numbers])
        arriving = _passed_on([sets[n] << (1 << n) for n in numbers], slope)
    narrowed, wanted = [], arriving
    for sets, slope in zip(earlier[::-1], [*slopes[::-1], 0], strict=True):
        useful = [sets[n] and sets[n] & wanted[n] >> (1 << n) for n in numbers]
        narrowed.append(sum([2 << n for n in numbers if useful[n]]))
        wanted = _passed_on(useful, -slope)
    return narrowed[::-1]


def _passed_on(by_number: list[int], slope: int) -> list[int]:
    """For each number of the next cell, the union over the numbers of this cell that the slope allows."""
    unions = list(accumulate(by_number[:: slope or 1], or_, initial=0))
    return unions[:-1][::slope] if slope else unions[-1:] * len(by_number)


STRATEGIES = filling.filling_rules(
    network,
    lambda facts, values: filling.in_rows(values, facts.size),
    *(_ALL, _ACROSS, _DOWN, filling.GIVENS, *filling.SHARES),
)
