"""Cheap strategies for Futoshiki. A line and all the inequalities within it are one constraint."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import accumulate, pairwise
from operator import or_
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
    size, without = len(masks), subsets_without(len(masks))
    earlier, made = [], [1] * size
    for mask, slope in zip(masks, [0, *slopes], strict=True):
        allowed, arriving, made = _allowed(made, slope), [], [0] * size
        for number in cached_values_in(mask >> 1):
            if sets := allowed[number] & without[number]:
                arriving.append((number, sets))
                made[number] = sets << (1 << number)
        earlier.append(arriving)
    narrowed, wanted = [], [-1] * size
    for arriving, slope in zip(earlier[::-1], [0, *slopes[::-1]], strict=True):
        allowed, wanted, kept = _allowed(wanted, -slope), [0] * size, 0
        for number, sets in arriving:
            if leading := sets & allowed[number] >> (1 << number):
                wanted[number] = leading
                kept |= 2 << number
        narrowed.append(kept)
    return narrowed[::-1]


def _allowed(by_number: list[int], slope: int) -> list[int]:
    """For each number, the union of a neighbouring cell's sets, over its numbers from which the slope leads there."""
    if slope:
        return list(accumulate(by_number[::slope], or_))[::slope]
    return [reduce(or_, filter(None, by_number), 0)] * len(by_number)


def _answer(facts: Facts, values: list[int]) -> str:
    return filling.in_rows(values, facts.size)


STRATEGIES = [
    *filling.filling_rules(network, _answer, _ALL, _ACROSS, _DOWN, filling.GIVENS, *filling.SHARES),
    filling.most_fillings(network, _answer),
]
