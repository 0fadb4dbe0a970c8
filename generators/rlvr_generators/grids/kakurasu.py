"""Kakurasu."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import log2

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import listed


@dataclass(frozen=True)
class Kakurasu(ShadingTask):
    """Shade cells so that their positions add up to each line's sum. It has exactly one solution."""

    measure_name = "cells, plus bits of choice in the rows"
    levels = LevelTable(rows=(3, 4, 4, 5, 5, 6, 6, 7, 8, 9), columns=(4, 4, 5, 5, 6, 6, 7, 7, 8, 9))

    rows: int = knob("rows", low=2, high=10)
    columns: int = knob("columns", low=2, high=10)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.rows, self.columns)
        shaded = rng.sample(grid.cells, rng.between(len(grid.cells) // 3, len(grid.cells) * 2 // 3))
        sums = [sum(worth for worth, cell in enumerate(line, 1) if cell in shaded) for line in grid.lines]
        with Rules(len(grid.cells)) as rules:
            for line, total in zip(grid.lines, sums, strict=True):
                ways = _ways(len(line))[total]
                chosen = rules.one_of([sign * cell for sign, cell in zip(way, line, strict=True)] for way in ways)
                for (index, cell), sign in product(enumerate(line), (1, -1)):
                    rules.add([[-sign * cell, *(c for c, way in zip(chosen, ways, strict=True) if way[index] == sign)]])
            hints, _ = rules.pin(shaded)
        puzzle = (
            f"Solve this Kakurasu. Shade cells in a grid of {self.rows} rows and {self.columns} columns, both "
            "numbered from 1. A row's sum adds up the column numbers of its shaded cells. A column's sum adds up the "
            f"row numbers of its shaded cells.\n\nRow sums, from the top: {listed(sums[: self.rows])}\n"
            f"Column sums, from the left: {listed(sums[self.rows :])}"
        )
        bits = sum(log2(len(_ways(self.columns)[total])) for total in sums[: self.rows])
        return self.draft(grid, puzzle, (self.rows, sums), shaded, hints, len(grid.cells) + bits)


@cache
def _ways(length: int) -> dict[int, list[tuple[int, ...]]]:
    """By sum, the ways to shade a line: 1 for a shaded cell and -1 for another."""
    ways = defaultdict(list)
    for signs in product((1, -1), repeat=length):
        ways[sum(worth for worth, sign in enumerate(signs, 1) if sign > 0)].append(signs)
    return ways
