"""Hitori."""

from dataclasses import dataclass
from typing import Any

from rlvr_generators.grids.hitori_twins import Twins
from rlvr_generators.grids.latin import square
from rlvr_generators.grids.lattice import Lattice, cells_in, lattice, mask_of
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.grids.regions import least_naming, random_naming
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import GUESSES, Player
from rlvr_generators.strategies.grids.hitori import HitoriPuzzle
from rlvr_generators.task import Draft


@dataclass(frozen=True)
class Hitori(UniqueTask, ShadingTask):
    """Shade repeated numbers so that the rest stay connected. It has exactly one solution."""

    measure_name = "cells to shade"
    patience = 30
    puzzle_type = HitoriPuzzle
    strong_guesses = (Player.by_hunch, *[GUESSES["clear the cell with the highest {}"]] * 4)
    levels = LevelTable(
        size=(4, 5, 6, 7, 9, 12, 13, 14, 15, 16),
        foiled_guessers=(0, 0, 0, 0, 2, 12, 12, 12, 12, 14),
        rival_solutions=(0, 0, 4, 4, 4, 4, 4, 5, 6, 10),
    )

    size: int = knob("rows and columns", low=4, high=16)

    def attempt(self, rng: Rng) -> Draft:
        grid, shaded = lattice(self.size), set[int]()
        white = grid.mask
        # No further cell can be shaded, so no second solution merely adds to this one.
        for cell in rng.shuffled(grid.cells):
            rest = white ^ 1 << cell
            if shaded.isdisjoint(grid.sides[cell]) and grid.first_part(rest) == rest:
                white = rest
                shaded.add(cell)
        numbers = dict(zip(grid.cells, square(self.size).filled(rng), strict=True))
        if self.foiled_guessers:
            _scatter(rng, grid, numbers, shaded)
            Twins(grid, numbers, shaded).number_all(rng)
        else:
            for cell in sorted(shaded):
                row, column = grid.place(cell)
                seen = [other for other in grid.rows[row - 1] + grid.columns[column - 1] if other not in shaded]
                numbers[cell] = numbers[rng.choice(seen)]
        facts = HitoriPuzzle(grid, numbers)
        facts.pin(rng.shuffled(sorted(shaded)))
        puzzle = (
            "Solve this Hitori. Shade cells so that no number is left unshaded twice in any row or column. No two "
            "shaded cells may share a side, and the unshaded cells must form one group, connected through their "
            f"sides.\n\n{grid.drawn(numbers)}"
        )
        measure = len(shaded) - len(facts.hints)
        return self.draft(grid, puzzle, grid.table(numbers), shaded, facts.hints, measure, facts=facts)

    def invariant(self, identity: Any) -> object:
        return least_naming(identity[0])

    def disguise(self, identity: Any, rng: Rng) -> object:
        return random_naming(identity[0], rng), []


def _scatter(rng: Rng, grid: Lattice, numbers: dict[int, int], shaded: set[int]) -> None:
    """Renumber the unshaded cells. In a Latin square, a number that two lines lack gives away where they cross."""
    used = [mask_of(numbers[cell] for cell in line if cell not in shaded) for line in grid.lines]
    every_number = mask_of(range(1, grid.width + 1))
    for cell in rng.shuffled(cell for cell in grid.cells if cell not in shaded):
        row, column = divmod(cell - 1, grid.width)
        if free := cells_in(every_number & ~(used[row] | used[grid.height + column])):
            old, numbers[cell] = numbers[cell], rng.choice(free)
            for line in (row, grid.height + column):
                used[line] ^= 1 << old | 1 << numbers[cell]
