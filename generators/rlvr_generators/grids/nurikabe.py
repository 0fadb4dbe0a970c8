"""Nurikabe."""

from dataclasses import dataclass
from functools import cache

from rlvr_generators.grids.lattice import Lattice, lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules


@dataclass(frozen=True)
class Nurikabe(ShadingTask):
    """Shade a connected sea around islands of given sizes. It has exactly one solution."""

    measure_name = "island cells without a number"
    levels = LevelTable(size=(4, 4, 5, 6, 6, 7, 8, 9, 10, 11), largest=(2, 4, 4, 3, 5, 4, 4, 4, 4, 4))

    size: int = knob("rows and columns", low=3, high=12)
    largest: int = knob("cells in an island, at most", low=2, high=6)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        sea = next(sea for _ in self.attempts() if (sea := self._sea(rng, grid)))
        clues = {rng.choice(island): len(island) for island in grid.parts(set(grid.cells) - sea)}
        with Rules(len(grid.cells), clauses=[[-cell for cell in pool] for pool in _pools(grid)]) as rules:
            covers: dict[int, list[int]] = {cell: [] for cell in grid.cells}
            for clue, area in clues.items():
                others = clues.keys() - {clue}
                shapes = _shapes(grid, clue, area, others.union(grid.border(others)))
                chosen = rules.one_of([*(-cell for cell in shape), *grid.border(shape)] for shape in shapes)
                for shape, variable in zip(shapes, chosen, strict=True):
                    for cell in shape:
                        covers[cell].append(variable)
            rules.add([cell, *cover] for cell, cover in covers.items())
            grid.keep_connected(rules, 1)
            hints, _ = rules.pin(rng.shuffled(sorted(sea)))
        puzzle = (
            "Solve this Nurikabe. Shade some of the cells marked with a dot. The unshaded cells fall into islands, "
            "connected through their sides. Each island must hold exactly one number, and have that many cells. The "
            "shaded cells must form one group, connected through their sides, and must not fill any 2 by 2 "
            f"square.\n\n{grid.drawn(clues)}"
        )
        return self.draft(grid, puzzle, grid.table(clues), sea, hints, sum(clues.values()) - len(clues), len(clues))

    def _sea(self, rng: Rng, grid: Lattice) -> set[int]:
        """Raise an island in each 2 by 2 square of sea. Empty after a dead end."""
        sea, islands = set(grid.cells), dict[int, set[int]]()

        def raised(cell: int) -> bool:
            island = {cell}.union(*(islands.get(near, ()) for near in grid.sides[cell]))
            if cell not in sea or len(island) > self.largest or not grid.is_connected(sea - {cell}):
                return False
            sea.remove(cell)
            islands.update(dict.fromkeys(island, island))
            return True

        for pool in rng.shuffled(_pools(grid)):
            if sea.issuperset(pool):
                if not (start := next(filter(raised, rng.shuffled(pool)), 0)):
                    return set()
                for _ in range(rng.below(self.largest) - len(islands[start]) + 1):
                    any(map(raised, rng.shuffled(grid.border(islands[start]))))
        return sea


@cache
def _pools(grid: Lattice) -> list[list[int]]:
    corners = [cell for cell in grid.cells if grid.moved(cell, 1, 1)]
    return [[cell, cell + 1, cell + grid.width, cell + grid.width + 1] for cell in corners]


def _shapes(grid: Lattice, start: int, area: int, barred: set[int]) -> list[frozenset[int]]:
    shapes = {frozenset([start])}
    for _ in range(area - 1):
        shapes = {shape | {near} for shape in shapes for near in grid.border(shape) if near not in barred}
    return list(shapes)
