"""Star Battle."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import MarkingTask
from rlvr_generators.grids.regions import LEGEND, choice_bits, grown, least_naming, random_naming
from rlvr_generators.grids.sifting import UniqueTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.strategies.grids.guessing import Player
from rlvr_generators.strategies.grids.star_battle import StarBattlePuzzle
from rlvr_generators.task import Draft
from rlvr_generators.wording import drawn


@dataclass(frozen=True)
class StarBattle(UniqueTask, MarkingTask):
    """Put one star in each row, column and region, with no two touching. It has exactly one solution."""

    marked = "holds a star"
    measure_name = "bits of choice in the regions"
    puzzle_type = StarBattlePuzzle
    patience = 24
    strong_guesses = (Player.looking_ahead,) * 3
    levels = LevelTable(
        size=range(5, 15),
        foiled_guessers=(0, 0, 0, 0, 2, 10, 10, 10, 10, 10),
        rival_solutions=(0, 0, 6, 6, 6, 6, 6, 8, 10, 14),
    )

    size: int = knob("rows, columns and regions", low=5, high=16)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        orders = (rng.shuffled(range(self.size)) for _ in self.attempts())
        columns = next(order for order in orders if all(abs(one - other) > 1 for one, other in pairwise(order)))
        stars = [row[column] for row, column in zip(grid.rows, columns, strict=True)]
        regions = [[star] for star in stars]
        with StarBattlePuzzle(grid, []).rules() as rules:
            grown(rng, grid, rules, regions, 1, evenly=self.rival_solutions + self.foiled_guessers > 0)
        facts = StarBattlePuzzle(grid, regions)
        table = facts.table()
        puzzle = (
            f"Place {self.size} stars in this grid so that every row, every column and every region holds exactly "
            f"one. No two stars may touch, not even at a corner. {LEGEND}\n\n{drawn(table)}"
        )
        return self.draft(grid, puzzle, table, stars, [], choice_bits(regions, 1), facts=facts)

    def invariant(self, identity: Any) -> object:
        return least_naming(identity[0])

    def disguise(self, identity: Any, rng: Rng) -> object:
        return random_naming(identity[0], rng), []
