"""Hitori."""

from dataclasses import dataclass
from typing import Any

from rlvr_generators.grids.hitori_rings import Shading
from rlvr_generators.grids.hitori_twins import Twins
from rlvr_generators.grids.latin import square
from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.grids.regions import random_naming
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import GUESSES, Player
from rlvr_generators.strategies.grids.hitori import LESS_CROWDED, HitoriPuzzle, by_every_sign
from rlvr_generators.symmetry import renamed, turns
from rlvr_generators.task import Draft

_ENOUGH_RINGS = 4


@dataclass(frozen=True)
class Hitori(UniqueTask, ShadingTask):
    """Shade repeated numbers so that the rest stay connected. It has exactly one solution."""

    measure_name = "cells to shade"
    patience = 30
    puzzle_type = HitoriPuzzle
    own_guesses = LESS_CROWDED
    strong_guesses = (*[by_every_sign] * 3, Player.by_hunch, *[GUESSES["clear the cell with the highest {}"]] * 2)
    levels = LevelTable(
        size=(4, 5, 6, 7, 9, 12, 13, 14, 15, 16),
        foiled_guessers=(0, 0, 0, 0, 2, 9, 9, 9, 9, 9),
        rival_solutions=(0, 0, 4, 4, 4, 4, 4, 5, 6, 10),
    )

    size: int = knob("rows and columns", low=4, high=16)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        shading = Shading(grid, rng)
        for _ in range(self.foiled_guessers // 3):
            if len(shading.short_rings) < _ENOUGH_RINGS:
                shading = max(shading, Shading(grid, rng), key=lambda shading: len(shading.short_rings))
        shaded = shading.shaded
        numbers = dict(zip(grid.cells, square(self.size).filled(rng), strict=True))
        if self.foiled_guessers:
            Twins(shading, numbers).number_all(rng)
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
        """Only which cells of a line repeat each other matters, so each line is named afresh."""
        return min([renamed(line) for line in (*turn, *zip(*turn, strict=True))] for turn in turns(identity[0]))

    def disguise(self, identity: Any, rng: Rng) -> object:
        return random_naming(identity[0], rng), []
