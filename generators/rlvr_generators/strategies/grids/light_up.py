"""The rules of Light Up, for its generator and its cheap strategies."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain, groupby

from rlvr_generators.grids.lattice import Lattice, cells_in, mask_of
from rlvr_generators.grids.puzzle import HINTS, Limit, Puzzle, at_least, just


class LightUpPuzzle(Puzzle):
    kinds = (HINTS, "that no bulb may light another", "the numbers", "that every cell must be lit")
    mild_kinds = (HINTS, *["that every cell must be lit"] * 3)
    promise_name = "gain in light"
    hunch_name = "clear the cell with the fewest walls beside it"

    def __init__(self, grid: Lattice, walls: Collection[int]) -> None:
        super().__init__(grid)
        self.walls = sorted(walls)
        self.numbers: dict[int, int] = {}
        self.beside = {wall: [near for near in grid.sides[wall] if near not in walls] for wall in self.walls}
        self.runs = [
            list(run) for line in grid.lines for is_wall, run in groupby(line, walls.__contains__) if not is_wall
        ]
        self.sees = {cell: [cell] for cell in grid.cells if cell not in walls}
        for run in self.runs:
            for cell in run:
                self.sees[cell] += [other for other in run if other != cell]

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        yield self.walls, 0
        if ignored != "that no bulb may light another":
            yield from ((run, 1) for run in self.runs)
        if ignored != "that every cell must be lit":
            yield from (at_least(seen, 1) for seen in self.sees.values())
        if ignored != "the numbers":
            for wall, count in self.numbers.items():
                yield from just(self.beside[wall], count)

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        dark = self.grid.mask
        for bulb in cells_in(marked):
            dark &= ~self._sights[bulb]
        return {cell: (self._sights[cell] & dark).bit_count() for cell in cells_in(self.grid.mask & ~(marked | blank))}

    def hunches(self, marked: int, blank: int, undecided: Sequence[int]) -> dict[int, float]:
        return {-cell: -self._walls_beside[cell] for cell in undecided}

    @cached_property
    def _sights(self) -> dict[int, int]:
        return {cell: mask_of(seen) for cell, seen in self.sees.items()}

    @cached_property
    def _walls_beside(self) -> Counter[int]:
        return Counter(chain(*self.beside.values()))
