"""Hitori."""

from dataclasses import dataclass
from itertools import combinations

from rlvr_generators.grids.latin import square
from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules


@dataclass(frozen=True)
class Hitori(ShadingTask):
    """Shade repeated numbers so that the rest stay connected. It has exactly one solution."""

    measure_name = "cells to shade"
    levels = LevelTable(size=range(4, 14))

    size: int = knob("rows and columns", low=4, high=16)

    def attempt(self, rng: Rng) -> Draft:
        grid, shaded = lattice(self.size), set[int]()
        white = set(grid.cells)
        # No further cell can be shaded, so no second solution merely adds to this one.
        for cell in rng.shuffled(grid.cells):
            if shaded.isdisjoint(grid.sides[cell]) and grid.is_connected(white - {cell}):
                white.remove(cell)
                shaded.add(cell)
        numbers = dict(zip(grid.cells, square(self.size).filled(rng), strict=True))
        for cell in sorted(shaded):
            row, column = grid.place(cell)
            numbers[cell] = numbers[
                rng.choice([c for c in grid.rows[row - 1] + grid.columns[column - 1] if c in white])
            ]
        repeats = [
            pair for line in grid.lines for pair in combinations(line, 2) if numbers[pair[0]] == numbers[pair[1]]
        ]
        with Rules(len(grid.cells), clauses=repeats) as rules:
            rules.add([-cell, -near] for cell in grid.cells for near in grid.sides[cell] if near > cell)
            grid.keep_connected(rules, -1)
            hints, _ = rules.pin(rng.shuffled(sorted(shaded)))
        puzzle = (
            "Solve this Hitori. Shade cells so that no number is left unshaded twice in any row or column. No two "
            "shaded cells may share a side, and the unshaded cells must form one group, connected through their "
            f"sides.\n\n{grid.drawn(numbers)}"
        )
        return self.draft(grid, puzzle, grid.table(numbers), shaded, hints, len(shaded) - len(hints))
