"""Star Battle."""

from dataclasses import dataclass
from itertools import pairwise

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import MarkingTask
from rlvr_generators.grids.regions import LEGEND, choice_bits, grown
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules


@dataclass(frozen=True)
class StarBattle(MarkingTask):
    """Put one star in each row, column and region, with no two touching. It has exactly one solution."""

    marked = "holds a star"
    measure_name = "bits of choice in the regions"
    levels = LevelTable(size=range(5, 15))

    size: int = knob("rows, columns and regions", low=5, high=16)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        orders = (rng.shuffled(range(self.size)) for _ in self.attempts())
        columns = next(order for order in orders if all(abs(one - other) > 1 for one, other in pairwise(order)))
        stars = [row[column] for row, column in zip(grid.rows, columns, strict=True)]
        regions = [[star] for star in stars]
        apart = ([-cell, -near] for cell in grid.cells for near in grid.around[cell] if near > cell + 1)
        with Rules(len(grid.cells), grid.lines, apart) as rules:
            picture = grid.drawn(grown(rng, grid, rules, regions, 1))
        puzzle = (
            f"Place {self.size} stars in this grid so that every row, every column and every region holds exactly "
            f"one. No two stars may touch, not even at a corner. {LEGEND}\n\n{picture}"
        )
        return self.draft(grid, puzzle, picture, stars, [], choice_bits(regions, 1))
