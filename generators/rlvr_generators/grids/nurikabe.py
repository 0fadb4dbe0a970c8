"""Nurikabe."""

from dataclasses import dataclass

from rlvr_generators.grids.lattice import Lattice, cells_in, lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.grids.nurikabe import NurikabePuzzle
from rlvr_generators.task import Draft


@dataclass(frozen=True)
class Nurikabe(UniqueTask, ShadingTask):
    """Shade a connected sea around islands of given sizes. It has exactly one solution."""

    measure_name = "island cells without a number"
    patience = 40
    puzzle_type = NurikabePuzzle
    strong_guesses = (Player.looking_ahead,) * 2
    levels = LevelTable(
        size=(4, 4, 5, 6, 6, 7, 8, 9, 10, 11),
        largest=(2, 4, 4, 3, 5, 4, 4, 4, 4, 4),
        foiled_guessers=(0, 0, 0, 0, 1, 10, 10, 10, 12, 14),
        rival_solutions=(0, 0, 4, 4, 4, 4, 4, 5, 6, 10),
    )

    size: int = knob("rows and columns", low=3, high=12)
    largest: int = knob("cells in an island, at most", low=2, high=6)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        sea = next(sea for _ in self.attempts() if (sea := self._sea(rng, grid)))
        clues = {rng.choice(island): len(island) for island in grid.parts(set(grid.cells) - sea)}
        facts = NurikabePuzzle(grid, clues)
        facts.pin(rng.shuffled(sorted(sea)))
        puzzle = (
            "Solve this Nurikabe. Shade some of the cells marked with a dot. The unshaded cells fall into islands, "
            "connected through their sides. Each island must hold exactly one number, and have that many cells. The "
            "shaded cells must form one group, connected through their sides, and must not fill any 2 by 2 "
            f"square.\n\n{grid.drawn(clues)}"
        )
        measure = sum(clues.values()) - len(clues)
        return self.draft(grid, puzzle, grid.table(clues, 0), sea, facts.hints, measure, len(clues), facts)

    def _sea(self, rng: Rng, grid: Lattice) -> set[int]:
        """Raise an island in each 2 by 2 square of sea. Empty after a dead end."""
        sea, islands = grid.mask, dict[int, int]()

        def raised(cell: int) -> bool:
            nonlocal sea
            island, rest = 1 << cell, sea & ~(1 << cell)
            for near in grid.sides[cell]:
                island |= islands.get(near, 0)
            if rest == sea or island.bit_count() > self.largest or not grid.can_spare(sea, cell):
                return False
            sea = rest
            islands.update(dict.fromkeys(cells_in(island), island))
            return True

        for pool in rng.shuffled(grid.blocks):
            if islands.keys().isdisjoint(pool):
                if not (start := next(filter(raised, rng.shuffled(pool)), 0)):
                    return set()
                for _ in range(rng.below(self.largest) - islands[start].bit_count() + 1):
                    any(map(raised, rng.shuffled(cells_in(grid.spread(islands[start]) & sea))))
        return set(cells_in(sea))
