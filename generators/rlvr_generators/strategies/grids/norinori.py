"""The rules of Norinori, for its generator and its cheap strategies."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations

from rlvr_generators.grids.lattice import Lattice, cells_in, mask_of
from rlvr_generators.grids.puzzle import BROKEN, Limit, at_least, just
from rlvr_generators.grids.regions import RegionPuzzle
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.base import Strategy
from rlvr_generators.strategies.grids.guessing import BY_PULL, Guess, Player, best

Way = tuple[int, int]
"""The cells that one way to lay dominoes shades, and those that it keeps empty."""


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

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        """What all the ways to shade one region have in common."""
        shaded = empty = 0
        for ways in self._ways:
            always = never = -1
            for shades, empties in ways:
                if not (shades & blank or empties & marked):
                    always, never = always & shades, never & empties
            if always == -1:
                always = never = BROKEN
            shaded, empty = shaded | always, empty | never
        return shaded, empty

    def shares(self, marked: int, blank: int) -> dict[int, float]:
        """For each cell, the share of its region's ways that shade it, plus a third of that for the regions nearby."""
        shares = dict.fromkeys(self.grid.cells, 0.0)
        for region, ways in zip(self.regions, self._ways, strict=True):
            fitting = [shades & ~marked for shades, empties in ways if not (shades & blank or empties & marked)]
            for shades in fitting:
                for cell in cells_in(shades):
                    shares[cell] += (1 if cell in region else 1 / 3) / len(fitting)
        return shares

    @cached_property
    def _ways(self) -> list[list[Way]]:
        return [list(_ways_to_shade(self.grid, region)) for region in self.regions]


def _ways_to_shade(grid: Lattice, region: Sequence[int]) -> Iterator[Way]:
    """A region holds a whole domino, or a half of each of two."""
    inside, sides = mask_of(region), grid.side_masks
    halves = []
    for cell in region:
        for near in grid.sides[cell]:
            domino = 1 << cell | 1 << near
            border = (sides[cell] | sides[near]) & ~domino
            if near not in region:
                halves.append((domino, border))
            elif near > cell:
                yield domino, (border | inside) & ~domino
    for (one, its_border), (other, border) in combinations(halves, 2):
        if not one & (other | border):
            yield one | other, (its_border | border | inside) & ~(one | other)


@cache
def _domino_rules(grid: Lattice) -> dict[str, list[Limit]]:
    return {
        "that no three shaded cells connect": [
            ([cell, *pair], 2) for cell in grid.cells for pair in combinations(grid.sides[cell], 2)
        ],
        "that no shaded cell is alone": [at_least([-cell, *grid.sides[cell]], 1) for cell in grid.cells],
    }


def by_most_ways(player: Player, state: int, rng: Rng) -> int:
    puzzle, undecided = player.puzzle, player.undecided(state)
    assert isinstance(puzzle, NorinoriPuzzle)
    shares = puzzle.shares(state & puzzle.grid.mask, puzzle.grid.mask & ~(state | undecided))
    return 1 << best({cell: shares[cell] for cell in cells_in(undecided)}, rng)


OWN_GUESSES: dict[str, Guess] = {**BY_PULL, "shade the cell that most ways to fill a region shade": by_most_ways}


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
