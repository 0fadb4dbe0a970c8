"""The rules of Nurikabe, for its generator and its cheap strategies."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache

from rlvr_generators.grids.lattice import Lattice, cells_in, mask_of
from rlvr_generators.grids.puzzle import BROKEN, HINTS, Limit, Puzzle
from rlvr_generators.strategies.grids.connection import connection
from rlvr_generators.uniqueness import Rules

_cells_in = lru_cache(maxsize=16_384)(cells_in)
"""The same few shapes come up in every puzzle."""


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
        # A cell is either sea or in one chosen shape, and it is sea if it lies on the shore of one.
        covers: dict[int, list[int]] = {cell: [cell] for cell in self.grid.cells}
        for shapes in self.islands:
            chosen, shores = [rules.new_variable() for _ in shapes], defaultdict(list)
            for variable, (land, shore) in zip(chosen, shapes, strict=True):
                for cell in _cells_in(land):
                    covers[cell].append(variable)
                for cell in _cells_in(shore):
                    shores[cell].append(variable)
            for cell, variables in shores.items():
                rules.at_most([-cell, *variables], 1)
        rules.add(covers.values())
        for literals in covers.values():
            rules.at_most(literals, 1)
        if ignored != "that shaded cells connect":
            rules.add([-cell, *sides] for cell, sides in self.grid.sides.items())  # This saves most objections.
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
            shapes = {
                shape | 1 << near
                for shape in shapes
                for near in _cells_in(grid.spread(shape) ^ shape)
                if allowed >> near & 1
            }
        return [(shape, grid.spread(shape) ^ shape) for shape in sorted(shapes)]
