"""An informed guess: a value is likelier in a place if more of the fillings of the lines through it put it there."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import prod
from typing import TypeVar

from rlvr_generators.strategies.grids.likeliest import Estimate, Shares
from rlvr_generators.strategies.grids.lines import cached_values_in
from rlvr_generators.strategies.propagation import Constraint, Network

Facts = TypeVar("Facts")
_MOST_COMBINATIONS = 10_000
"""A line whose values combine in more ways than this is not counted yet. Listing its fillings would be slow."""


def shares_by_counts(masks: Sequence[int], counts: Iterable[tuple[int, Mapping[int, int]]]) -> Shares:
    """Each of the `counts` is a variable, and how many fillings of some line give it each mask of one value."""
    ways = {
        variable: dict.fromkeys(cached_values_in(mask), 1) for variable, mask in enumerate(masks) if mask & mask - 1
    }
    for variable, having in counts:
        for value in ways.get(variable, ()):
            ways[variable][value] *= having.get(1 << value, 1)
    return {
        variable: {value: count / sum(options.values()) for value, count in options.items()}
        for variable, options in ways.items()
    }


def by_listing(network: Callable[[Facts], Network]) -> Callable[[Facts], Estimate]:
    """For any puzzle whose lines are exact constraints. Each estimate serves for one run."""
    return lambda facts: Fillings(network(facts)).shares


class Fillings:
    """The ways to fill each constraint of a network, over one run in which the masks only narrow."""

    def __init__(self, network: Network) -> None:
        self._constraints = [constraint for constraint in network.constraints if constraint.is_exact]
        self._last: dict[int, tuple[list[int], list[list[int]]]] = {}

    def shares(self, masks: Sequence[int]) -> Shares:
        counts: list[tuple[int, Counter[int]]] = []
        for number, constraint in enumerate(self._constraints):
            rows = self._rows(number, [masks[variable] for variable in constraint.variables])
            counts += zip(constraint.variables, map(Counter, zip(*rows, strict=True)), strict=False)
        return shares_by_counts(masks, counts)

    def _rows(self, number: int, masks: list[int]) -> list[list[int]]:
        if number in self._last:
            before, rows = self._last[number]
            for place, mask in enumerate(masks):
                if mask != before[place]:
                    rows = [row for row in rows if row[place] & mask]
        elif prod(map(int.bit_count, masks)) <= _MOST_COMBINATIONS:
            rows = _listed(self._constraints[number], masks)
        else:
            return []
        self._last[number] = masks, rows
        return rows


def _listed(constraint: Constraint, masks: list[int]) -> list[list[int]]:
    """Each filling, with a mask of one value for each variable."""
    widest = max(masks, key=int.bit_count)
    if widest.bit_count() == 1:
        return [masks]
    place = masks.index(widest)
    cases = [constraint.narrow([*masks[:place], 1 << value, *masks[place + 1 :]]) for value in cached_values_in(widest)]
    return [row for case in cases if all(case) for row in _listed(constraint, list(case))]
