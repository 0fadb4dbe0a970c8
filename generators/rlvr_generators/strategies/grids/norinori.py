"""The rules of Norinori, for its generator and its cheap strategies."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from rlvr_generators.grids.lattice import Lattice
from rlvr_generators.grids.puzzle import Limit, at_least, just
from rlvr_generators.grids.regions import RegionPuzzle
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy


class NorinoriPuzzle(RegionPuzzle):
    kinds = ("that no three shaded cells connect", "that no shaded cell is alone", "the regions")

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        yield self.closed, 0
        for kind, limits in _domino_rules(self.grid).items():
            if kind != ignored:
                yield from limits
        if ignored != "the regions":
            for region in self.regions:
                yield from just(region, 2)


@cache
def _domino_rules(grid: Lattice) -> dict[str, list[Limit]]:
    return {
        "that no three shaded cells connect": [
            ([cell, *pair], 2) for cell in grid.cells for pair in combinations(grid.sides[cell], 2)
        ],
        "that no shaded cell is alone": [at_least([-cell, *grid.sides[cell]], 1) for cell in grid.cells],
    }


def whole_dominoes(puzzle: NorinoriPuzzle, rng: Rng) -> list[int]:
    """Lay a domino inside each region, starting with the region that has the least room."""
    grid, shaded = puzzle.grid, list[int]()
    waiting = [
        [(cell, near) for cell in region for near in grid.sides[cell] if near > cell and near in region]
        for region in puzzle.regions
    ]
    while waiting := sorted(filter(None, waiting), key=len):
        domino = rng.choice(waiting.pop(0))
        shaded += domino
        barred = set(grid.border(domino))
        waiting = [[pair for pair in pairs if barred.isdisjoint(pair)] for pairs in waiting]
    return shaded


WHOLE_DOMINOES = Strategy(
    "a whole domino in each region", "surface", lambda puzzle, rng: puzzle.answer(whole_dominoes(puzzle, rng))
)
