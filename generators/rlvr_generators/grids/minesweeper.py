"""Minesweeper, as one deduction."""

from dataclasses import dataclass

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import MarkingTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules


@dataclass(frozen=True)
class Minesweeper(MarkingTask):
    """Name every cell that must be a mine."""

    marked = "must be a mine"
    measure_name = "certain mines"
    levels = LevelTable(
        size=(3, 4, 5, 6, 7, 8, 10, 12, 14, 16),
        mine_percent=(20, 25, 25, 27, 27, 28, 28, 28, 28, 28),
        open_percent=(80, 70, 62, 62, 62, 62, 60, 60, 60, 60),
    )

    size: int = knob("rows and columns", low=3, high=24)
    mine_percent: int = knob("of the cells", low=15, high=40)
    open_percent: int = knob("of the safe cells", low=40, high=90)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        for _ in self.attempts():
            mines = {cell for cell in grid.cells if rng.chance(self.mine_percent / 100)}
            opened = [cell for cell in grid.cells if cell not in mines and rng.chance(self.open_percent / 100)]
            counts = {cell: len(mines.intersection(grid.around[cell])) for cell in opened}
            with Rules(len(grid.cells)) as rules:
                for cell, count in counts.items():
                    rules.count([near for near in grid.around[cell] if near not in counts], count)
                certain = [mine for mine in mines if not rules.solvable([-mine])]
            if certain and (self.size < 5 or len(certain) >= 3):
                break
        picture = grid.drawn(counts, "?")
        puzzle = (
            "In this Minesweeper position, a number is a safe cell, and counts the mines among the up to eight cells "
            "around it. Each ? may or may not hide a mine, and the total is unknown. A cell must be a mine if it is "
            f"one in every arrangement that fits the numbers.\n\n{picture}"
        )
        return self.draft(grid, puzzle, picture, certain, [], len(certain))
