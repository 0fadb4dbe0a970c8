"""Cheap strategies for Futoshiki. A line and all the inequalities within it are one constraint."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from rlvr_generators.strategies.grids import filling
from rlvr_generators.strategies.grids.lines import cached_values_in, permutation, subsets_without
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
    without = subsets_without(len(masks))
    earlier, made = [], [(0, 1)]
    for mask, slope in zip(masks, [0, *slopes], strict=True):
        arriving = []
        for number in cached_values_in(mask >> 1):
            if sets := _allowed(made, slope, number) & without[number]:
                arriving.append((number, sets))
        earlier.append(arriving)
        made = [(number, sets << (1 << number)) for number, sets in arriving]
    narrowed, wanted = [], [(0, -1)]
    for arriving, slope in zip(earlier[::-1], [0, *slopes[::-1]], strict=True):
        useful, kept = [], 0
        for number, sets in arriving:
            if leading := sets & _allowed(wanted, -slope, number) >> (1 << number):
                useful.append((number, leading))
                kept |= 2 << number
        narrowed.append(kept)
        wanted = useful
    return narrowed[::-1]


def _allowed(by_number: list[tuple[int, int]], slope: int, number: int) -> int:
    """The union of a neighbouring cell's sets, over its numbers from which the slope leads to this one."""
    union = 0
    for other, sets in by_number:
        if (number - other) * slope >= 0:
            union |= sets
    return union


STRATEGIES = filling.filling_rules(
    network,
    lambda facts, values: filling.in_rows(values, facts.size),
    *(_ALL, _ACROSS, _DOWN, filling.GIVENS, *filling.SHARES),
)
