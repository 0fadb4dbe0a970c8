"""The rules of Nurikabe, for its generator and its cheap strategies."""

from collections.abc import Iterator, Mapping

from rlvr_generators.grids.lattice import Lattice, cells_in, mask_of
from rlvr_generators.grids.puzzle import BROKEN, HINTS, Limit, Puzzle
from rlvr_generators.strategies.grids.connection import connection
from rlvr_generators.uniqueness import Rules


class NurikabePuzzle(Puzzle):
    kinds = (HINTS, "the 2 by 2 squares", "that shaded cells connect")
    mild_kinds = kinds
    promise_name = "chance that no island covers it"

    def __init__(self, grid: Lattice, clues: Mapping[int, int]) -> None:
        super().__init__(grid)
        self.clues = clues
        self.islands = [self._shapes(clue, clues[clue]) for clue in sorted(clues)]
        """For each number, the masks of every island that it could have, and of that island's shore."""

    def limits(self, ignored: str = "") -> Iterator[Limit]:
        yield sorted(self.clues), 0
        if ignored != "the 2 by 2 squares":
            yield from ((block, 3) for block in self.grid.blocks)

    def encode(self, rules: Rules, ignored: str) -> None:
        covers: dict[int, list[int]] = {cell: [cell] for cell in self.grid.cells}
        for shapes in self.islands:
            options = [(cells_in(land), cells_in(shore)) for land, shore in shapes]
            chosen = rules.one_of([*(-cell for cell in land), *shore] for land, shore in options)
            for (land, _), variable in zip(options, chosen, strict=True):
                for cell in land:
                    covers[cell].append(variable)
        rules.add(covers.values())
        if ignored != "that shaded cells connect":
            self.grid.keep_connected(rules, 1)

    def deduce(self, marked: int, blank: int) -> tuple[int, int]:
        """What all the shapes of an island share, the cells that no island reaches, and the sea's narrow places."""
        islands = self._fitting(marked, blank)
        reaches, reached, shared = [], 0, 0
        for shapes in islands:
            reach = 0
            for land, _ in shapes:
                reach |= land
            reaches.append(reach)
            shared |= reached & reach
            reached |= reach
        sea, dry = self.grid.mask & ~reached, 0
        for shapes, reach in zip(islands, reaches, strict=True):
            own, always_land, always_shore = blank & reach & ~shared, -1, -1
            for land, shore in shapes:
                if land & own == own:
                    always_land &= land
                    always_shore &= shore
            sea |= BROKEN if always_land < 0 else always_shore
            dry |= BROKEN if always_land < 0 else always_land
        if (sea | dry) & ~(marked | blank | BROKEN):
            return sea, dry
        needed, out_of_reach = connection(self.grid, marked, blank)
        return sea | needed, dry | out_of_reach

    def promise(self, marked: int, blank: int) -> dict[int, float]:
        chances = dict.fromkeys(self.grid.cells, 1.0)
        for shapes in self._fitting(marked, blank):
            for land, _ in shapes:
                for cell in cells_in(land & ~blank):
                    chances[cell] -= 1 / len(shapes)
        return chances

    def _fitting(self, marked: int, blank: int) -> list[list[tuple[int, int]]]:
        return [[shape for shape in shapes if not (shape[0] & marked or shape[1] & blank)] for shapes in self.islands]

    def _shapes(self, clue: int, area: int) -> list[tuple[int, int]]:
        grid, shapes = self.grid, {1 << clue}
        allowed = ~grid.spread(mask_of(self.clues) ^ 1 << clue)
        for _ in range(area - 1):
            shapes = {shape | 1 << near for shape in shapes for near in cells_in(grid.spread(shape) & ~shape & allowed)}
        return [(shape, grid.spread(shape) ^ shape) for shape in sorted(shapes)]
