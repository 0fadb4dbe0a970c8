"""Nonogram."""

from dataclasses import dataclass
from itertools import groupby
from math import comb, log2

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import ShadingTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules
from rlvr_generators.wording import spaced


@dataclass(frozen=True)
class Nonogram(ShadingTask):
    """Shade a picture from the lengths of each line's runs. It has exactly one solution."""

    measure_name = "bits of choice in the rows"
    levels = LevelTable(rows=(3, 4, 5, 6, 7, 8, 9, 10, 12, 15), columns=(4, 4, 5, 6, 7, 8, 9, 10, 12, 15))

    rows: int = knob("rows", low=2, high=20)
    columns: int = knob("columns", low=2, high=20)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.rows, self.columns)
        shaded = rng.sample(grid.cells, len(grid.cells) * rng.between(50, 67) // 100)
        is_shaded = set(shaded).__contains__
        clues = [[len(list(run)) for on, run in groupby(line, is_shaded) if on] for line in grid.lines]
        with Rules(len(grid.cells)) as rules:
            for line, runs in zip(grid.lines, clues, strict=True):
                _require_runs(rules, line, runs)
            hints, _ = rules.pin(shaded)
        lines = [spaced(runs) or "0" for runs in clues]
        puzzle = (
            f"Solve this Nonogram of {self.rows} rows and {self.columns} columns. A line's clue gives the lengths of "
            "its runs of shaded cells in order, from the left or from the top. At least one unshaded cell lies "
            "between two runs, and 0 means that nothing is shaded.\n\n"
            + "\n".join(f"Row {number}: {clue}" for number, clue in enumerate(lines[: self.rows], 1))
            + "".join(f"\nColumn {number}: {clue}" for number, clue in enumerate(lines[self.rows :], 1))
        )
        bits = sum(log2(comb(self.columns - sum(runs) + 1, len(runs))) for runs in clues[: self.rows])
        return self.draft(grid, puzzle, (self.rows, clues), shaded, hints, bits)


def _require_runs(rules: Rules, line: list[int], runs: list[int]) -> None:
    """Each run lies some shift to the right of its earliest place, and no less than the run before it."""
    shifts = range(len(line) - sum(runs) - len(runs) + 2)
    covers: list[list[int]] = [[] for _ in line]
    earliest, before = 0, list[int]()
    for length in runs:
        chosen = rules.one_of(line[earliest + shift :][:length] for shift in shifts)
        rules.at_most(chosen, 1)
        for shift, variable in enumerate(chosen):
            for cover in covers[earliest + shift : earliest + shift + length]:
                cover.append(variable)
        rules.add([-variable, *chosen[shift:]] for shift, variable in enumerate(before))
        earliest, before = earliest + length + 1, chosen
    rules.add([-cell, *cover] for cell, cover in zip(line, covers, strict=True))
