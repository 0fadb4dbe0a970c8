"""Propagation that adds and subtracts counts of mines, until a sum can be met in only one way."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from rlvr_generators.grids.lattice import cells_in, mask_of


class Sum(NamedTuple):
    """The weights of the cells that are mines add up to the total."""

    weights: dict[int, int]
    total: int

    def less(self, other: "Sum", own_times: int = 1, other_times: int = 1) -> "Sum":
        weights = {cell: own_times * weight for cell, weight in self.weights.items()}
        for cell, weight in other.weights.items():
            weights[cell] = weights.get(cell, 0) - other_times * weight
        total = own_times * self.total - other_times * other.total
        return Sum({cell: weight for cell, weight in weights.items() if weight}, total)


Combining = Callable[[Sequence[Sum]], Iterable[Sum]]


def in_threes(sums: Sequence[Sum]) -> Iterator[Sum]:
    """Each count, less two others that overlap it."""
    for middle in sums:
        near = [other for other in sums if other is not middle and not other.weights.keys().isdisjoint(middle.weights)]
        for one, other in combinations(near, 2):
            yield middle.less(one).less(other)


def eliminated(sums: Sequence[Sum], pick: Callable[[Iterable[int]], int] = min) -> Iterator[Sum]:
    """Every row that Gaussian elimination passes through."""
    rows = list(sums)
    for number in range(len(rows)):
        if (pivot := rows[number]).weights:
            cell = pick(pivot.weights)
            for at, row in enumerate(rows):
                if at != number and cell in row.weights:
                    rows[at] = row.less(pivot, pivot.weights[cell], row.weights[cell])
                    yield rows[at]


def eliminated_backwards(sums: Sequence[Sum]) -> Iterator[Sum]:
    return eliminated(sums[::-1], max)


WAYS: dict[str, Combining] = {
    "three numbers at a time": in_threes,
    "Gaussian elimination": eliminated,
    "Gaussian elimination from the last cell": eliminated_backwards,
}


def forced(counts: Mapping[int, int], ways: Iterable[Combining]) -> tuple[int, int]:
    """The mines and the safe cells of the sums that are at their most or least. `counts` is keyed by masks."""
    mines = safe = 0
    sums = [Sum(dict.fromkeys(cells_in(cells), 1), count) for cells, count in counts.items()]
    for weights, total in (each for way in ways for each in way(sums)):
        most = sum([weight for weight in weights.values() if weight > 0])
        if total in (most, sum(weights.values()) - most):
            mined = mask_of(cell for cell, weight in weights.items() if (weight > 0) == (total == most))
            mines, safe = mines | mined, safe | mask_of(weights) ^ mined
    return mines, safe
