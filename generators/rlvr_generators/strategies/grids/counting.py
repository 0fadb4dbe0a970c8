"""An informed guess: a value is likelier in a place if more of the fillings of the lines through it put it there."""

from collections.abc import Sequence
from math import prod

from rlvr_generators.strategies.grids.likeliest import Shares
from rlvr_generators.strategies.grids.lines import cached_values_in
from rlvr_generators.strategies.propagation import Constraint, Network

_MOST_COMBINATIONS = 10_000
"""A line whose values combine in more ways than this is not counted yet. It would say little."""


class Fillings:
    """The ways to fill each constraint of a network, over one run in which the masks only narrow."""

    def __init__(self, network: Network) -> None:
        self._constraints = [constraint for constraint in network.constraints if constraint.is_exact]
        self._last: dict[int, tuple[list[int], list[list[int]]]] = {}

    def shares(self, masks: Sequence[int]) -> Shares:
        ways = {
            variable: dict.fromkeys(cached_values_in(mask), 1) for variable, mask in enumerate(masks) if mask & mask - 1
        }
        for number, constraint in enumerate(self._constraints):
            rows = self._rows(number, [masks[variable] for variable in constraint.variables])
            for variable, column in zip(constraint.variables, zip(*rows, strict=True), strict=False):
                for value in ways.get(variable, ()):
                    ways[variable][value] *= column.count(1 << value) or 1
        return {
            variable: {value: count / sum(counts.values()) for value, count in counts.items()}
            for variable, counts in ways.items()
        }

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
