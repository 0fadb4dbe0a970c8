"""Light Up, also called Akari."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from rlvr_generators.grids.lattice import lattice
from rlvr_generators.grids.marking import MarkingTask
from rlvr_generators.knobs import knob
from rlvr_generators.levels import LevelTable
from rlvr_generators.rng import Rng
from rlvr_generators.task import Draft
from rlvr_generators.uniqueness import Rules, exactly


@dataclass(frozen=True)
class LightUp(MarkingTask):
    """Light every cell with bulbs that do not see each other. It has exactly one solution."""

    marked = "holds a bulb"
    measure_name = "bulbs to place"
    levels = LevelTable(size=(4, 5, 6, 7, 8, 9, 10, 11, 13, 15), wall_percent=(30, 27, 27, 27, 27, 27, 27, 27, 27, 27))

    size: int = knob("rows and columns", low=3, high=20)
    wall_percent: int = knob("of the cells", low=15, high=45)

    def attempt(self, rng: Rng) -> Draft:
        grid = lattice(self.size)
        walls = set(rng.sample(grid.cells, len(grid.cells) * self.wall_percent // 100))
        runs = [list(run) for line in grid.lines for is_wall, run in groupby(line, walls.__contains__) if not is_wall]
        sees: dict[int, set[int]] = defaultdict(set)
        for run in runs:
            for cell in run:
                sees[cell].update(run)
        bulbs, lit = [], set[int]()
        # Bulbs beside walls come first, since only those can be counted by a clue.
        for cell in sorted(rng.shuffled(sees), key=lambda cell: walls.isdisjoint(grid.sides[cell])):
            if cell not in lit:
                bulbs.append(cell)
                lit |= sees[cell]
        counts = {wall: sum(near in bulbs for near in grid.sides[wall]) for wall in rng.shuffled(sorted(walls))}
        with Rules(len(grid.cells), clauses=[*map(list, sees.values()), *([-wall] for wall in walls)]) as rules:
            for run in runs:
                rules.at_most(run, 1)
            clues = {rules.add_clue(exactly(grid.sides[wall], count)): wall for wall, count in counts.items()}
            hints, kept = rules.pin(bulbs, list(clues))
        picture = grid.drawn(dict.fromkeys(walls, "#") | {clues[clue]: counts[clues[clue]] for clue in kept})
        puzzle = (
            "Solve this Light Up puzzle. A . is an open cell; a # or a number is a wall. Put bulbs in open cells so "
            "that every open cell is lit. A bulb lights its own cell, and its row and column up to the nearest "
            "walls. No bulb may light another. A number says how many bulbs share a side with that wall.\n\n"
            f"{picture}"
        )
        return self.draft(grid, puzzle, picture, bulbs, hints, len(bulbs) - len(hints))
